/*
 * The map is cut into small cells. A cell may be falling if its art is named or streaked like a
 * fall, or, in a side view, if its water is a narrow column. Such cells join into regions, and one
 * table weighs each region.
 */
#include "render/find/falls.h"

#include "render/find/fall_art.h"
#include "render/water/flood.h"

enum {
    CELLS_PER_TILE = 4,
    USUAL_TILE = 16,            /* for a plain image */
    REACH = CELLS_PER_TILE + 1, /* foam or a lip of rock may lie between a fall and its water */
    MOST_CELLS = 1 << 21,
    WIDEST_COLUMN = 2 * CELLS_PER_TILE + 1
};

/* The first few are also the bits of a cell, and are measured as the share of cells with them. */
enum sign {
    NAMED,
    STREAKED,
    ANIMATED,
    COLUMN,
    TALL,
    SMALL,
    FED,
    LANDS,
    FLANKED,
    SIGN_COUNT
};

static const double start = -5;
static const double weights[SIGN_COUNT] = {
    [NAMED] = 6.25,                    /* by its tiles or its layer */
    [STREAKED] = 2.75,                 /* from top to bottom, in the colours of water */
    [ANIMATED] = 1.5,  [COLUMN] = 2.5, /* narrow water in a side view */
    [TALL] = 1.25,                     /* for its width */
    [SMALL] = -1,                      /* no more than a tile, as a blue plant is */
    [FED] = 0.75,                      /* by water just above it */
    [LANDS] = 1.5,                     /* in water just below it */
    [FLANKED] = -3,                    /* by open water, as a bank is */
};

struct grid {
    struct projection projection;
    struct rect rect;
    uint8_t *signs;
    struct rect searched; /* the part of `rect` that `bodies` holds */
    uint8_t *bodies;
    uint32_t *falls; /* which one each cell of `searched` is part of, from 1 */
    struct table known;
};

static struct rect cells_under(const struct grid *grid, const struct item *item) {
    return rect_intersect(stamp_bounds(&(struct stamp){*item}, &grid->projection), grid->rect);
}

/* Returns the bounds of the art that may be falling. */
static struct rect mark_art(struct grid *grid, const struct map *map) {
    struct rect bounds = {0};
    vector_each (layer, &map->layers) {
        bool called = layer_is_called_fall(layer);
        for (size_t i = 0; !layer->hidden && i < layer->items.count; i++) {
            const struct item *item = &layer->items.items[i];
            struct fall_art art = fall_art_of(&grid->known, item);
            if (!art.watery || !(called || art.named || art.streaked))
                continue;
            const struct rect area = cells_under(grid, item);
            rect_each (x, y, area)
                grid->signs[rect_index(grid->rect, x, y)] |= (called || art.named) << NAMED |
                                                             art.streaked << STREAKED |
                                                             art.animated << ANIMATED;
            bounds = rect_union(bounds, area);
        }
    }
    return bounds;
}

static int body_at(const struct grid *grid, int x, int y) {
    uint8_t body =
        rect_holds(grid->searched, x, y) ? grid->bodies[rect_index(grid->searched, x, y)] : 0;
    return is_open_water(body) ? body : 0;
}

static void mark_columns(struct grid *grid) {
    for (int y = 0; y < grid->rect.height; y++)
        for (int x = 0, end = 0; x < grid->rect.width; x = ++end) {
            while (body_at(grid, end, y))
                end++;
            for (int at = x; end - x <= WIDEST_COLUMN && at < end; at++)
                grid->signs[rect_index(grid->rect, at, y)] |= 1 << COLUMN;
        }
}

/* The first body within an area, or 0. */
static int body_within(const struct grid *grid, struct rect area) {
    rect_each (x, y, area)
        if (body_at(grid, x, y))
            return body_at(grid, x, y);
    return 0;
}

static int body_beyond(const struct grid *grid, struct rect bounds, bool below) {
    int y = below ? bounds.y + bounds.height : bounds.y - REACH;
    return body_within(grid, (struct rect){bounds.x, y, bounds.width, REACH});
}

static bool is_flanked(const struct grid *grid, const struct flood_run *run) {
    return body_at(grid, run->x - 1, run->y) || body_at(grid, run->x + run->length, run->y);
}

static double weigh(const struct grid *grid, const struct flood *region) {
    const struct rect bounds = region->bounds;
    double signs[SIGN_COUNT] = {
        [TALL] =
            clamp((double)bounds.height * bounds.height / (double)region->area / 2 - 0.5, 0, 1),
        [SMALL] = max_int(bounds.width, bounds.height) <= CELLS_PER_TILE,
        [FED] = body_beyond(grid, bounds, false) > 0,
        [LANDS] = body_beyond(grid, bounds, true) > 0,
    };
    vector_each (run, &region->runs) {
        signs[FLANKED] += is_flanked(grid, run) / (double)region->runs.count;
        for (int x = run->x; x < run->x + run->length; x++)
            for (int sign = 0; sign <= COLUMN; sign++)
                signs[sign] += (grid->signs[rect_index(grid->rect, x, run->y)] >> sign & 1) /
                               (double)region->area;
    }
    double sum = start;
    for (int sign = 0; sign < SIGN_COUNT; sign++)
        sum += weights[sign] * signs[sign];
    return sum;
}

static int owner_of(const struct grid *grid, const struct flood *region) {
    int body = body_at(grid, region->runs.items->x, region->runs.items->y);
    body = body ? body : body_beyond(grid, region->bounds, false);
    return max_int(body ? body : body_beyond(grid, region->bounds, true), 1);
}

static struct rect pixels_of(const struct grid *grid, struct rect cells) {
    const struct rect map = {0, 0, grid->projection.map_width, grid->projection.map_height};
    return rect_intersect(rect_scale(cells, 1 / grid->projection.density), map);
}

