/* Connected areas in a grid of bytes. Cells connect along their edges. */
#pragma once

#include "render/base/geometry.h"
#include "render/base/scope.h"

struct flood_run {
    int x, y, length;
};

/* Set the first four fields; it can then fill any number of times. */
struct flood {
    struct scope *scope;
    uint8_t *cells;
    int width, height;
    /* What the last fill changed. */
    VECTOR(struct flood_run) runs;
    struct rect bounds;
    size_t area;
};

/* Changes the cell at (x, y), and all connected to it that hold the same, to another value. */
void flood_fill(struct flood *flood, int x, int y, uint8_t value);

/* Gives the cells of the last fill a new value. */
void flood_set(const struct flood *flood, uint8_t value);

static inline uint8_t *flood_cell(const struct flood *flood, int x, int y) {
    return flood->cells + (size_t)y * (size_t)flood->width + x;
}
