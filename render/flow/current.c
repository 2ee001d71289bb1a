#include "render/flow/current.h"

#include "render/flow/network.h"
#include "render/flow/supply.h"

enum {
    BLURS = 2
};

#define TYPICAL_STRENGTH 0.6F
#define POND_STRENGTH 0.5F
#define STAGNANT_SPEED 0.02F  /* of the typical speed */
#define LEAST_STAGNANT 0.05   /* of a region's area */
#define MOST_EXTRA_SUPPLY 0.4 /* of all that enters */

static struct network build_network(struct scope *scope, const struct water_grid *grid,
                                    const struct region *region) {
    struct network network = {.count = (int)region->cells.count,
                              .positions = NEW(scope, struct node_position, region->cells.count)};
    for (int i = 0; i < network.count; i++) {
        int cell = region->cells.items[i];
        struct point at = grid_position(grid, cell);
        network.positions[i] =
            (struct node_position){(int)at.x - region->bounds.x, (int)at.y - region->bounds.y};
        for (int side = 0; side < 2; side++) {
            const struct grid_cell *other = &grid->cells[grid_neighbour(grid, cell, side)];
            if (other->passable > 0)
                vector_push(scope, &network.edges,
                            {i, other->index_in_region,
                             fminf(grid->cells[cell].passable, other->passable)});
        }
    }
    return network;
}

/* The flux of a clockwise rotation along an edge. The pressures then fit it to the banks. */
static double rotation_flux(const struct network *network, const struct edge *edge) {
    struct node_position a = network->positions[edge->from], b = network->positions[edge->to];
    return edge->width * (double)(a.x * b.y - a.y * b.x);
}

/* A cell's velocity is the mean of what crosses its sides, for each unit of water in it. */
static void solve_region(struct scope *scope, const struct water_grid *grid,
                         const struct region *region, const struct supply *supply) {
    struct network network = build_network(scope, grid, region);
    vector_each (edge, &network.edges)
        if (supply->circulates) {
            supply->amounts[edge->from] -= rotation_flux(&network, edge);
            supply->amounts[edge->to] += rotation_flux(&network, edge);
        }
    const double *pressure = network_solve(scope, &network, supply->amounts);
    vector_each (edge, &network.edges) {
        double flux = edge->width * (pressure[edge->from] - pressure[edge->to]) +
                      (supply->circulates ? rotation_flux(&network, edge) : 0);
        int ends[] = {region->cells.items[edge->from], region->cells.items[edge->to]};
        int side = ends[1] != ends[0] + 1;
        for (int end = 0; end < 2; end++) {
            /* At the map's edge the water goes on, so one side stands for both. */
            bool alone = !supply->circulates && grid_at_edge(grid, ends[end], side + 2 * !end);
            struct velocity *v = &grid->lattice.values[ends[end]];
            *(side ? &v->y : &v->x) += (float)(flux / (alone ? 1 : 2) / grid->cells[ends[end]].wet);
        }
    }
}

/* Evens out the steps that square cells make of a bank. */
static void blur_region(struct scope *scope, const struct water_grid *grid,
                        const struct region *region) {
    struct velocity *values = grid->lattice.values;
    struct velocity *blurred = NEW(scope, struct velocity, region->cells.count);
    for (int pass = 0; pass < 2 * BLURS; pass++) {
        for (size_t i = 0; i < region->cells.count; i++) {
            int cell = region->cells.items[i];
            float total = 2 * grid->cells[cell].wet;
            struct velocity sum = velocity_scale(values[cell], total);
            for (int side = pass % 2; side < 4; side += 2) {
                int other = grid_neighbour(grid, cell, side);
                sum = velocity_add(sum, values[other], grid->cells[other].wet);
                total += grid->cells[other].wet;
            }
            blurred[i] = velocity_scale(sum, 1 / total);
        }
        for (size_t i = 0; i < region->cells.count; i++)
            values[region->cells.items[i]] = blurred[i];
    }
}

/* A mean weighted by speed, so that a lake's many slow cells do not outweigh its river. */
static float typical_speed(const struct water_grid *grid, const struct region *region) {
    double sum = 0, squares = 0;
    vector_each (cell, &region->cells) {
        double speed = velocity_length(grid->lattice.values[*cell]);
        sum += speed;
        squares += speed * speed;
    }
    return sum > 0 ? (float)(squares / sum) : 0;
}

