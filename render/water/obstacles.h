/* What stands in the water or lies over it. What that looks like is up to the shader. */
#pragma once

#include "render/water/ripples.h"

enum {
    WAKE_REACH = 144 /* map pixels from the far side of a thing to the end of its wake */
};

struct obstacle_search {
    const struct map *map;
    const struct stamps *stamps; /* with their roles */
    const struct standing_sprites *sprites;
    const struct projection *projection;
    const struct canvas *canvas; /* the map with its water */
    const pixel *flow;           /* that plane, or NULL */
};

/* The plane that render/shader/planes.h describes. NULL if it would be empty. */
pixel *obstacles_paint_plane(struct scope *scope, const struct obstacle_search *search);
