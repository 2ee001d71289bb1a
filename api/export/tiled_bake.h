/* The water of a Tiled map as animated tiles on the map's own grid. */
#pragma once

#include "api/maps/tiled/tiled.h"
#include "render/gl/renderer.h"
#include "render/prepare/prepare.h"

struct baked_water {
    size_t layers_below; /* the map's first layers; never a part of a group */
    int *tiles;          /* for each cell that the map spans: from 1, or 0 for none */
    int tile_count, frame_count;
    int *milliseconds;   /* of each frame */
    struct image *sheet; /* the first tile's frames, then the second's, and so on */
    struct point repeat; /* of the patterns; 0 if they do not */
    bool has_gaps; /* in some frame nothing covers the map's own water, as above a waterline */
};

struct baked_water water_bake(struct scope *scope, struct renderer *renderer,
                              struct prepared_scene *prepared);
