/*
 * A bridge is a short run of cells with the same water at both ends. Each is a deck already, shows
 * planks or is called a bridge, or else is paving that was laid over that water.
 */
#include "render/find/bridges.h"

#include "render/base/table.h"
#include "render/find/parts.h"
#include "render/find/shades.h"

enum {
    WIDEST = 4,          /* cells */
    LEAST_VARIANCE = 80, /* of brightness, in art that is not plain */
};

enum surface {
    OTHER,
    PAVING,
    PLANKS
};

struct cell {
    const struct stamp *art;  /* the topmost */
    const struct stamp *bed;  /* the topmost that was turned into water */
    const struct cell *water; /* if it is a bridge: the open water beside it */
};

struct search {
    struct rect grid;
    struct cell *cells;
    const uint8_t *bodies;
    struct table surfaces; /* by tile */
    bool any;
};

/* The variance of the mean brightness of blocks of that size. */
static double variance(const struct cel *cel, int width, int height) {
    const struct rect blocks = {0, 0, cel->source.width / width, cel->source.height / height};
    double sum = 0, squares = 0, count = (double)rect_area(blocks);
    rect_each (column, row, blocks) {
        double mean = 0;
        rect_each (x, y, ((struct rect){column * width, row * height, width, height}))
            mean += brightness(cel_pixel(cel, x, y)) / (double)(width * height);
        sum += mean;
        squares += mean * mean;
    }
    return squares / count - sum * sum / (count * count);
}

static enum surface judge(const struct tile *tile) {
    vector_each (mark, &tile->marks)
        if (mark->kind == MARK_CLASS && name_says_deck(mark->name))
            return PLANKS;
    const struct cel *cel = tile->cels;
    const struct main_color main = main_color_of(tile);
    if (main.cover < 1 || looks_like_grass(main.color) || looks_like_water(main.color))
        return OTHER;
    const double all = variance(cel, 1, 1);
    if (all < LEAST_VARIANCE)
        return OTHER;
    /* Planks repeat, so both halves of the tile are alike, as those of a beach are not. */
    const int width = cel->source.width, height = cel->source.height;
    const double stripes =
        fmax(variance(cel, 1, height) - 2 * variance(cel, divide_up(width, 2), height),
             variance(cel, width, 1) - 2 * variance(cel, width, divide_up(height, 2)));
    return looks_like_earth(main.color) && stripes > 0.5 * all ? PLANKS : PAVING;
}

static bool may_be_bridge(struct search *search, size_t index, uint8_t body) {
    static enum surface answers[] = {OTHER, PAVING, PLANKS};
    const struct stamp *art = search->cells[index].art;
    if (!art || art->role == ROLE_DECK)
        return art;
    if (art == search->cells[index].bed) /* a bank, whose bands would pass for planks */
        return false;
    const struct tile *tile = art->item.tile;
    enum surface *surface = table_get(&search->surfaces, (uintptr_t)tile);
    if (!surface)
        table_set(&search->surfaces, (uintptr_t)tile, surface = &answers[judge(tile)]);
    return *surface == PLANKS ||
           (*surface == PAVING && search->bodies[index] == (body | BODY_BURIED));
}

/* Along one row or column of cells. */
static void find_runs(struct search *search, size_t first, size_t stride, int count) {
    for (int i = 0, open = -1; i < count; i++) {
        const size_t end = first + (size_t)i * stride, start = first + (size_t)open * stride;
        const uint8_t body = search->bodies[end];
        if (!is_open_water(body))
            continue;
        bool spans = open >= 0 && i - open <= WIDEST + 1 && search->bodies[start] == body;
        for (size_t at = start + stride; spans && at < end; at += stride)
            spans = may_be_bridge(search, at, body);
        for (size_t at = start + stride; spans && at < end; at += stride)
            search->cells[at].water = &search->cells[end];
        search->any |= spans && i - open > 1;
        open = i;
    }
}

/* NULL unless the stamp is a tile of the grid. */
static struct cell *cell_of(const struct search *search, const struct map *map,
                            const struct stamp *stamp) {
    const struct projection projection = map_projection(map);
    const struct rect bounds = stamp_bounds(stamp, &projection);
    const int size = map->tile_width, column = bounds.x / size, row = bounds.y / size;
    bool fits = bounds.x == column * size && bounds.y == row * size && bounds.width == size &&
                bounds.height == size && rect_holds(search->grid, column, row);
    return fits ? &search->cells[rect_index(search->grid, column, row)] : NULL;
}

/* Water for a bridge's own outline, in the colour of the open water beside it. */
static struct stamp water_under(const struct search *search, const struct cell *bridge) {
    const struct stamp *beside = bridge->water->bed;
    struct stamp water = {.item = bridge->art->item,
                          .body = search->bodies[bridge->water - search->cells],
                          .layer = bridge->art->layer};
    water.item.tint = beside ? with_alpha(main_color_of(beside->item.tile).color, 255) : 0;
    return water;
}

/* Rails and ends are cut out, and lie beside a bridge on its layer, in its colour. */
static bool is_rail(const struct search *search, const struct cell *cell) {
    const int index = (int)(cell - search->cells), width = search->grid.width;
    const struct rect around = rect_intersect(
        rect_grow((struct rect){index % width, index / width, 1, 1}, 1), search->grid);
    rect_each (x, y, around) {
        const struct cell *bridge = &search->cells[rect_index(search->grid, x, y)];
        if (!bridge->water || bridge->art->layer != cell->art->layer)
            continue;
        const struct main_color own = main_color_of(cell->art->item.tile);
        return own.cover < 1 && is_tone_of(main_color_of(bridge->art->item.tile).color, own.color);
    }
    return false;
}

void bridges_find(struct scope *scope, const struct map *map, struct stamps *stamps) {
    const int size = map->tile_width;
    if (size < 4 || size != map->tile_height || map->width < size || map->height < size)
        return;
    struct scope *scratch = scope_create_child(scope);
    const struct rect grid = {0, 0, map->width / size, map->height / size};
    const struct projection coarse = {1.0 / size, false, map->width, map->height};
    struct search search = {grid,
                            NEW(scratch, struct cell, rect_area(grid)),
                            paint_bodies(scratch, stamps, &coarse, grid),
                            {.scope = scratch}};
    vector_each (stamp, stamps) {
        struct cell *cell =
            !stamp->body && stamp->role != ROLE_FLAT ? cell_of(&search, map, stamp) : NULL;
        if (cell)
            cell->art = stamp;
        if (cell && stamp + 1 < stamps->items + stamps->count && stamp[1].body)
            cell->bed = stamp;
    }
    for (int y = 0; y < grid.height; y++)
        find_runs(&search, rect_index(grid, 0, y), 1, grid.width);
    for (int x = 0; x < grid.width; x++)
        find_runs(&search, (size_t)x, (size_t)grid.width, grid.height);
    struct stamps all = {0};
    for (const struct stamp *stamp = stamps->items;
         search.any && stamp < stamps->items + stamps->count; stamp++) {
        const struct cell *cell = cell_of(&search, map, stamp);
        const bool on_top = cell && cell->art == stamp;
        if (on_top && cell->water)
            vector_push(scope, &all, water_under(&search, cell));
        vector_push(scope, &all, *stamp);
        if (on_top && (cell->water || is_rail(&search, cell)))
            all.items[all.count - 1].role = ROLE_DECK;
    }
    if (search.any)
        *stamps = all;
    scope_destroy(scratch);
}
