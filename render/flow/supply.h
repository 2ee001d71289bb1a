/* What drives one water: where it enters and leaves, whether the scene says so or not. */
#pragma once

#include "render/flow/flow.h"
#include "render/flow/grid.h"

/* A source or a sink, moved to the nearest wet cell. */
struct endpoint_cell {
    int cell;
    bool is_source;
};

struct endpoint_cells {
    struct endpoint_cell *items;
    size_t count, capacity;
};

/* One list for each water of the grid. Fails if a source or sink has no water near it. */
struct endpoint_cells *supply_endpoints(struct scope *scope, const struct water_grid *grid,
                                        const struct flow *flow);

struct supply {
    double *amounts; /* what enters at each of the water's cells; it sums to 0 */
    bool circulates; /* nothing enters, and the water is stirred instead */
};

struct supply supply_create(struct scope *scope, struct water_grid *grid,
                            const struct region *region, const struct endpoint_cells *endpoints);

/* Whether that side of a cell is the map's edge. Sides are as for `grid_neighbour`. */
bool grid_at_edge(const struct water_grid *grid, int cell, int side);