/* If many cells are stagnant, adds sources there and clears the velocities for a second solve. */
static bool feed_stagnant_cells(struct scope *scope, const struct water_grid *grid,
                                const struct region *region, double *supply) {
    size_t count = region->cells.count;
    double *sources = NEW(scope, double, count), total = 0;
    float stagnant = STAGNANT_SPEED * typical_speed(grid, region);
    for (size_t i = 0; i < count; i++) {
        int cell = region->cells.items[i];
        if (velocity_length(grid->lattice.values[cell]) < stagnant)
            total += sources[i] = grid->cells[cell].passable;
    }
    if (total < LEAST_STAGNANT * (double)count)
        return false;
    double share = fmin(MOST_EXTRA_SUPPLY, 2 * total / (double)count);
    for (size_t i = 0; i < count; i++) {
        supply[i] = supply[i] * (supply[i] > 0 ? 1 - share : 1) + share * sources[i] / total;
        grid->lattice.values[region->cells.items[i]] = (struct velocity){0};
    }
    return true;
}

/* Compresses the range of speeds: a lake still drifts, and twice the typical is full strength. */
static void normalise(const struct water_grid *grid, const struct region *region, float strength) {
    float typical = typical_speed(grid, region);
    vector_each (cell, &region->cells) {
        struct velocity *v = &grid->lattice.values[*cell];
        float speed = velocity_length(*v);
        if (speed == 0)
            continue;
        float root = sqrtf(speed / typical);
        *v = velocity_scale(*v, strength * fminf(TYPICAL_STRENGTH * root * sqrtf(root), 1) / speed);
    }
}

/* Copies the current onto the land beside it, so that interpolation does not slow it at banks. */
static void dilate_onto_land(struct scope *scope, const struct water_grid *grid) {
    const struct lattice *lattice = &grid->lattice;
    float *weights = NEW(scope, float, rect_area(lattice->nodes));
    vector_each (region, &grid->regions)
        vector_each (cell, &region->cells) {
            struct point at = grid_position(grid, *cell);
            struct rect around = rect_grow((struct rect){(int)at.x, (int)at.y, 1, 1}, 1);
            rect_each (x, y, around) {
                size_t other = rect_index(lattice->nodes, x, y);
                if (grid->cells[other].passable > 0)
                    continue;
                float share = 1 / ++weights[other];
                lattice->values[other] =
                    velocity_add(velocity_scale(lattice->values[other], 1 - share),
                                 lattice->values[*cell], share);
            }
        }
}

struct lattice current_solve(struct scope *scope, const struct scene *scene,
                             const struct stamps *stamps, const struct falls *falls, int body,
                             struct rect wanted) {
    struct water_grid grid = grid_create(scope, scene->map, stamps, falls, body);
    const struct endpoint_cells *endpoints =
        supply_endpoints(scope, &grid, scene->bodies.items[body - 1].flow);
    wanted = rect_grow(rect_scale(wanted, 1.0 / grid.lattice.step), GRID_MARGIN + 1);
    for (size_t i = 0; i < grid.regions.count; i++) {
        const struct region *region = &grid.regions.items[i];
        if (rect_is_empty(rect_intersect(region->bounds, wanted)))
            continue;
        struct scope *scratch = scope_create_child(scope);
        struct supply supply = supply_create(scratch, &grid, region, &endpoints[i]);
        solve_region(scratch, &grid, region, &supply);
        if (!endpoints[i].count && !supply.circulates &&
            feed_stagnant_cells(scratch, &grid, region, supply.amounts))
            solve_region(scratch, &grid, region, &supply);
        blur_region(scratch, &grid, region);
        normalise(&grid, region, supply.circulates ? POND_STRENGTH : 1);
        scope_destroy(scratch);
    }
    dilate_onto_land(scope, &grid);
    for (size_t i = 0; i < rect_area(grid.lattice.nodes); i++)
        if (grid.cells[i].falls)
            grid.lattice.values[i] = (struct velocity){0, 1};
    return grid.lattice;
}
