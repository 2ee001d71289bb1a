/* A scene's JSON from all its sources: the project file, the scene's own file and the overrides. */
#pragma once

#include "api/scene/project.h"
#include "api/scene/request.h"

struct gathered {
    json_t *json;                       /* not yet checked */
    const struct project_file *project; /* or NULL */
    struct index *origins;              /* as in `struct document` */
    json_t *level_entries; /* or NULL: those that may apply, once it is known which level this is */
};

/* `level` is the identifier of the level that the scene turned out to show, or NULL. */
struct gathered scene_gather_all(struct scope *scope, const struct request *request,
                                 const char *level);
json_t *scene_gather(struct scope *scope, const struct request *request);

/* The project file that applies, or NULL. */
const struct project_file *request_project(struct scope *scope, const struct request *request);
