#pragma once

#include "api/files/json.h"
#include "api/scene/request.h"

/*
 * Sets a value at a dotted path, making the objects on the way. A number picks from a list, or adds
 * to its end; a name that meets a list is set in each of its items. Adds the bytes that this takes
 * to `memory`, which the limit "tree" bounds.
 */
void override_apply(struct scope *scope, json_t *scene, const struct override *override,
                    double *memory);
