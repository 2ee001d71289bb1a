/* All effects share one program, and a later release may use a name that a plugin already has. */
#pragma once

#include "render/scene/effect.h"

/*
 * Where one of a plugin's GLSL names is also tarn's, puts "user_" before its `name` and all the
 * names that begin with it, in the code of every plugin. The plugins follow the built-in effects.
 */
void rename_clashing_plugins(struct scope *scope, struct effect *effects, size_t built_in_count,
                             size_t count);
