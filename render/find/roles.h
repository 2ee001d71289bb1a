/* Tells the ground from what stands on it and from what lies over the water, in a map's own art. */
#pragma once

#include "render/water/draw_list.h"

/* Gives each stamp of art a role, and returns the reflections of those that have one. */
struct stamps roles_assign(struct scope *scope, const struct map *map, struct stamps *stamps);
