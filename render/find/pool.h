/* How much a region is shaped like water that is seen from the side. */
#pragma once

#include "render/find/regions.h"

/* Each is from 0 to 1. */
struct pool_shape {
    double surface; /* of its width, what is level with air above it */
    double held;    /* the same, but no more than it has walls beside it; NAN if it has no ends */
};

struct pool_shape pool_measure(const struct survey *survey, const struct region *region);
