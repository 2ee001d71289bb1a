/*
 * The pixels of a view that can change, as runs along its rows. A frame holds just those pixels,
 * one after another; the shader's sites are the water among them, body by body.
 */
#pragma once

#include "render/frames/stage.h"
#include "render/gl/shading.h"

enum run_kind {
    RUN_STILL,  /* never changes, and is listed only under a camera that pans */
    RUN_OPEN,   /* water with nothing over it */
    RUN_VEILED, /* water under still, translucent art */
    RUN_LIVE,   /* painted afresh for each frame, with or without water */
};

struct run {
    int x, length;   /* on the canvas */
    uint32_t target; /* its first pixel's place in a frame */
    uint32_t site;   /* and among the sites, if it has a body */
    uint8_t kind, body;
};

struct shot {
    struct rect view;
    VECTOR(struct run) runs;
    size_t *row_starts; /* into `runs`, row by row, and one more for the end */
    size_t pixel_count;
    int site_columns, site_rows;
    struct site_rows bodies[MOST_BODIES];
};

struct shot *shot_create(struct scope *scope, const struct stage *stage, struct rect view,
                         int site_columns);

/* Lists the sites, as the site plane holds them. */
void shot_list_sites(const struct shot *shot, struct rect window, pixel *sites);
