/*
 * The pixels of a view that can change, as runs along its rows. A frame holds just those pixels,
 * one after another. The shader gets a list of the water among them, pass by pass, in
 * pairs that start in the canvas's even columns.
 */
#pragma once

#include "render/frames/passes.h"
#include "render/gl/shading.h"
#include "render/prepare/frame.h"

enum run_kind {
    RUN_STILL,   /* never changes, and is listed only under a camera that pans */
    RUN_OPEN,    /* water with nothing over it */
    RUN_COVERED, /* water under still, translucent art */
    RUN_LIVE,    /* painted afresh for each frame, with or without water */
};

struct run {
    int x, length;   /* on the canvas */
    uint32_t target; /* its first pixel's place in a frame */
    uint32_t index;  /* and in the shader's list, if it has a body */
    uint8_t kind, body, pass;
};

struct run_list {
    struct rect view;
    VECTOR(struct run) runs;
    size_t *row_starts; /* into `runs`, row by row, and one more for the end */
    size_t pixel_count;
    int list_width, list_height;
    struct list_rows passes[MOST_PASSES];
};

struct run_list *run_list_create(struct scope *scope, const struct prepared_scene *prepared,
                                 const struct passes *passes, struct rect view, int list_width);

/* Fills in the shader's list, with each pair's right pixel as x | y << 16. */
void run_list_coordinates(const struct run_list *list, struct rect window, pixel *coordinates);
