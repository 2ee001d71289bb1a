/* Brush strokes, as a layer that can be laid over any current. */
#pragma once

#include "render/flow/flow.h"
#include "render/flow/lattice.h"

/* The current under the strokes, at a point of the map. */
struct base_current {
    struct velocity (*at)(const void *context, struct point at);
    const void *context;
};

/* All zeros changes nothing. */
struct stroke_layer {
    struct lattice paint; /* premultiplied by `cover` */
    float *cover;
};

struct stroke_layer stroke_layer_create(struct scope *scope, const struct flow *flow,
                                        const struct map *map, struct base_current under);

struct velocity stroke_layer_over(const struct stroke_layer *layer, struct point at,
                                  struct velocity under);
