/* The colours that the artist gave a body of water, from a coarse look at the whole map. */
#pragma once

#include "render/water/draw_list.h"

struct own_colors {
    pixel mean;
    /* The commonest colour, between its commonest darker and lighter shades, or else itself. */
    pixel shades[3];
};

struct own_colors own_colors_find(struct scope *scope, const struct map *map,
                                  const struct stamps *stamps, int body);
