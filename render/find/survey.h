/* A coarse picture of a map, less its objects, that knows which art shows at each sample. */
#pragma once

#include "render/water/draw_list.h"

/* One tile on one layer, wherever it is placed; or the background. */
struct source {
    const struct tile *tile;   /* NULL for the background */
    const struct layer *layer; /* likewise */
    size_t number;             /* from 0 */
    size_t samples;            /* at which it shows */
};

struct spot {
    pixel color;    /* transparent where nothing is drawn, or where water is known already */
    uint32_t stamp; /* the art on top, from 1 in drawing order; 0 is the background */
    bool wet;       /* water is known already */
};

struct survey {
    const struct map *map;
    int step; /* map pixels from one sample to the next */
    struct rect grid;
    struct spot *spots;
    struct source **sources; /* by a spot's `stamp` */
    size_t source_count;
    bool side_view; /* as far as can be told before the rest of the water is found */
};

struct survey survey_create(struct scope *scope, const struct map *map,
                            const struct water_stamps *known);

static inline struct spot survey_spot(const struct survey *survey, int x, int y) {
    return survey->spots[rect_index(survey->grid, x, y)];
}

/* The map pixel that a column or a row samples. */
static inline int survey_pixel(const struct survey *survey, int index) {
    return index * survey->step + survey->step / 2;
}

/* Whether `where.tiles` can name it. */
static inline bool source_is_tile(const struct source *source) {
    return source->tile && source->tile->id >= 0 && source->layer->kind == LAYER_TILES;
}
