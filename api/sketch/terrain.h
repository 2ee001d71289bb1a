/* The shape of the land: what each art pixel is made of. */
#pragma once

#include "api/sketch/plan.h"

struct texel {
    uint8_t material;
    uint8_t patch; /* 0, 1 or 2: broad patches from dark to light */
    uint8_t drop;  /* on the face of a bank: rows below its top, from 1. Otherwise 0. */
    uint8_t sunk;  /* by how many rows a bank here is lower, as grass slopes down to a beach */
};

struct terrain {
    const struct plan *plan;
    struct texel *texels; /* row by row */
};

struct terrain terrain_shape(struct scope *scope, const struct plan *plan);

/* The pixels on the border repeat outward. */
static inline struct texel terrain_at(const struct terrain *terrain, int x, int y) {
    int width = terrain->plan->width, height = terrain->plan->height;
    return terrain->texels[(size_t)clamp_int(y, 0, height - 1) * (size_t)width +
                           (size_t)clamp_int(x, 0, width - 1)];
}
