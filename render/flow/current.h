/* The current that follows from a body's shape: a potential flow between its banks. */
#pragma once

#include "render/flow/flow.h"
#include "render/flow/lattice.h"

/* Right within `wanted`, in map pixels, and there the same whatever `wanted` is. */
struct lattice current_solve(struct scope *scope, const struct scene *scene,
                             const struct stamps *stamps, int body, struct rect wanted);
