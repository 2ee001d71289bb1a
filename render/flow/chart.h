/* A coarse look at one body over the whole map, sorted into its separate waters. */
#pragma once

#include "render/flow/lattice.h"
#include "render/paint/canvas.h"

enum {
    CHART_MARGIN = 3 /* dry cells on every side */
};

struct chart_cell {
    float wet;      /* how much of it is water, bridged or not */
    float passable; /* how freely water goes through; 0 if and only if it is dry */
    int water;      /* which one, if it is wet */
    int member;     /* its place among that water's cells */
    int visit;      /* of `chart_spread` */
};

/* Indices of a chart's cells. */
struct cell_list {
    int *items;
    size_t count, capacity;
};

struct water {
    struct cell_list cells;
    struct rect bounds; /* in cells */
    double width;       /* typical, in cells */
};

struct chart {
    struct lattice lattice; /* a node for each cell, still at first */
    struct rect map;        /* the whole map, in cells */
    struct chart_cell *cells;
    VECTOR(struct water) waters;
    int visits;
};

struct chart chart_create(struct scope *scope, const struct map *map, const struct stamps *stamps,
                          int body);

/* The cells that water joins to `start` within `radius` cells of it, nearest by water first. */
struct cell_list chart_spread(struct scope *scope, struct chart *chart, int start, double radius);

/* A cell's column and row on the map. */
static inline struct point chart_place(const struct chart *chart, int cell) {
    struct rect nodes = chart->lattice.nodes;
    int column = cell % nodes.width, row = cell / nodes.width;
    return (struct point){nodes.x + column, nodes.y + row};
}

/* The cell to the right (0), below (1), to the left (2) or above (3). */
static inline int chart_beside(const struct chart *chart, int cell, int side) {
    return cell + (side % 2 ? chart->lattice.nodes.width : 1) * (side < 2 ? 1 : -1);
}
