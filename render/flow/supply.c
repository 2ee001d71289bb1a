#include "render/flow/supply.h"

enum {
    SNAP_REACH = 48,    /* map pixels from a source or sink to its water */
    OPENING_REACH = 20, /* map pixels from a source or sink to the opening that it stands for */
    LONG_REGION = 10,   /* area over width squared, from which a region flows lengthwise */
};

#define LEAST_TRIBUTARY 0.6

/* An unbroken stretch of water along one side of the map. */
struct opening {
    struct cell_list cells;
    struct point middle;
    bool is_narrow;
    bool is_taken;
};

struct planner {
    struct scope *scope;
    struct water_grid *grid;
    const struct region *region;
    VECTOR(struct opening) openings;
    double *amounts[2]; /* for each cell: what leaves, and what enters */
    double totals[2];
};

static int nearest_wet_cell(const struct water_grid *grid, struct point at) {
    const struct lattice *lattice = &grid->lattice;
    double reach = SNAP_REACH + lattice->step;
    struct rect under = {floor_int(at.x / lattice->step), floor_int(at.y / lattice->step), 1, 1};
    struct rect near =
        rect_intersect(rect_grow(under, ceil_int(reach / lattice->step)), lattice->nodes);
    int nearest = -1;
    rect_each (x, y, near) {
        size_t cell = rect_index(lattice->nodes, x, y);
        double distance = point_distance(lattice_point(lattice, x, y), at);
        if ((grid->cells[cell].passable > 0 || grid->cells[cell].falls) && distance < reach) {
            reach = distance;
            nearest = (int)cell;
        }
    }
    return nearest;
}

struct endpoint_cells *supply_endpoints(struct scope *scope, const struct water_grid *grid,
                                        const struct flow *flow) {
    struct endpoint_cells *endpoints = NEW(scope, struct endpoint_cells, grid->regions.count);
    vector_each (endpoint, &flow->endpoints) {
        int cell = nearest_wet_cell(grid, endpoint->at);
        if (cell < 0 && endpoint->is_optional)
            continue;
        if (cell < 0)
            fail_at(scope, ERROR_NO_WATER, endpoint->place,
                    "This body has no water within %d pixels of the %s at [%g, %g]. Move it onto "
                    "the water; output.show \"mask\" shows where that is.",
                    SNAP_REACH, endpoint->is_source ? "source" : "sink", endpoint->at.x,
                    endpoint->at.y);
        if (!grid->cells[cell].falls) /* which has its own direction */
            vector_push(scope, &endpoints[grid->cells[cell].region], {cell, endpoint->is_source});
    }
    return endpoints;
}

static void add_opening(struct planner *planner, int first, int side) {
    const struct water_grid *grid = planner->grid;
    struct opening opening = {0};
    int along = 1 - side % 2;
    int cell = first;
    do {
        vector_push(planner->scope, &opening.cells, cell);
        cell = grid_neighbour(grid, cell, along);
    } while (grid->cells[cell].passable > 0);
    opening.middle = grid_position(grid, opening.cells.items[opening.cells.count / 2]);
    opening.is_narrow = 2 * (int)opening.cells.count < (along ? grid->map.height : grid->map.width);
    vector_push(planner->scope, &planner->openings, opening);
}

static void find_openings(struct planner *planner) {
    const struct water_grid *grid = planner->grid;
    vector_each (cell, &planner->region->cells)
        for (int side = 0; side < 4; side++)
            if (grid->cells[grid_neighbour(grid, *cell, 3 - side % 2)].passable == 0 &&
                grid_at_edge(grid, *cell, side))
                add_opening(planner, *cell, side);
}

static void add_supply(struct planner *planner, int cell, bool enters, double amount) {
    amount *= planner->grid->cells[cell].passable;
    planner->amounts[enters][planner->grid->cells[cell].index_in_region] += amount;
    planner->totals[enters] += amount;
}

static void supply_opening(struct planner *planner, struct opening *opening, bool enters,
                           double share) {
    vector_each (cell, &opening->cells)
        add_supply(planner, *cell, enters, share);
    opening->is_taken = true;
}

static struct opening *opening_near(const struct planner *planner, struct point at) {
    struct opening *nearest = NULL;
    double reach = (double)OPENING_REACH / planner->grid->lattice.step + 0.5;
    vector_each (opening, &planner->openings) {
        struct point first = grid_position(planner->grid, opening->cells.items[0]);
        struct point last =
            grid_position(planner->grid, opening->cells.items[opening->cells.count - 1]);
        double distance = point_distance(
            at, (struct point){clamp(at.x, first.x, last.x), clamp(at.y, first.y, last.y)});
        if (distance < reach) {
            reach = distance;
            nearest = opening;
        }
    }
    return nearest;
}

/* Spreads a source or sink over about the width of the river, since a point would make a jet. */
static void supply_patch(struct planner *planner, struct endpoint_cell endpoint, double radius) {
    struct water_grid *grid = planner->grid;
    struct scope *scratch = scope_create_child(planner->scope);
    struct cell_list patch = grid_flood(scratch, grid, endpoint.cell, radius);
    double *weights = NEW(scratch, double, patch.count), total = 0;
    for (size_t i = 0; i < patch.count; i++) {
        double out = grid_distance(grid, patch.items[i], endpoint.cell);
        weights[i] = 1 - out * out / (radius * radius);
        total += weights[i] * grid->cells[patch.items[i]].passable;
    }
    for (size_t i = 0; i < patch.count; i++)
        add_supply(planner, patch.items[i], endpoint.is_source,
                   weights[i] / total * planner->region->width);
    scope_destroy(scratch);
}

