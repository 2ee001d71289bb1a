/* Where rocks, posts and islets meet the water. */
#pragma once

#include "render/paint/canvas.h"

enum {
    WIDEST_FOOTPRINT = 64 /* map pixels */
};

/* An ellipse, in map pixels. */
struct footprint {
    struct point at, radius;
    bool foams; /* in still water too; islets and sprites have foam from other effects */
};

VECTOR_TYPE(footprints, struct footprint);

struct footprint_search {
    struct scope *scope;
    const struct canvas *canvas; /* the map with its water */
    double density;
    int cell; /* the side of the map's tiles */
    struct footprints found;
};

/* A mask has a byte for each pixel of the canvas, which is 1 on such art and 0 elsewhere. */
void footprints_of_rocks(struct footprint_search *search, uint8_t *mask);
void footprints_of_posts(struct footprint_search *search, uint8_t *mask);
/* Small patches of land, such as a rock that is drawn in a tile of water. */
void footprints_of_islets(struct footprint_search *search);
