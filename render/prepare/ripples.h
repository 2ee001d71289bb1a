/* What disturbs the water at one moment. It depends on the time alone, and repeats with the loop.
 */
#pragma once

#include "render/prepare/sprites.h"
#include "render/water/ripples.h"

/* All the ripples that can reach `area`, which is in map pixels. Adds to `work`. */
struct ripples stir_water(struct scope *scope, const struct sprite_world *world, struct clock clock,
                          struct rect area, double *work);
