/* The patterns and levels of a project file that stand for nothing. */
#pragma once

#include "api/scene/project.h"

/*
 * A sentence for each, after its file, line and pointer. It searches the project's folder, or the
 * upload, until all have been found. Accepts NULL.
 */
struct names project_unmatched(struct scope *scope, const struct bundle *files,
                               const struct project_file *project);
