/* The patterns of a project file, as docs/project.md has them. */
#pragma once

#include "render/base/scope.h"

/* Whether the pattern matches `path` or a folder that holds it. */
bool glob_matches(struct scope *scope, const char *pattern, const char *path);
/* The one path that the pattern spells, or NULL if it has a wildcard. */
const char *glob_literal(struct scope *scope, const char *pattern);
