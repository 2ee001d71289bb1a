/* A small picture of a whole map with its water, which costs about the same at any size. */
#pragma once

#include "render/water/draw_list.h"

struct sighting {
    pixel color;
    uint8_t body; /* of the water that shows there, or 0 */
    bool built;   /* a tile or an object lies there, and not just the backdrop */
};

struct overview {
    struct rect rect;
    double density; /* samples to a map pixel */
    struct sighting *samples;
};

struct overview overview_create(struct scope *scope, const struct map *map,
                                const struct stamps *stamps);

/* Beyond an edge lies what is at that edge. */
static inline const struct sighting *overview_at(const struct overview *overview, int x, int y) {
    const struct rect rect = overview->rect;
    return &overview->samples[rect_index(rect, clamp_int(x, 0, rect.width - 1),
                                         clamp_int(y, 0, rect.height - 1))];
}
