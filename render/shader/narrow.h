/* Rewrites GLSL's usual habits for a narrower language, such as Godot's. */
#pragma once

#include "render/base/scope.h"

/*
 * The result has no prototype, no `f(void)`, no local that hides another name, one type of scalar
 * in a vector's constructor, and columns in a matrix's. `outer` has the declarations that stand
 * before the source. The names in `built_in`, which spaces part, gain a `_`.
 */
const char *source_narrow(struct scope *scope, const char *source, const char *outer,
                          const char *built_in);
