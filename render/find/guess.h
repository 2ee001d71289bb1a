/* Finding water that no selector was given for. Each adds it, and returns selectors that pin it. */
#pragma once

#include "render/find/inventory.h"
#include "render/find/select.h"

struct selectors guess_by_marks(struct selection *selection, const struct inventory *inventory);
struct selectors guess_by_look(struct selection *selection, const struct inventory *inventory);
