/* From a request to a scene. */
#pragma once

#include "api/scene/catalog.h"
#include "api/scene/request.h"
#include "render/scene/scene.h"

/* The JSON with the overrides applied, not yet checked. */
json_t *scene_gather(struct scope *scope, const struct request *request);

/* The two halves of `scene_read`. The first opens no file. */
struct cursor scene_check(struct scope *scope, const struct catalog *catalog,
                          const struct request *request);
struct scene *scene_build(const struct catalog *catalog, struct cursor root);

struct scene *scene_read(struct scope *scope, const struct catalog *catalog,
                         const struct request *request);
