#include "render/flow/grid.h"

#include "render/base/parallel.h"
#include "render/water/draw_list.h"

enum {
    MOST_SAMPLES = 1 << 20,
    FINEST_SPACING = 2,  /* map pixels between samples; a cell is 2 by 2 samples */
    WIDEST_BRIDGE = 100, /* map pixels */
};

enum sample {
    DRY,
    BURIED,
    BRIDGED,
    OPEN,
};

/*
 * Ground laid over water may be a bridge or an islet, and nothing tells which. So water passes
 * under it, but with difficulty: it goes round if it can.
 */
static const float passability[] = {[BRIDGED] = 0.06F, [OPEN] = 1};

struct survey {
    struct layout layout;
    struct canvas canvas; /* its `body` ends up holding samples */
    int body;
};

static void survey_band(void *context, int band) {
    const struct survey *survey = context;
    struct rect whole = survey->canvas.rect;
    struct rect area = rect_band(whole, BIN_SIZE, band);
    canvas_clear(&survey->canvas, area, 0);
    canvas_paint(&survey->canvas, area, &survey->layout, NULL);
    uint8_t *samples = survey->canvas.body + rect_index(whole, area.x, area.y);
    for (size_t i = 0; i < rect_area(area); i++)
        if ((samples[i] & BODY_NUMBER) != survey->body)
            samples[i] = DRY;
        else
            samples[i] = is_open_water(samples[i]) ? OPEN : BURIED;
}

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

static struct canvas take_samples(struct scope *scope, const struct stamps *stamps,
                                  const struct projection *projection, struct rect area, int body) {
    struct survey survey = {layout_create(scope, stamps, projection, area),
                            canvas_create(scope, area, true), body};
    parallel_for(divide_up(area.height, BIN_SIZE), survey_band, &survey);
    int widest = (int)(WIDEST_BRIDGE * projection->density);
    for (int y = 0; y < area.height; y++)
        find_bridges(survey.canvas.body + (size_t)y * (size_t)area.width, area.width, 1, widest);
    for (int x = 0; x < area.width; x++)
        find_bridges(survey.canvas.body + x, area.height, (size_t)area.width, widest);
    return survey.canvas;
}

struct cell_list grid_flood(struct scope *scope, struct water_grid *grid, int start,
                            double radius) {
    struct cell_list found = {0};
    struct point centre = grid_position(grid, start);
    grid->cells[start].visit = ++grid->visits;
    vector_push(scope, &found, start);
    for (size_t next = 0; next < found.count; next++)
        for (int side = 0; side < 4; side++) {
            int index = grid_neighbour(grid, found.items[next], side);
            struct grid_cell *cell = &grid->cells[index];
            if (cell->passable == 0 || cell->visit == grid->visits)
                continue;
            cell->visit = grid->visits;
            if (point_distance(grid_position(grid, index), centre) < radius)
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

static struct rect body_bounds(const struct map *map, const struct stamps *stamps, int body) {
    struct projection projection = map_projection(map);
    struct rect bounds = {0}, whole = {0, 0, map->width, map->height};
    vector_each (stamp, stamps)
        if (stamp->body == body)
            bounds = rect_union(bounds, rect_intersect(stamp_bounds(stamp, &projection), whole));
    return bounds;
}

static struct rect cells_of(struct rect samples) {
    return cells_touching(
        (struct rect){0, 0, samples.x + samples.width, samples.y + samples.height}, 2, samples);
}

struct water_grid grid_create(struct scope *scope, const struct map *map,
                              const struct stamps *stamps, int body) {
    struct rect bounds = body_bounds(map, stamps, body);
    int spacing = max_int(FINEST_SPACING, ceil_int(sqrt((double)rect_area(bounds) / MOST_SAMPLES)));
    struct projection projection = map_projection(map);
    projection.density = 1.0 / spacing;
    struct transform shrink = scaling(projection.density, projection.density);
    struct rect area = transform_bounds(shrink, bounds);
    /* Whole samples only: a part of one at the far edge could miss the map, and seem a bank. */
    struct rect all = {0, 0, map->width / spacing, map->height / spacing};
    area = rect_intersect(area, all);
    struct rect nodes = rect_grow(cells_of(area), GRID_MARGIN);
    struct water_grid grid = {
        .lattice = {nodes, 2 * spacing, NEW(scope, struct velocity, rect_area(nodes))},
        .map = cells_of(all),
        .cells = NEW(scope, struct grid_cell, rect_area(nodes)),
    };
    if (rect_is_empty(area))
        return grid;

    struct scope *scratch = scope_create_child(scope);
    struct canvas samples = take_samples(scratch, stamps, &projection, area, body);
    rect_each (x, y, area) {
        uint8_t sample = samples.body[rect_index(area, x, y)];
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
    return grid;
}