static void add_fall(struct scope *scope, const struct grid *grid, const struct flood *region,
                     enum view view, struct falls *falls) {
    struct fall fall = {pixels_of(grid, region->bounds), owner_of(grid, region)};
    size_t animated = 0;
    vector_each (run, &region->runs) {
        for (int x = run->x; x < run->x + run->length; x++) {
            grid->falls[rect_index(grid->searched, x, run->y)] = (uint32_t)falls->count + 1;
            animated += grid->signs[rect_index(grid->rect, x, run->y)] >> ANIMATED & 1;
        }
        /* Cells are coarse, so a column's water may reach into the next one. */
        const int more = grid->signs[rect_index(grid->rect, run->x, run->y)] >> COLUMN & 1;
        if (view != VIEW_SIDE || !is_flanked(grid, run)) /* or else it is behind a pool */
            vector_push(
                scope, &fall.parts,
                pixels_of(grid, (struct rect){run->x - more, run->y, run->length + 2 * more, 1}));
    }
    fall.animated = 2 * animated > region->area;
    vector_push(scope, falls, fall);
}

static struct falls judge_regions(struct scope *scope, struct scope *scratch,
                                  const struct grid *grid, enum view view) {
    struct falls falls = {0};
    struct flood region = {scratch, scope_reserve(scratch, rect_area(grid->rect), 1),
                           grid->rect.width, grid->rect.height};
    /* What is only streaked does not join a named fall: it may be a banner in front of it. */
    for (size_t i = 0; i < rect_area(grid->rect); i++)
        region.cells[i] = grid->signs[i] & 1 << NAMED ? 2 : grid->signs[i] != 0;
    rect_each (x, y, grid->searched) {
        if (!*flood_cell(&region, x, y))
            continue;
        flood_fill(&region, x, y, 0);
        if (region.bounds.height >= CELLS_PER_TILE && weigh(grid, &region) > 0)
            add_fall(scope, grid, &region, view, &falls);
    }
    return falls;
}

static struct fall *fall_at(const struct grid *grid, const struct falls *falls, int x, int y) {
    uint32_t number =
        rect_holds(grid->searched, x, y) ? grid->falls[rect_index(grid->searched, x, y)] : 0;
    return number ? &falls->items[number - 1] : NULL;
}

/* The fall that a tile is part of. One at its lip or foot seldom has streaks, and joins it here. */
static struct fall *claim(struct scope *scope, struct grid *grid, const struct falls *falls,
                          const struct item *item, bool called) {
    const struct rect cells = cells_under(grid, item);
    const int x = cells.x + cells.width / 2, middle = cells.y + cells.height / 2;
    const int y = fall_at(grid, falls, x, middle)        ? middle
                  : fall_at(grid, falls, x, cells.y - 1) ? cells.y - 1
                                                         : cells.y + cells.height;
    struct fall *fall = fall_at(grid, falls, x, y);
    if (!fall)
        return NULL;
    const struct fall_art art = fall_art_of(&grid->known, item);
    const bool needs_name = grid->signs[rect_index(grid->rect, x, y)] & 1 << NAMED;
    if (!art.watery || (needs_name && !called && !art.named))
        return NULL;
    if (y == middle)
        return fall;
    if (max_int(cells.width, cells.height) > REACH || body_within(grid, cells))
        return NULL;
    vector_push(scope, &fall->parts, pixels_of(grid, cells));
    fall->bounds = rect_union(fall->bounds, pixels_of(grid, cells));
    return fall;
}

static void stamp_art(struct scope *scope, struct grid *grid, const struct map *map,
                      struct found_falls *found) {
    vector_each (layer, &map->layers) {
        const bool called = layer_is_called_fall(layer);
        for (size_t i = 0; !layer->hidden && i < layer->items.count; i++) {
            const struct item *item = &layer->items.items[i];
            const struct fall *fall = claim(scope, grid, &found->falls, item, called);
            /* A backdrop may be blue too, but is larger than the fall. */
            if (fall &&
                rect_area(pixels_of(grid, cells_under(grid, item))) <= 2 * rect_area(fall->bounds))
                vector_push(scope, &found->art,
                            {(size_t)(layer - map->layers.items),
                             i + 1,
                             {fall_art_mask(scope, &grid->known, item), (uint8_t)fall->body}});
        }
    }
}

struct found_falls falls_find(struct scope *scope, const struct map *map,
                              const struct stamps *stamps, enum view view) {
    const int cell =
        max_int(divide_up(map->tile_width ? map->tile_width : USUAL_TILE, CELLS_PER_TILE),
                ceil_int(sqrt((double)rect_area(map_rect(map)) / MOST_CELLS)));
    struct scope *scratch = scope_create_child(scope);
    struct grid grid = {{1.0 / cell, false, map->width, map->height},
                        {0, 0, divide_up(map->width, cell), divide_up(map->height, cell)}};
    grid.signs = NEW(scratch, uint8_t, rect_area(grid.rect));
    grid.known = (struct table){scratch};
    struct found_falls found = {0};
    const struct rect art = mark_art(&grid, map);
    if (!rect_is_empty(art) || view == VIEW_SIDE) {
        grid.searched =
            view == VIEW_SIDE ? grid.rect : rect_intersect(rect_grow(art, REACH), grid.rect);
        grid.bodies = paint_bodies(scratch, stamps, &grid.projection, grid.searched);
        if (view == VIEW_SIDE)
            mark_columns(&grid);
        grid.falls = NEW(scratch, uint32_t, rect_area(grid.searched));
        found.falls = judge_regions(scope, scratch, &grid, view);
    }
    if (found.falls.count)
        stamp_art(scope, &grid, map, &found);
    scope_destroy(scratch);
    return found;
}
