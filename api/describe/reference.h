#pragma once

#include "api/scene/catalog.h"

/* Every key, effect and style, as a page of Markdown. */
const char *describe_reference(struct scope *scope, const struct catalog *catalog);
