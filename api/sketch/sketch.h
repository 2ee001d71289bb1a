/* tarn's own art: the maps that `rows` sketches, and the built-in sprites. */
#pragma once

#include "render/base/text.h"
#include "render/scene/map.h"

/* A built-in sprite, and the values that it takes unless the scene gives others. */
struct figure {
    const struct tile *tile;
    struct point anchor; /* where it stands, as fractions of its size */
    double sway;         /* how far its top leans each way, in its own pixels */
    double submerged;    /* how many of its pixel rows are under the surface when it is in water */
    bool floats;
    bool reflects;
};

/* NULL if there is none of that name. Moving figures face right. */
const struct figure *figure_create(struct scope *scope, const char *name);
struct names figure_names(struct scope *scope);

/* A figure that a symbol of the sketch asks for. */
struct prop {
    const char *figure;
    struct point at;
    double scale;
    bool flipped;
};

struct sketch {
    struct map *map; /* its water is the whole of the layer "Water", and nothing else */
    VECTOR(struct prop) props;
};

/* Fails, pointing at /tilemap/rows/N, for an unknown symbol or a row of another length. */
struct sketch sketch_draw(struct scope *scope, const struct names *rows, int tile_size,
                          uint32_t seed);
