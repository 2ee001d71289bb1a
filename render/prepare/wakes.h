/* What the sprites do to the water. It depends on the time alone, and repeats with the loop. */
#pragma once

#include "render/prepare/sprites.h"
#include "render/water/ripples.h"

struct standing_sprites sprites_standing(struct scope *scope, const struct sprite_world *world);

/* The wakes of the sprites that move, their splashes, and the lines along which they meet the
 * water. */
struct ripples sprites_wakes(struct scope *scope, const struct sprite_world *world,
                             struct clock clock);

/* The canvas pixels that each of those can reach. */
struct rect *wakes_bounds(struct scope *scope, const struct scene *scene,
                          const struct ripples *ripples, double density);
