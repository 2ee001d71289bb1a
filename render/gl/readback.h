/*
 * The buffer that shaded pixels are read into. A GPU fills it while the cores do other work. It is
 * kept from render to render, since a GPU's driver is slow to pin its pages.
 */
#pragma once

#include "render/base/image.h"

struct readback {
    unsigned buffer;
    size_t capacity;     /* in pixels */
    const pixel *mapped; /* or NULL */
};

/* The left and the right pixels of a list of pairs. */
struct shaded {
    const pixel *sides[2];
};

/* Makes room for this many pixels, for as long as the scope lives. */
void readback_reserve(struct scope *scope, struct readback *readback, size_t count);

/* Starts reading an area of both targets, to go from the list's pixel `at` on. */
void readback_fill(struct readback *readback, struct rect area, size_t at);

/* Waits for the pixels, which hold until the next fill. NULL if GL has failed. */
struct shaded readback_pixels(struct readback *readback);
