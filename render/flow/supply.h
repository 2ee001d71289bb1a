/* The solver's source term: where water enters and leaves a region, given or inferred. */
#pragma once

#include "render/flow/flow.h"
#include "render/flow/grid.h"

/* A source or a sink, moved to the nearest wet cell. */
struct endpoint_cell {
    int cell;
    bool is_source;
};

VECTOR_TYPE(endpoint_cells, struct endpoint_cell);

/* One list for each region of the grid. Fails if a source or sink has no water near it. */
struct endpoint_cells *supply_endpoints(struct scope *scope, const struct water_grid *grid,
                                        const struct flow *flow);

struct supply {
    double *amounts; /* what enters at each of the region's cells; it sums to 0 */
    bool circulates; /* nothing enters, and the water rotates instead */
};

struct supply supply_create(struct scope *scope, struct water_grid *grid,
                            const struct region *region, const struct endpoint_cells *endpoints);
