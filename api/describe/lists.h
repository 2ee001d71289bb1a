/* What a program needs to offer controls for every effect and style. The scope owns the results. */
#pragma once

#include "api/scene/catalog.h"

json_t *describe_effects(struct scope *scope, const struct catalog *catalog);
json_t *describe_styles(struct scope *scope, const struct catalog *catalog);
