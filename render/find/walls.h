/* Cliffs and walls that are part of the ground, told by how they look above the water. */
#pragma once

#include "render/water/draw_list.h"

/* The reflections of those that `area` of the map can show. They do not depend on `area`. */
struct stamps walls_mirror(struct scope *scope, const struct map *map, const struct stamps *stamps,
                           struct rect area);
