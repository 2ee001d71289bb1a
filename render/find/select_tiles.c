/* Water in the tiles that a selector names, found to the pixel by its look. */
#include "render/find/inventory.h"
#include "render/find/select.h"

#include <string.h>

/* The side of the cells by which tiles are found to touch. */
enum {
    NEARNESS = 4
};

enum match {
    MATCH_NONE,
    MATCH_BANK,
    MATCH_WATER
};

/* Which items are named, and which cells of the map those cover. */
struct picking {
    struct scope *scope;
    const struct map *map;
    uint8_t **matches; /* by layer and item */
    struct rect grid;
    uint8_t *cells;
};

static struct picking picking_create(struct scope *scope, const struct map *map) {
    struct rect grid = {0, 0, divide_up(map->width, NEARNESS), divide_up(map->height, NEARNESS)};
    struct picking picking = {scope, map, NEW(scope, uint8_t *, map->layers.count), grid,
                              NEW(scope, uint8_t, rect_area(grid))};
    for (size_t i = 0; i < map->layers.count; i++)
        picking.matches[i] = NEW(scope, uint8_t, map->layers.items[i].items.count);
    return picking;
}

/* Loops over all the items of a map, by the indices `layer` and `index`. */
#define map_each(map, layer, index)                                                                \
    for (size_t layer = 0; layer < (map)->layers.count; layer++)                                   \
        for (size_t index = 0; index < (map)->layers.items[layer].items.count; index++)

static const struct item *item_of(const struct map *map, size_t layer, size_t index) {
    return &map->layers.items[layer].items.items[index];
}

static struct rect item_bounds(const struct item *item) {
    return transform_bounds(item->to_map,
                            (struct rect){0, 0, item->tile->width, item->tile->height});
}

static struct rect cells_of(const struct picking *picking, struct rect area) {
    return cells_touching(map_rect(picking->map), NEARNESS, area);
}

static void cover(const struct picking *picking, struct rect area) {
    struct rect cells = cells_of(picking, area);
    for (int y = cells.y; y < cells.y + cells.height; y++)
        memset(picking->cells + rect_index(picking->grid, cells.x, y), 1, (size_t)cells.width);
}

static bool touches_cover(const struct picking *picking, struct rect area) {
    struct rect cells = cells_of(picking, area);
    rect_each (x, y, cells)
        if (picking->cells[rect_index(picking->grid, x, y)])
            return true;
    return false;
}

static bool names_layer(const struct selector *selector, const struct layer *layer) {
    if (selector->kind == SELECT_TILES ||
        (selector->kind == SELECT_OBJECTS && layer->kind != LAYER_OBJECTS))
        return false;
    return (selector->kind != SELECT_MARK && selector_names(selector, layer->name)) ||
           selector_finds(selector, &layer->marks);
}

static enum match match_tile(const struct selector *selector, const struct tile *tile) {
    for (size_t i = 0; i < selector->count; i++)
        if (selector->numbers[i] == tile->id)
            return MATCH_WATER;
    const struct mark *mark = selector->name && selector->kind != SELECT_LAYER
                                  ? selector_finds(selector, &tile->marks)
                                  : NULL;
    if (!mark)
        return MATCH_NONE;
    return mark->partial ? MATCH_BANK : MATCH_WATER;
}

/* A hidden layer counts only when it is named itself. */
static void match_layer(const struct selector *selector, const struct layer *layer,
                        uint8_t *matches, struct table *verdicts) {
    static enum match answers[] = {MATCH_NONE, MATCH_BANK, MATCH_WATER};
    bool whole = names_layer(selector, layer);
    if (!whole &&
        (layer->hidden || (selector->kind == SELECT_OBJECTS && layer->kind != LAYER_OBJECTS)))
        return;
    for (size_t i = 0; i < layer->items.count; i++) {
        const struct tile *tile = layer->items.items[i].tile;
        enum match *verdict = whole ? &answers[MATCH_WATER] : table_get(verdicts, (uintptr_t)tile);
        if (!verdict) {
            verdict = &answers[match_tile(selector, tile)];
            table_set(verdicts, (uintptr_t)tile, verdict);
        }
        matches[i] = (uint8_t)*verdict;
    }
}

/* Learns the look from the items that match, and adds their water. */
static struct masks add_matching_water(struct selection *selection, const struct picking *picking) {
    const struct map *map = picking->map;
    struct tile_counts counts = {.indices = {.scope = picking->scope}};
    map_each (map, layer, i)
        if (picking->matches[layer][i] != MATCH_NONE)
            tile_counts_add(&counts, item_of(map, layer, i)->tile)->bank =
                picking->matches[layer][i] == MATCH_BANK;
    struct masks masks = masks_create(
        picking->scope, look_learn(picking->scope, counts.samples.items, counts.samples.count));
    selection->primary = masks.look.primary;
    map_each (map, layer, i)
        if (picking->matches[layer][i] != MATCH_NONE)
            add_item_water(selection, &masks, layer, i, TRUST_MARKED);
    return masks;
}

static bool has_terrain(const struct tile *tile) {
    vector_each (mark, &tile->marks)
        if (mark->kind == MARK_TERRAIN)
            return true;
    return false;
}

