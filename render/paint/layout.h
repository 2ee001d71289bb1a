/* Stamps made ready to paint. */
#pragma once

#include "render/paint/bins.h"
#include "render/paint/stamp.h"

/* All zeros paints nothing. */
struct layout {
    const struct stamp *stamps;
    struct projection projection;
    const struct rect *bounds; /* of each stamp, on the canvas */
    struct bins bins;
};

/* Keeps what touches `area`, in canvas pixels. The stamps must outlive the layout. */
struct layout layout_create(struct scope *scope, const struct stamps *stamps,
                            const struct projection *projection, struct rect area);
