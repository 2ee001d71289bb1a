/* The colours that the artist gave a body of water, from a coarse look at the whole map. */
#pragma once

#include "render/water/draw_list.h"

struct own_colors {
    /* The colour of a third of it or more, which an edit elsewhere leaves alone; else its mean. */
    pixel typical;
    /* The commonest colour, between its commonest darker and lighter shades, or else itself. */
    pixel shades[3];
};

struct own_colors own_colors_find(struct scope *scope, const struct map *map,
                                  const struct stamps *stamps, int body);
