/* What a map's water looks like, learnt from its tiles, and which pixels of a tile have that look.
 */
#pragma once

#include "render/base/table.h"
#include "render/find/shades.h"

enum {
    MOST_ANCHORS = 8
};

struct look {
    pixel anchors[MOST_ANCHORS]; /* the main colour of each kind of water */
    int anchor_count;
    struct table colors;       /* those that the all-water tiles hold */
    bool exact;                /* those colours are water wherever they are, and no others */
    struct main_color primary; /* of the tile that it was chiefly learnt from */
};

/* A tile that is said to hold water. */
struct sample {
    const struct tile *tile;
    size_t uses;
    bool bank;  /* known to hold land as well */
    bool tiled; /* on a layer of tiles */
};

/* Finds the samples that are all water, and takes their colours. */
struct look look_learn(struct scope *scope, const struct sample *samples, size_t count);
/* Takes the shades of `color` that the tile holds. */
struct look look_around(struct scope *scope, const struct tile *tile, pixel color);
/* The same for one more colour. The look must have room for an anchor. */
void look_add(struct look *look, const struct tile *tile, pixel color);

/* How sure it is that a tile holds water. Trees and roofs are shaded with water's colours too. */
enum trust {
    TRUST_MARKED, /* any patch of the water's shades counts, if it is large or reaches the edge */
    TRUST_SAME_LAYER,  /* on the water's own layer: such a patch needs one of its exact colours */
    TRUST_OTHER_LAYER, /* on another: it must also be a good part of the tile */
    TRUST_COUNT,
};

/*
 * A tile that animates with `tile` and is opaque where that shows water: `tile` itself if it shows
 * nothing else, NULL if it shows none.
 */
const struct tile *look_mask(struct scope *scope, const struct look *look, const struct tile *tile,
                             enum trust trust);
