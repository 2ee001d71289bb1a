/* The art above a map's ground, and how its tiles join into trees, houses and islands. */
#pragma once

#include "render/water/draw_list.h"

/* What one tile shows. */
struct traits {
    struct rect solid; /* the bounds of its opaque pixels */
    pixel color;       /* their mean */
    bool detailed;     /* it has outlines and shading, as objects do and the ground does not */
    enum role hint;    /* from its names */
    bool unreflected;  /* a shadow, a lily, an editor's aid */
    bool is_ground;    /* whatever its names say: it shows little else */
    const struct tile *cutout; /* or NULL: its art without the ground that is drawn round it */
};

/* One placed tile that is not ground: a whole object, or a piece of one. */
struct part {
    struct stamp *stamp;
    const struct traits *traits;
    struct rect bounds;  /* of its opaque pixels, on the map */
    bool joins;          /* it is a piece, not a whole */
    struct part *group;  /* leads to the first of those that it touches on its own layer */
    int base, next_base; /* the y that it stands on */
};

VECTOR_TYPE(parts, struct part);

/* A spatial index of some of the parts. */
struct part_index {
    struct part **items;
    size_t count, capacity;
    struct bins bins;
};

/* Sets the role of each stamp whose name or layer decides it, and lists the rest. Their
 * cutouts are made in `cutouts`. */
struct parts parts_gather(struct scope *scope, struct scope *cutouts, const struct map *map,
                          struct stamps *stamps);

/* Once all its parts have been added. */
void part_index_build(struct scope *scope, struct part_index *index, const struct map *map);

/* Calls `visit` with each indexed part that touches `part` along an edge, some more than once. */
void part_index_touching(const struct part_index *index, struct part *part,
                         void (*visit)(struct part *part, struct part *other));

struct part *part_group(struct part *part);

bool layer_is_overhead(const struct layer *layer);
bool name_says_deck(const char *name);
