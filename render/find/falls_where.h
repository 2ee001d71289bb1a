/* The falls that a body's `falls.where` marks. */
#pragma once

#include "render/find/falls.h"
#include "render/find/select.h"

/*
 * Corrects what was found for the selection's body, whose stamps the selection starts without.
 * Fails if a selector picks nothing.
 */
void falls_select(struct selection *selection, const struct selectors *where,
                  struct found_falls *found);
