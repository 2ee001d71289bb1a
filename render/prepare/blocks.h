/* The small squares of a window in which something changes from frame to frame. */
#pragma once

#include "render/paint/bins.h"

enum {
    BLOCK_SIZE = 16
};

struct blocks {
    struct rect window, grid;
    uint8_t *marks;
    bool any;
};

struct blocks blocks_create(struct scope *scope, struct rect window);
/* Returns how many pixels of the window that is. */
double blocks_mark(struct blocks *blocks, struct rect area);

/* Adds the marks of others that have the same window. */
void blocks_add(struct blocks *blocks, const struct blocks *others);

/* Moves `*run`, which starts as all zeros, to the next run of marked blocks in a row of the grid.
 */
bool blocks_next_run(const struct blocks *blocks, int row, struct rect *run);
