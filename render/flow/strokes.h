/* Brush strokes, as a layer that can be laid over any current. */
#pragma once

#include "render/flow/flow.h"
#include "render/flow/lattice.h"

/* The current under the strokes, at a point of the map. */
struct undercurrent {
    struct velocity (*at)(const void *context, struct point at);
    const void *context;
};

/* All zeros changes nothing. */
struct brushwork {
    struct lattice paint; /* premultiplied by `cover` */
    float *cover;
};

struct brushwork brushwork_create(struct scope *scope, const struct flow *flow,
                                  const struct map *map, struct undercurrent under);

struct velocity brushwork_over(const struct brushwork *work, struct point at,
                               struct velocity under);
