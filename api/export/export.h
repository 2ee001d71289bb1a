/* From a scene to the files of an export, for any target. */
#pragma once

#include "api/output/result.h"
#include "api/scene/cursor.h"
#include "api/scene/request.h"

struct renderer;
struct scene;

struct names export_targets(struct scope *scope);
/* Fails, listing the targets, unless `name` is one. It may be NULL. */
void export_check_target(struct scope *scope, const char *name);

/* A zip for the request's target. `scene` was built from `root`. */
struct result scene_export(struct scope *scope, struct renderer *renderer,
                           const struct request *request, const struct cursor *root,
                           struct scene *scene);
