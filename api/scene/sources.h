/* Which of a scene's values came from where. */
#pragma once

#include "api/scene/gather.h"

/* For each value that was given, by its dotted name: its file, and its place in a project file. */
json_t *scene_sources(const struct request *request, const struct cursor *root);

/*
 * A text that changes when what the project file gives this request does, and only then. It is
 * empty if that is nothing. `level` is the identifier of the level that is shown, or NULL.
 */
const char *project_key(struct scope *scope, const struct request *request, const char *level);
/* The part of that which the scene's JSON does not show: what is shared, and where paths start. */
const char *origins_key(const struct cursor *root);
