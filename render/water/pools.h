#pragma once

#include "render/paint/canvas.h"

/* For each pixel of a canvas, the bounds of the separate pool that it is part of. */
struct pools {
    pixel *across; /* left | width << 16, from the canvas's corner */
    pixel *down;   /* top | height << 16 */
};

struct pools pools_find(struct scope *scope, const struct canvas *canvas);
