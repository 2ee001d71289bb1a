/* Velocities on a square lattice that lies on the map. */
#pragma once

#include "render/base/geometry.h"

struct velocity {
    float x, y;
};

/* Node (x, y) stands in the middle of the square from (x, y) * step to (x + 1, y + 1) * step. */
struct lattice {
    struct rect nodes;
    int step;
    struct velocity *values;
};

static inline struct velocity velocity_scale(struct velocity v, float by) {
    return (struct velocity){v.x * by, v.y * by};
}

/* `to` plus `weight` times `v`. */
static inline struct velocity velocity_add(struct velocity to, struct velocity v, float weight) {
    return (struct velocity){to.x + v.x * weight, to.y + v.y * weight};
}

static inline float velocity_length(struct velocity v) {
    return sqrtf(v.x * v.x + v.y * v.y);
}

/* The four taps of a bilinear sample. */
struct corners {
    size_t index[4];
    float weight[4];
};

/* Item (x, y) of `rect` stands at exactly (x, y). Clamps to the edges. */
static inline struct corners corners_at(struct rect rect, double x, double y) {
    x = clamp(x - rect.x, 0, rect.width - 1);
    y = clamp(y - rect.y, 0, rect.height - 1);
    int column = (int)x, row = (int)y;
    float u = (float)(x - column), v = (float)(y - row);
    size_t first = (size_t)row * (size_t)rect.width + (size_t)column;
    size_t right = column + 1 < rect.width, down = row + 1 < rect.height ? (size_t)rect.width : 0;
    return (struct corners){{first, first + right, first + down, first + down + right},
                            {(1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v}};
}

static inline struct corners lattice_corners(const struct lattice *lattice, struct point at) {
    return corners_at(lattice->nodes, at.x / lattice->step - 0.5, at.y / lattice->step - 0.5);
}

static inline struct velocity lattice_mix(const struct lattice *lattice,
                                          const struct corners *corners) {
    struct velocity sum = {0};
    for (int i = 0; i < 4; i++)
        sum = velocity_add(sum, lattice->values[corners->index[i]], corners->weight[i]);
    return sum;
}

static inline struct point lattice_point(const struct lattice *lattice, int x, int y) {
    return (struct point){(x + 0.5) * lattice->step, (y + 0.5) * lattice->step};
}

static inline double point_distance(struct point a, struct point b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}
