/*
 * A program's GLSL, in the language that all targets share. A target's template supplies the rest:
 * the uniforms, read_plane, ripples_range, ripples_vector and the entry point, which calls
 *
 *     State water_prepare()                      for what is the same all over a frame, and
 *     Water water_shade(State, water_at(cell))   for a pixel.
 */
#pragma once

#include "render/shader/program.h"

/* Which effects are on, and which fields have planes. */
const char *source_defines(struct scope *scope, const struct program *program);

/*
 * The library, the effects and those two functions. Only switches, choices and whether images are
 * given make a difference to it. `#line LINE N` marks where effect N begins, counted from 1.
 */
const char *source_water(struct scope *scope, const struct program *program);