static void supply_spots(struct planner *planner, const struct endpoint_cells *endpoints) {
    vector_each (endpoint, endpoints) {
        struct opening *opening =
            opening_near(planner, grid_position(planner->grid, endpoint->cell));
        /* An opening serves one endpoint only, since water may enter and leave by one long shore.
         */
        if (opening && !opening->is_taken) {
            supply_opening(planner, opening, endpoint->is_source, 1);
            continue;
        }
        double radius = planner->region->width;
        vector_each (other, endpoints)
            if (other->is_source != endpoint->is_source)
                radius =
                    fmin(radius, grid_distance(planner->grid, endpoint->cell, other->cell) / 2);
        supply_patch(planner, *endpoint, fmax(radius, 2));
    }
}

/* Balances lone sources or sinks: by the unused openings, or else evenly over all cells. */
static void supply_remainder(struct planner *planner, bool enters) {
    vector_each (opening, &planner->openings)
        if (!opening->is_taken)
            supply_opening(planner, opening, enters, 1);
    if (planner->totals[enters] > 0)
        return;
    vector_each (cell, &planner->region->cells)
        add_supply(planner, *cell, enters, 1);
}

/* Water is taken to run down the picture, or else to the right. */
static bool is_upstream(struct point a, struct point b) {
    return a.y + a.x / 2 < b.y + b.x / 2;
}

static struct point farthest_opening(const struct planner *planner, struct point from) {
    struct point farthest = from;
    vector_each (opening, &planner->openings)
        if (point_distance(opening->middle, from) > point_distance(farthest, from))
            farthest = opening->middle;
    return farthest;
}

/* The two openings farthest apart set the direction. Wide ones midway supply nothing. */
static void supply_between_openings(struct planner *planner) {
    struct point a = farthest_opening(planner, planner->openings.items[0].middle);
    struct point b = farthest_opening(planner, a);
    struct point head = is_upstream(a, b) ? a : b, foot = is_upstream(a, b) ? b : a;
    struct point way = {foot.x - head.x, foot.y - head.y};
    double square = fmax(way.x * way.x + way.y * way.y, 1);
    vector_each (opening, &planner->openings) {
        struct point at = opening->middle;
        double lead = 1 - 2 * ((at.x - head.x) * way.x + (at.y - head.y) * way.y) / square;
        supply_opening(planner, opening, lead >= 0,
                       clamp(fabs(lead), opening->is_narrow ? LEAST_TRIBUTARY : 0, 1));
    }
}

static int farthest_cell(const struct planner *planner, int from) {
    struct cell_list cells = grid_flood(planner->scope, planner->grid, from, INFINITY);
    return cells.items[cells.count - 1];
}

static void supply_lengthwise(struct planner *planner) {
    const struct opening *opening = planner->openings.items;
    int a = opening ? opening->cells.items[opening->cells.count / 2]
                    : farthest_cell(planner, planner->region->cells.items[0]);
    int b = farthest_cell(planner, a);
    bool from_a = is_upstream(grid_position(planner->grid, a), grid_position(planner->grid, b));
    struct endpoint_cell ends[] = {{a, from_a}, {b, !from_a}};
    supply_spots(planner, &(struct endpoint_cells){ends, COUNT(ends), COUNT(ends)});
}

static void balance(struct planner *planner) {
    for (int enters = 0; enters < 2; enters++)
        if (planner->totals[enters] == 0)
            supply_remainder(planner, enters);
}

struct supply supply_create(struct scope *scope, struct water_grid *grid,
                            const struct region *region, const struct endpoint_cells *endpoints) {
    size_t count = region->cells.count;
    struct planner planner = {.scope = scope,
                              .grid = grid,
                              .region = region,
                              .amounts = {NEW(scope, double, count), NEW(scope, double, count)}};
    struct supply supply = {.amounts = NEW(scope, double, count)};
    find_openings(&planner);
    /* A river runs on past a fall that is much narrower than itself. */
    const bool falls_lead =
        region->fall_ends.count &&
        (planner.openings.count < 2 || 2 * (double)region->fall_ends.count >= region->width);
    if (endpoints->count || falls_lead)
        supply_spots(&planner, endpoints);
    else if (planner.openings.count > 1)
        supply_between_openings(&planner);
    else if ((double)count > LONG_REGION * region->width * region->width)
        supply_lengthwise(&planner);
    else
        return (struct supply){supply.amounts, true};
    if (!falls_lead)
        balance(&planner);
    vector_each (end, &region->fall_ends)
        add_supply(&planner, end->cell, end->is_foot, 1);
    balance(&planner);
    for (size_t i = 0; i < count; i++)
        supply.amounts[i] =
            planner.amounts[1][i] / planner.totals[1] - planner.amounts[0][i] / planner.totals[0];
    return supply;
}
