/* The art above a map's ground, and how its tiles join into trees, houses and islands. */
#pragma once

#include "render/water/drawing.h"

/* What one tile shows. */
struct traits {
    struct rect solid; /* the bounds of its opaque pixels */
    pixel color;       /* their mean */
    bool busy;         /* it has outlines and shading, as things do and the ground does not */
    enum stance hint;  /* from its names */
    bool unreflected;  /* a shadow, a lily, an editor's aid */
};

struct thing {
    struct stamp *stamp;
    const struct traits *traits;
    struct rect bounds;  /* of its opaque pixels, on the map */
    bool joins;          /* it is a piece, not a whole */
    struct thing *group; /* leads to the first of those that it touches on its own layer */
    int base, next_base; /* the y that it stands on */
};

struct things {
    struct thing *items;
    size_t count, capacity;
};

/* Some of the things, sorted by place. */
struct crowd {
    struct thing **items;
    size_t count, capacity;
    struct bins bins;
};

/* Gives the stamps that names or their place settle a stance, and lists the rest. */
struct things things_gather(struct scope *scope, const struct map *map, struct stamps *stamps);

/* Once all its things have been added. */
void crowd_sort(struct scope *scope, struct crowd *crowd, const struct map *map);

/* Calls `visit` with each of the crowd that touches `thing` along an edge, some more than once. */
void crowd_touching(const struct crowd *crowd, struct thing *thing,
                    void (*visit)(struct thing *thing, struct thing *other));

struct thing *thing_group(struct thing *thing);

bool layer_is_overhead(const struct layer *layer);
