#pragma once

#include "api/maps/ldtk/project.h"

struct level {
    struct scope *scope; /* owns the map; is destroyed if the level is passed over */
    struct project *project;
    struct map *map;
};

/* A layer while it is read. */
struct layer_reader {
    struct level *level;
    struct json_view json, definition;
    struct layer layer;
    int grid;
    struct point offset;
    double opacity;
};

static inline pixel ldtk_tint(double opacity) {
    return with_alpha(PIXEL_WHITE, (int)(clamp(opacity, 0, 1) * 255 + 0.5));
}

void ldtk_add_item(struct level *level, struct layer *layer, struct item item);
void ldtk_add_box(struct layer_reader *reader, struct point corner, struct point size,
                  struct marks marks);
