#pragma once

#include "render/water/draw_list.h"

/* For each pixel of a window, the bounds of the separate pool that it is part of. */
struct pools {
    pixel *across; /* left | width << 16 */
    pixel *down;   /* top | height << 16 */
};

/* `map` is the whole canvas, since a pool may reach far beyond the window. */
struct pools pools_find(struct scope *scope, const struct stamps *stamps,
                        const struct projection *projection, struct rect map, struct rect window);
