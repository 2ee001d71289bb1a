/* One body of water on a coarse grid over the whole map, split into connected regions. */
#pragma once

#include "render/flow/lattice.h"
#include "render/water/fall.h"

enum {
    GRID_MARGIN = 3 /* dry cells on every side */
};

struct grid_cell {
    float wet;           /* how much of it is water, bridged or not */
    float passable;      /* how freely water goes through; 0 if and only if it is dry */
    int region;          /* which one, if it is wet */
    int index_in_region; /* its place among that region's cells */
    int visit;           /* the last call of `grid_flood` that reached it */
    bool falls;          /* it is part of a fall, and counts as dry */
};

/* Indices of a grid's cells. */
VECTOR_TYPE(cell_list, int);

/* Where a region's water goes over a fall, or comes from one. */
struct fall_end {
    int cell;
    bool is_foot;
};

struct region {
    struct cell_list cells;
    struct rect bounds; /* in cells */
    double width;       /* typical, in cells */
    VECTOR(struct fall_end) fall_ends;
};

struct water_grid {
    struct lattice lattice; /* a node for each cell, still at first */
    struct rect map;        /* the whole map, in cells */
    struct grid_cell *cells;
    VECTOR(struct region) regions;
    int visits;
};

/* Falls are left out, so that each parts the water above it from the water below. */
struct water_grid grid_create(struct scope *scope, const struct map *map,
                              const struct stamps *stamps, const struct falls *falls, int body);

/* The cells that water joins to `start` within `radius` cells of it, nearest by water first. */
struct cell_list grid_flood(struct scope *scope, struct water_grid *grid, int start, double radius);

/* A cell's column and row on the map. */
static inline struct point grid_position(const struct water_grid *grid, int cell) {
    struct rect nodes = grid->lattice.nodes;
    int column = cell % nodes.width, row = cell / nodes.width;
    return (struct point){nodes.x + column, nodes.y + row};
}

/* The cell to the right (0), below (1), to the left (2) or above (3). */
static inline int grid_neighbour(const struct water_grid *grid, int cell, int side) {
    return cell + (side % 2 ? grid->lattice.nodes.width : 1) * (side < 2 ? 1 : -1);
}

/* Whether that side of a cell is the map's edge. */
static inline bool grid_at_edge(const struct water_grid *grid, int cell, int side) {
    struct point beyond = grid_position(grid, grid_neighbour(grid, cell, side));
    return !rect_holds(grid->map, (int)beyond.x, (int)beyond.y);
}

static inline double grid_distance(const struct water_grid *grid, int a, int b) {
    return point_distance(grid_position(grid, a), grid_position(grid, b));
}
