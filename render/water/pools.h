#pragma once

#include "render/water/fall.h"

/* For each pixel of a window, the bounds of the pool that it is part of. All 0 in a fall. */
struct pools {
    pixel *across; /* left | width << 16 */
    pixel *down;   /* top | height << 16 */
};

struct pool_search {
    const struct map *map;
    const struct stamps *stamps;
    const struct falls *falls; /* which part the pools that they join */
    enum view view;            /* from the side, each surface of joined water has its own pool */
    const struct projection *projection;
    struct rect whole; /* the map's canvas, since a pool may reach far beyond the window */
    struct rect window;
    bool has_perspective; /* whose patterns need each pool's bounds to be the same all over it */
};

struct pools pools_find(struct scope *scope, const struct pool_search *search);
