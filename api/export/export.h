/* From a scene to the files of an export, for any target. */
#pragma once

#include "api/output/result.h"
#include "api/scene/cursor.h"
#include "api/scene/request.h"

struct renderer;
struct scene;

/* Fails, listing the targets, unless `name` is one. It may be NULL. */
void export_check_target(struct scope *scope, const char *name);

/* Opens the files that the target uses beyond the scene's own, so that an upload can have them. */
void export_open_files(struct scope *scope, const char *name, const struct scene *scene);

/* `words` as the name of a level: a-z, 0-9 and _. */
const char *export_identifier(struct scope *scope, const char *words);

/* A zip for the request's target. `scene` was built from `root`. */
struct result scene_export(struct scope *scope, struct renderer *renderer,
                           const struct request *request, const struct cursor *root,
                           struct scene *scene);
