#pragma once

#include "api/scene/catalog.h"
#include "api/scene/request.h"

/*
 * The scene of a request that `scene_read` has taken, with its overrides, its defaults and its
 * styles' effects written out. It renders as the request does. The scope owns it.
 */
json_t *scene_filled(struct scope *scope, const struct catalog *catalog,
                     const struct request *request);