static bool is_seldom_elsewhere(const struct sample *here, const struct sample *everywhere) {
    return here->uses * 4 >= everywhere->uses * 3;
}

/*
 * A sky may have the colour of its lake. Unlike a bank it shows nothing else, and much of it lies
 * away from the water. Drops such tiles from the stamps from `first` on.
 */
static void drop_backdrops(struct selection *selection, const struct picking *picking,
                           size_t first) {
    const struct map *map = picking->map;
    struct water_stamps *stamps = &selection->water_stamps;
    struct tile_counts near = {.indices = {.scope = picking->scope}}, all = near;
    for (size_t i = first; i < stamps->count; i++)
        tile_counts_add(&near, stamps->items[i].stamp.item.tile);
    /* A tile that is all water is its own mask, so no bank is counted here. */
    map_each (map, layer, i)
        if (first < stamps->count && tile_counts_find(&near, item_of(map, layer, i)->tile))
            tile_counts_add(&all, item_of(map, layer, i)->tile);
    size_t kept = first;
    for (size_t i = first; i < stamps->count; i++) {
        const struct tile *tile = stamps->items[i].stamp.item.tile;
        const struct sample *everywhere = tile_counts_find(&all, tile);
        if (!everywhere || is_seldom_elsewhere(tile_counts_find(&near, tile), everywhere))
            stamps->items[kept++] = stamps->items[i];
    }
    stamps->count = kept;
}

/* Banks are often left unmarked, so the tiles beside the water are searched for its colours. */
static void add_neighbouring_water(struct selection *selection, const struct picking *picking,
                                   struct masks *masks) {
    const struct selector *selector = selection->selector;
    const struct map *map = picking->map;
    bool by_terrain = selector->kind == SELECT_MARK && selector->mark == MARK_TERRAIN;
    size_t first = selection->water_stamps.count;
    bool *watery = NEW(picking->scope, bool, map->layers.count);
    map_each (map, layer, i)
        if (picking->matches[layer][i] == MATCH_WATER) {
            cover(picking, rect_grow(item_bounds(item_of(map, layer, i)), 1));
            watery[layer] = true;
        }
    map_each (map, layer, i) {
        const struct layer *holder = &map->layers.items[layer];
        const struct item *item = item_of(map, layer, i);
        if (picking->matches[layer][i] == MATCH_NONE && holder->kind == LAYER_TILES &&
            !holder->hidden && !(by_terrain && has_terrain(item->tile)) &&
            touches_cover(picking, item_bounds(item)))
            add_item_water(selection, masks, layer, i,
                           watery[layer] ? TRUST_SAME_LAYER : TRUST_OTHER_LAYER);
    }
    drop_backdrops(selection, picking, first);
}

bool select_tiles(struct selection *selection) {
    const struct map *map = selection->map;
    size_t before = selection->water_stamps.count;
    struct picking picking = picking_create(scope_create_child(selection->scope), map);
    struct table verdicts = {.scope = picking.scope};
    for (size_t i = 0; i < map->layers.count; i++)
        match_layer(selection->selector, &map->layers.items[i], picking.matches[i], &verdicts);
    struct masks masks = add_matching_water(selection, &picking);
    if (selection->water_stamps.count > before && selection->selector->kind != SELECT_LAYER)
        add_neighbouring_water(selection, &picking, &masks);
    scope_destroy(picking.scope);
    return selection->water_stamps.count > before;
}

static bool is_in_cover(const struct picking *picking, const struct item *item) {
    struct rect bounds = item_bounds(item);
    return touches_cover(
        picking, (struct rect){bounds.x + bounds.width / 2, bounds.y + bounds.height / 2, 1, 1});
}

/* Of all the art in an IntGrid value's cells, its own is that which is seldom drawn elsewhere. */
bool select_cells(struct selection *selection) {
    const struct map *map = selection->map;
    size_t before = selection->water_stamps.count;
    struct picking picking = picking_create(scope_create_child(selection->scope), map);
    vector_each (layer, &map->layers)
        vector_each (shape, &layer->shapes)
            if (selector_finds(selection->selector, &shape->marks))
                cover(&picking, outline_bounds(shape->corners, (size_t)shape->corner_count));
    struct tile_counts all = {.indices = {.scope = picking.scope}}, inside = all;
    map_each (map, layer, i) {
        const struct item *item = item_of(map, layer, i);
        const struct layer *holder = &map->layers.items[layer];
        if (holder->hidden || holder->kind != LAYER_TILES)
            continue;
        tile_counts_add(&all, item->tile);
        if (is_in_cover(&picking, item)) {
            tile_counts_add(&inside, item->tile);
            picking.matches[layer][i] = MATCH_WATER;
        }
    }
    map_each (map, layer, i) {
        const struct tile *tile = item_of(map, layer, i)->tile;
        if (picking.matches[layer][i] &&
            !is_seldom_elsewhere(tile_counts_find(&inside, tile), tile_counts_find(&all, tile)))
            picking.matches[layer][i] = MATCH_NONE;
    }
    add_matching_water(selection, &picking);
    scope_destroy(picking.scope);
    return selection->water_stamps.count > before;
}
