/* One attempt at encoding a reel. */
#pragma once

#include "render/frames/reel.h"
#include "render/output/colors.h"

struct take_options {
    const struct encoder *encoder;
    int step; /* every this many frames */
    bool small;
    struct recoloring *recoloring; /* or NULL */
    size_t budget;                 /* it gives up once it is clearly over this; 0 for none */
};

struct take {
    struct pieces pieces; /* none if it gave up */
    double size;          /* of those, or a guess at what it would have been */
};

struct take take_film(struct scope *scope, struct reel *reel, const struct take_options *options);

/* The colours of the backdrop and of a few frames, after a recolouring if there is one. */
struct histogram take_colors(struct scope *scope, struct reel *reel, struct recoloring *recoloring);
