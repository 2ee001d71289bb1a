/* A stamp is one draw command for the painter: a placed tile, or a mask that marks water. */
#pragma once

#include "render/scene/clock.h"

enum keep {
    KEEP_ALL,
    KEEP_ABOVE,
    KEEP_BELOW
};

struct stamp {
    struct item item;
    /*
     * Not 0: this stamp is a mask. It turns what has been painted so far into that body's water
     * wherever its tile has alpha. Its tint is then a colour that is laid on first.
     */
    uint8_t body;
    uint8_t role;
    uint8_t keep; /* which side of the line `cut` is painted */
    float cut;
    uint32_t layer;       /* of the map, for its own stamps */
    const uint8_t *reach; /* for water: NULL, or a byte a map pixel, which is 0 where it stops */
    const bool
        *behind; /* for art: NULL, or by a canvas's `body`, whether the shader draws it there */
};

/* In drawing order. */
VECTOR_TYPE(stamps, struct stamp);

/* How canvas pixels lie on the map. */
struct projection {
    double density; /* canvas pixels to a map pixel */
    bool filtered;  /* when shrinking, average the art instead of picking from it */
    int map_width, map_height;
};

/* The canvas pixels that any cel of the stamp can touch. */
struct rect stamp_bounds(const struct stamp *stamp, const struct projection *projection);

/* Samples one cel of a stamp as canvas pixels. */
struct cel_sampler {
    const struct cel *cel;
    struct transform to_cel;
    struct rect bounds; /* on the canvas */
    int samples;        /* along each axis */
    /* If its rows are only moved by whole pixels, upside down or not: the top one. Else NULL. */
    const pixel *top;
    ptrdiff_t stride;
};

struct cel_sampler sampler_create(const struct stamp *stamp, const struct cel *cel,
                                  const struct projection *projection);

const pixel *sampler_transformed_row(const struct cel_sampler *sampler, int x, int y, int count,
                                     pixel *scratch);

/* `count` pixels within the bounds, from (x, y) on: either in the cel's image or in `scratch`. */
static inline const pixel *sampler_row(const struct cel_sampler *sampler, int x, int y, int count,
                                       pixel *scratch) {
    return sampler->top
               ? sampler->top + (y - sampler->bounds.y) * sampler->stride + (x - sampler->bounds.x)
               : sampler_transformed_row(sampler, x, y, count, scratch);
}
