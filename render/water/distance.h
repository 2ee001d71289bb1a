#pragma once

#include "render/paint/canvas.h"

enum {
    SHORE_STEPS = 4,  /* to a map pixel */
    SHORE_REACH = 64, /* map pixels, beyond which all water is equally far out */
};

/*
 * Replaces the alpha of `under` with the exact distance from each pixel's centre to the nearest
 * pixel that is not open water, in SHORE_STEPS. It is 0 there and only there. The canvas's edge is
 * no shore.
 */
void measure_shore(struct scope *scope, const struct canvas *canvas, double density);
/* The same for a canvas that shows `map`. Like the edge, the gaps of a world are no shore. */
void measure_map_shore(struct scope *scope, const struct canvas *canvas, double density,
                       const struct map *map);
