/* The art that someone means by pointing at a map. */
#pragma once

#include "render/scene/map.h"

struct pick {
    const struct tile *tile; /* NULL where nothing is drawn */
    size_t layer;
    pixel color;      /* the tile's own, untinted */
    pixel mixed_with; /* or 0: what that colour is dithered with, or is a ripple on */
};

/* The topmost art at a point, or the background. Shadows and overlays are looked through. */
struct pick pick_at(struct scope *scope, const struct map *map, int x, int y);
