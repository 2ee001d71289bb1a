#include "render/flow/grid.h"

#include "render/water/draw_list.h"

enum {
    MOST_SAMPLES = 1 << 20,
    FINEST_SPACING = 2,  /* map pixels between samples; a cell is 2 by 2 samples */
    WIDEST_BRIDGE = 100, /* map pixels */
    FALL_GAP = 40,       /* map pixels of foam or rock between a fall and its water */
};

enum sample {
    DRY,
    BURIED,
    BRIDGED,
    OPEN,
};

/*
 * Ground laid over water may be a bridge or an islet, and nothing tells which. So water passes
 * under it with a high resistance, and goes round if it can.
 */
static const float passability[] = {[BRIDGED] = 0.06F, [OPEN] = 1};

/* Along one line of samples, marks the short buried stretches with open water at both ends. */
static void find_bridges(uint8_t *line, int count, size_t stride, int widest) {
    int open = -1;
    for (int i = 0; i < count; i++) {
        uint8_t sample = line[(size_t)i * stride];
        if (sample == OPEN && open >= 0 && i - open <= widest + 1)
            while (++open < i)
                line[(size_t)open * stride] = BRIDGED;
        if (sample == OPEN || sample == DRY)
            open = sample == OPEN ? i : -1;
    }
}

/* An `enum sample` for each canvas pixel of `area`. */
static uint8_t *take_samples(struct scope *scope, const struct stamps *stamps,
                             const struct falls *falls, const struct projection *projection,
                             struct rect area, int body) {
    uint8_t *samples = paint_bodies(scope, stamps, projection, area);
    for (size_t i = 0; i < rect_area(area); i++)
        samples[i] = samples[i] == body ? OPEN : samples[i] == (body | BODY_BURIED) ? BURIED : DRY;
    vector_each (fall, falls)
        vector_each (part, &fall->parts) {
            const struct rect falling =
                rect_intersect(rect_scale(*part, projection->density), area);
            rect_each (x, y, falling)
                samples[rect_index(area, x, y)] = DRY;
        }
    int widest = (int)(WIDEST_BRIDGE * projection->density);
    for (int y = 0; y < area.height; y++)
        find_bridges(samples + (size_t)y * (size_t)area.width, area.width, 1, widest);
    for (int x = 0; x < area.width; x++)
        find_bridges(samples + x, area.height, (size_t)area.width, widest);
    return samples;
}

struct cell_list grid_flood(struct scope *scope, struct water_grid *grid, int start,
                            double radius) {
    struct cell_list found = {0};
    grid->cells[start].visit = ++grid->visits;
    vector_push(scope, &found, start);
    for (size_t next = 0; next < found.count; next++)
        for (int side = 0; side < 4; side++) {
            int index = grid_neighbour(grid, found.items[next], side);
            struct grid_cell *cell = &grid->cells[index];
            if (cell->passable == 0 || cell->visit == grid->visits)
                continue;
            cell->visit = grid->visits;
            if (grid_distance(grid, index, start) < radius)
                vector_push(scope, &found, index);
        }
    return found;
}

static void add_region(struct scope *scope, struct water_grid *grid, int start) {
    struct region region = {.cells = grid_flood(scope, grid, start, INFINITY)};
    int banks = 0;
    vector_each (cell, &region.cells) {
        grid->cells[*cell].region = (int)grid->regions.count;
        grid->cells[*cell].index_in_region = (int)(cell - region.cells.items);
        struct point at = grid_position(grid, *cell);
        region.bounds = rect_union(region.bounds, (struct rect){(int)at.x, (int)at.y, 1, 1});
        for (int side = 0; side < 4; side++)
            banks += grid->cells[grid_neighbour(grid, *cell, side)].passable == 0;
    }
    region.width = 2.0 * (double)region.cells.count / banks;
    vector_push(scope, &grid->regions, region);
}

static struct rect cells_of(struct rect samples) {
    return cells_touching(
        (struct rect){0, 0, samples.x + samples.width, samples.y + samples.height}, 2, samples);
}

/* Notes the first wet cell from (x, y) on, downward from a foot or upward from a lip. */
static void add_fall_end(struct scope *scope, struct water_grid *grid, int x, int y, bool is_foot) {
    const struct rect nodes = grid->lattice.nodes;
    for (int i = 0; i <= FALL_GAP / grid->lattice.step + 1; i++, y += is_foot ? 1 : -1) {
        if (!rect_holds(nodes, x, y))
            continue;
        const int cell = (int)rect_index(nodes, x, y);
        if (grid->cells[cell].passable > 0) {
            vector_push(scope, &grid->regions.items[grid->cells[cell].region].fall_ends,
                        {cell, is_foot});
            return;
        }
    }
}

static void add_fall(struct scope *scope, struct water_grid *grid, const struct fall *fall) {
    const double density = 1.0 / grid->lattice.step;
    struct rect all = {0};
    vector_each (part, &fall->parts) {
        const struct rect cells = rect_scale(*part, density);
        const struct rect falling = rect_intersect(cells, grid->lattice.nodes);
        all = rect_union(all, cells);
        rect_each (x, y, falling) {
            const size_t cell = rect_index(grid->lattice.nodes, x, y);
            grid->cells[cell].falls = grid->cells[cell].passable == 0;
        }
    }
    for (int x = all.x; x < all.x + all.width; x++) {
        add_fall_end(scope, grid, x, all.y, false);
        add_fall_end(scope, grid, x, all.y + all.height - 1, true);
    }
}

struct water_grid grid_create(struct scope *scope, const struct map *map,
                              const struct stamps *stamps, const struct falls *falls, int body) {
    struct rect bounds = body_bounds(map, stamps, body);
    int spacing = max_int(FINEST_SPACING, ceil_int(sqrt((double)rect_area(bounds) / MOST_SAMPLES)));
    struct projection projection = {1.0 / spacing, false, map->width, map->height};
    /* Whole samples only: a part of one at the far edge could miss the map, and seem a bank. */
    struct rect all = {0, 0, map->width / spacing, map->height / spacing};
    struct rect area = rect_intersect(rect_scale(bounds, projection.density), all);
    struct rect nodes = rect_grow(cells_of(area), GRID_MARGIN);
    struct water_grid grid = {
        .lattice = {nodes, 2 * spacing, NEW(scope, struct velocity, rect_area(nodes))},
        .map = cells_of(all),
        .cells = NEW(scope, struct grid_cell, rect_area(nodes)),
    };
    if (rect_is_empty(area))
        return grid;

    struct scope *scratch = scope_create_child(scope);
    const uint8_t *samples = take_samples(scratch, stamps, falls, &projection, area, body);
    rect_each (x, y, area) {
        uint8_t sample = samples[rect_index(area, x, y)];
        if (sample < BRIDGED)
            continue;
        struct grid_cell *cell = &grid.cells[rect_index(nodes, x / 2, y / 2)];
        cell->wet += 0.25F;
        cell->passable += 0.25F * passability[sample];
    }
    scope_destroy(scratch);
    for (size_t i = 0; i < rect_area(nodes); i++)
        if (grid.cells[i].passable > 0 && !grid.cells[i].visit)
            add_region(scope, &grid, (int)i);
    vector_each (fall, falls)
        add_fall(scope, &grid, fall);
    return grid;
}
