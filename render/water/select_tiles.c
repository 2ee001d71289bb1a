/* Water that the map's own art shows, found to the pixel by its look. */
#include "render/paint/blend.h"
#include "render/water/flood.h"
#include "render/water/look.h"
#include "render/water/select.h"
#include "render/water/shades.h"

#include <strings.h>

enum {
    NEARNESS = 8
}; /* the side of the cells by which tiles are found to touch */

/* Works out each tile's mask once. */
struct masks {
    struct look look;
    struct table marked, unmarked;
};

static struct masks masks_create(struct scope *scope, struct look look) {
    return (struct masks){look, {.scope = scope}, {.scope = scope}};
}

static void wet_item(const struct selection *selection, struct masks *masks, size_t layer,
                     size_t index, bool marked) {
    struct item item = selection->map->layers.items[layer].items.items[index];
    struct table *table = marked ? &masks->marked : &masks->unmarked;
    const struct tile **mask = table_get(table, (uintptr_t)item.tile);
    if (!mask) {
        mask = NEW(table->scope, const struct tile *, 1);
        *mask = look_mask(selection->scope, &masks->look, item.tile, marked);
        table_set(table, (uintptr_t)item.tile, mask);
    }
    if (*mask)
        vector_push(selection->scope, selection->wettings,
                    {layer, index, {.item = {*mask, item.to_map, 0}, .body = selection->body}});
}

static const struct mark *find_mark(const struct marks *marks, enum mark_kind kind,
                                    const char *name) {
    vector_each (mark, marks)
        if (mark->kind == kind && strcasecmp(mark->name, name) == 0)
            return mark;
    return NULL;
}

enum match {
    MATCH_NONE,
    MATCH_BANK,
    MATCH_WATER
};

static enum match match_of(const struct selector *selector, const struct layer *layer,
                           const struct tile *tile) {
    if (selector->kind == SELECT_LAYER)
        return strcasecmp(layer->name, selector->name) == 0 ? MATCH_WATER : MATCH_NONE;
    const struct mark *mark = find_mark(&tile->marks, selector->mark, selector->name);
    if (!mark || layer->hidden)
        return MATCH_NONE;
    return mark->partial ? MATCH_BANK : MATCH_WATER;
}

static struct look learn(struct scope *scope, const struct selection *selection) {
    struct table indices = {.scope = scope};
    VECTOR(struct sample) samples = {0};
    vector_each (layer, &selection->map->layers)
        vector_each (item, &layer->items) {
            enum match match = match_of(selection->selector, layer, item->tile);
            if (match == MATCH_NONE)
                continue;
            size_t *index = table_get(&indices, (uintptr_t)item->tile);
            if (!index) {
                index = scope_copy(scope, &samples.count, sizeof *index);
                table_set(&indices, (uintptr_t)item->tile, index);
                vector_push(scope, &samples, {item->tile, 0, match == MATCH_BANK});
            }
            samples.items[*index].uses++;
        }
    return look_learn(scope, samples.items, samples.count);
}

static struct rect cells_near(const struct map *map, const struct item *item, int margin) {
    struct rect bounds =
        transform_bounds(item->to_map, (struct rect){0, 0, item->tile->width, item->tile->height});
    return cells_touching((struct rect){0, 0, map->width, map->height}, NEARNESS,
                          rect_grow(bounds, margin));
}

static bool any_set(const uint8_t *cells, struct rect grid, struct rect area) {
    rect_each (x, y, area)
        if (cells[rect_index(grid, x, y)])
            return true;
    return false;
}

/* The marked tiles of one layer, then the unmarked ones beside them, which may be their banks. */
static void wet_layer(const struct selection *selection, struct masks *masks, size_t index) {
    const struct map *map = selection->map;
    const struct layer *layer = &map->layers.items[index];
    struct rect grid = {0, 0, divide_up(map->width, NEARNESS), divide_up(map->height, NEARNESS)};
    struct scope *scratch = scope_create_child(selection->scope);
    uint8_t *near = NULL;
    for (size_t i = 0; i < layer->items.count; i++) {
        enum match match = match_of(selection->selector, layer, layer->items.items[i].tile);
        if (match != MATCH_NONE)
            wet_item(selection, masks, index, i, true);
        if (match != MATCH_WATER)
            continue;
        near = near ? near : NEW(scratch, uint8_t, rect_area(grid));
        struct rect cells = cells_near(map, &layer->items.items[i], 1);
        rect_each (x, y, cells)
            near[rect_index(grid, x, y)] = 1;
    }
    for (size_t i = 0; near && i < layer->items.count; i++) {
        const struct item *item = &layer->items.items[i];
        if (match_of(selection->selector, layer, item->tile) == MATCH_NONE &&
            any_set(near, grid, cells_near(map, item, 0)))
            wet_item(selection, masks, index, i, false);
    }
    scope_destroy(scratch);
}

