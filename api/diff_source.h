/* A scene or a map as one side of a diff. */
#pragma once

#include "api/diff/diff.h"
#include "api/engine.h"

/* False for renders and for archives. */
bool is_source(struct scope *scope, const struct file *file);

/* Its frames as they were drawn: no budget and no lossy format has touched them. */
struct side side_from_source(struct scope *scope, struct engine *engine, const char *name,
                             struct request request);
