/* Tells the ground from what stands on it and from what lies over the water, in a map's own art. */
#pragma once

#include "render/water/drawing.h"

/* Gives each stamp of art a stance, and returns the reflections of those that have one. */
struct stamps stances_judge(struct scope *scope, const struct map *map, struct stamps *stamps);
