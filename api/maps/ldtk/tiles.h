#pragma once

#include "api/maps/ldtk/layer.h"

struct atlas {
    const struct image *image;
    int size, spacing, padding, columns;
    struct marks marks;
    struct table tags;  /* the marks of tagged tiles, by id */
    struct table tiles; /* by their place in the image */
};

/* NULL for a tileset that has no image of its own, such as the editor's icons. */
struct atlas *ldtk_atlas(struct project *project, struct json_view uid);
/* The marks of the tile at that place in the image. */
struct marks ldtk_atlas_marks(const struct atlas *atlas, int x, int y);
/* False if the layer has no atlas. */
bool ldtk_read_tiles(struct layer_reader *reader);
