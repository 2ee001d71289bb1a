/* The art above a map's ground, and how its tiles join into trees, houses and islands. */
#pragma once

#include "render/water/draw_list.h"

/* What one tile shows. */
struct traits {
    struct rect solid; /* the bounds of its opaque pixels */
    pixel color;       /* their mean */
    bool detailed;     /* it has outlines and shading, as things do and the ground does not */
    enum role hint;    /* from its names */
    bool unreflected;  /* a shadow, a lily, an editor's aid */
};

struct part {
    struct stamp *stamp;
    const struct traits *traits;
    struct rect bounds;  /* of its opaque pixels, on the map */
    bool joins;          /* it is a piece, not a whole */
    struct part *group;  /* leads to the first of those that it touches on its own layer */
    int base, next_base; /* the y that it stands on */
};

struct parts {
    struct part *items;
    size_t count, capacity;
};

/* Some of the things, sorted by place. */
struct part_index {
    struct part **items;
    size_t count, capacity;
    struct bins bins;
};

/* Gives the stamps that names or their place settle a role, and lists the rest. */
struct parts parts_gather(struct scope *scope, const struct map *map, struct stamps *stamps);

/* Once all its things have been added. */
void part_index_build(struct scope *scope, struct part_index *index, const struct map *map);

/* Calls `visit` with each of the index that touches `part` along an edge, some more than once. */
void part_index_touching(const struct part_index *index, struct part *part,
                         void (*visit)(struct part *part, struct part *other));

struct part *part_group(struct part *part);

bool layer_is_overhead(const struct layer *layer);
