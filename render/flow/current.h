/* The current that follows from a body's shape: a potential flow between its banks. */
#pragma once

#include "render/flow/flow.h"
#include "render/flow/lattice.h"

/* Solved only within `wanted`, in map pixels. The result there does not depend on `wanted`. */
struct lattice current_solve(struct scope *scope, const struct scene *scene,
                             const struct stamps *stamps, const struct falls *falls, int body,
                             struct rect wanted);
