/* Puts a frame together from the shaded water and what lies over it. */
#pragma once

#include "render/frames/runs.h"

struct composition {
    const struct prepared_scene *prepared;
    const struct run_list *list;
    const struct frame_state *state;
    struct shaded water; /* in the order of the shader's list; NULL when only the mask is shown */
    pixel *frame;
};

/*
 * Does the part of the view that lies in one row of the window's blocks, for frames that have the
 * same view and art, which is painted once. Any thread may call it.
 */
void compose_blocks(const struct composition *frames, int count, int row);

/* What a pixel with no visible water shows. */
pixel compose_dry(enum show show, pixel over);
