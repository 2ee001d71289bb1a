/* The art that someone means by pointing at a map. */
#pragma once

#include "render/scene/map.h"

struct pick {
    const struct tile *tile; /* NULL where nothing is drawn */
    size_t layer;
    pixel color;      /* the tile's own, untinted; for a ripple, that of the water around it */
    pixel mixed_with; /* or 0: another colour of the same water, as in a dither */
};

/* The topmost art at a point, or the background. Shadows and overlays are looked through. */
struct pick pick_at(struct scope *scope, const struct map *map, int x, int y);
