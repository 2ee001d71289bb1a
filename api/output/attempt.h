/* One attempt at encoding a scene's frames. */
#pragma once

#include "api/output/colors.h"
#include "render/frames/frames.h"

struct attempt_options {
    const struct encoder *encoder;
    bool small;
    struct recoloring *recoloring; /* or NULL */
    size_t budget;                 /* it gives up once it is clearly over this; 0 for none */
    int quality;                   /* 0: the scene's */
};

struct attempt_result {
    struct pieces pieces; /* none if it gave up */
    double size;          /* of those, or a guess at what it would have been */
    double first_size;    /* of the first frame alone, if there is a budget and the encoder tells */
};

struct attempt_result attempt_encode(struct scope *scope, struct frame_source *source,
                                     const struct attempt_options *options);

/* The colours of the backdrop and of a few frames, after a recolouring if there is one. */
struct histogram sample_colors(struct scope *scope, struct frame_source *source,
                               struct recoloring *recoloring);