bool select_tiles(struct selection *selection) {
    size_t before = selection->wettings->count;
    struct scope *scratch = scope_create_child(selection->scope);
    struct masks masks = masks_create(scratch, learn(scratch, selection));
    for (size_t layer = 0; layer < selection->map->layers.count; layer++)
        wet_layer(selection, &masks, layer);
    scope_destroy(scratch);
    return selection->wettings->count > before;
}

/* The topmost tile that is drawn at a point, and its own colour there. Faint shadows don't count.
 */
static const struct tile *tile_at(const struct map *map, int x, int y, pixel *color) {
    struct lens lens = map_lens(map);
    const struct tile *top = NULL;
    vector_each (layer, &map->layers)
        vector_each (item, &layer->items) {
            struct reader reader =
                reader_create(&(struct stamp){.item = *item}, item->tile->cels, &lens);
            pixel scratch = 0;
            if (layer->hidden || !rect_holds(reader.bounds, x, y))
                continue;
            pixel own = *reader_row(&reader, x, y, 1, &scratch);
            bool solid = scale_byte(alpha_of(own), alpha_of(item->tint)) >= 128;
            if (solid || (alpha_of(own) >= LEAST_ALPHA && looks_like_water(own))) {
                top = item->tile;
                *color = with_alpha(own, 255);
            }
        }
    return top;
}

/* All the water of one look, of which only the ponds that have been pointed at count. */
struct ponds {
    struct look look;
    uint8_t body;
    struct flood unreached;
    uint8_t *reach;
};

static struct ponds *chart_ponds(struct selection *selection, const struct tile *tile,
                                 pixel color) {
    struct scope *scope = selection->scope;
    const struct map *map = selection->map;
    selection_spend(selection, (double)map->width * map->height);
    struct masks masks = masks_create(scope, look_around(scope, tile, color));
    size_t first = selection->wettings->count;
    for (size_t layer = 0; layer < map->layers.count; layer++)
        for (size_t i = 0; i < map->layers.items[layer].items.count; i++)
            if (!map->layers.items[layer].hidden)
                wet_item(selection, &masks, layer, i, false);
    if (selection->wettings->count == first)
        return NULL;

    struct wettings own = {selection->wettings->items + first, selection->wettings->count - first,
                           0};
    struct stamps stamps = drawing_stamps(scope, map, &own);
    struct lens lens = map_lens(map);
    struct ponds *ponds = NEW(scope, struct ponds, 1);
    *ponds = (struct ponds){
        .look = masks.look,
        .body = selection->body,
        .unreached = {.scope = scope,
                      .cells = drawing_chart(scope, &stamps, &lens,
                                             (struct rect){0, 0, map->width, map->height}),
                      .width = map->width,
                      .height = map->height},
        .reach = NEW(scope, uint8_t, (size_t)map->width * (size_t)map->height),
    };
    vector_each (wetting, &own)
        wetting->stamp.reach = ponds->reach;
    return ponds;
}

bool select_at(struct selection *selection) {
    const struct map *map = selection->map;
    int x = floor_int(selection->selector->at.x), y = floor_int(selection->selector->at.y);
    pixel color = 0;
    const struct tile *tile = tile_at(map, x, y, &color);
    if (!tile || !rect_holds((struct rect){0, 0, map->width, map->height}, x, y))
        return false;
    struct ponds *ponds = selection->ponds;
    if (!ponds || ponds->body != selection->body || !table_get(&ponds->look.colors, color))
        ponds = selection->ponds = chart_ponds(selection, tile, color);
    if (!ponds)
        return false;
    struct flood reach = ponds->unreached;
    if (*flood_cell(&reach, x, y)) {
        flood_fill(&ponds->unreached, x, y, 0);
        reach = ponds->unreached;
        reach.cells = ponds->reach;
        flood_set(&reach, 1);
    }
    return ponds->reach[(size_t)y * (size_t)map->width + x];
}
