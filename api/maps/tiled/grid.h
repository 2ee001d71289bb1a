/* The geometry of Tiled's orientations. Points are pixels as Tiled's own view has them. */
#pragma once

#include "api/files/node.h"
#include "render/base/geometry.h"

enum orientation {
    ORTHOGONAL,
    ISOMETRIC,
    STAGGERED,
    HEXAGONAL,
    OBLIQUE
};

struct grid {
    enum orientation orientation;
    int columns, rows; /* as declared; the cells of an infinite map may lie anywhere */
    int tile_width, tile_height;
    bool infinite;
    bool leftward, upward; /* the order in which square cells are drawn */
    /* On staggered and hexagonal grids, every other column or row is moved by half a cell. */
    bool shifts_columns, shifts_even;
    int column_step, row_step;  /* from one of those to the next, and half a cell along them */
    int point;                  /* how far each reaches into the next */
    struct transform to_screen; /* from the coordinates that objects have */
};

/* Cells that are drawn one after another. */
struct run {
    int column, row, column_step, row_step, count;
};

struct grid grid_read(const struct node *map);

/* The bottom left corner of a cell's bounding box, on which its tile stands. */
struct point grid_corner(const struct grid *grid, int column, int row);
/* The pixels that a block of cells covers. */
struct rect grid_bounds(const struct grid *grid, struct rect cells);

/* A block of cells in drawing order is its runs, from 0 up. */
int grid_run_count(const struct grid *grid, struct rect cells);
struct run grid_run(const struct grid *grid, struct rect cells, int index);
