/* Water that nothing marks, picked by a point in it or by its colours. */
#include "render/find/pick.h"
#include "render/find/select.h"
#include "render/paint/blend.h"
#include "render/water/flood.h"

/* The background too, since a sea may be nothing more. */
static void add_all_water(struct selection *selection, struct masks *below, struct masks *masks,
                          size_t own_layer) {
    const struct map *map = selection->map;
    if (alpha_of(map->background) &&
        table_get(&below->look.colors, with_alpha(map->background, 255)))
        vector_push(selection->scope, &selection->water_stamps,
                    {0,
                     0,
                     {.item = stretched_dot(selection->scope, PIXEL_WHITE, (struct point){0, 0},
                                            (struct point){map->width, map->height}),
                      .body = selection->body}});
    for (size_t layer = 0; layer < map->layers.count; layer++)
        for (size_t i = 0;
             !map->layers.items[layer].hidden && i < map->layers.items[layer].items.count; i++)
            add_item_water(selection, layer < own_layer ? below : masks, layer, i,
                           layer == own_layer ? TRUST_SAME_LAYER : TRUST_OTHER_LAYER);
}

bool select_colors(struct selection *selection) {
    size_t before = selection->water_stamps.count;
    struct scope *scratch = scope_create_child(selection->scope);
    struct masks masks =
        masks_create(scratch, (struct look){.colors = {.scope = scratch}, .exact = true});
    for (size_t i = 0; i < selection->selector->count; i++)
        table_set(&masks.look.colors, with_alpha((pixel)selection->selector->numbers[i], 255),
                  &masks);
    add_all_water(selection, &masks, &masks, 0);
    scope_destroy(scratch);
    return selection->water_stamps.count > before;
}

/* All the water of one look, of which only the ponds that have been pointed at count. */
struct ponds {
    struct look look;
    uint8_t body;
    size_t layer; /* that the look was taken from */
    struct flood unreached;
    uint8_t *reach;     /* NULL if the look has no water */
    struct ponds *next; /* of another look or body */
};

/* A backdrop shows in the corners of the tiles before it, so only their main colours count there.
 */
static struct look look_below(const struct look *look, const struct tile *tile) {
    struct look below = *look;
    below.colors = (struct table){.scope = look->colors.scope};
    for (int i = 0; i < look->anchor_count; i++)
        table_set(&below.colors, look->anchors[i], below.colors.scope);
    pixel main = main_color_of(tile).color;
    if (table_get(&look->colors, main))
        table_set(&below.colors, main, below.colors.scope);
    return below;
}

static struct ponds *find_ponds(struct selection *selection, struct pick pick) {
    struct scope *scope = selection->scope;
    const struct map *map = selection->map;
    const struct rect whole = map_rect(map);
    selection_charge(selection, (double)rect_area(whole));
    struct masks masks = masks_create(scope, look_around(scope, pick.tile, pick.color));
    if (pick.mixed_with)
        look_add(&masks.look, pick.tile, pick.mixed_with);
    struct masks below = masks_create(scope, look_below(&masks.look, pick.tile));
    struct ponds *ponds = NEW(scope, struct ponds, 1);
    *ponds = (struct ponds){
        .look = masks.look, .body = selection->body, .layer = pick.layer, .next = selection->ponds};
    selection->ponds = ponds;
    size_t first = selection->water_stamps.count;
    add_all_water(selection, &below, &masks, pick.layer);
    if (selection->water_stamps.count == first)
        return ponds;

    size_t end = selection->water_stamps.count;
    ponds->unreached = (struct flood){scope, selection_paint(selection, scope, first, end),
                                      map->width, map->height};
    ponds->reach = NEW(scope, uint8_t, rect_area(whole));
    for (size_t i = first; i < end; i++)
        selection->water_stamps.items[i].stamp.reach = ponds->reach;
    return ponds;
}

static struct ponds *ponds_like(struct selection *selection, struct pick pick) {
    for (struct ponds *ponds = selection->ponds; ponds; ponds = ponds->next)
        if (ponds->body == selection->body && table_get(&ponds->look.colors, pick.color) &&
            (ponds->reach || ponds->layer == pick.layer))
            return ponds;
    return find_ponds(selection, pick);
}

bool select_at(struct selection *selection) {
    const struct map *map = selection->map;
    int x = floor_int(selection->selector->numbers[0]),
        y = floor_int(selection->selector->numbers[1]);
    struct pick pick = pick_at(selection->scope, map, x, y);
    if (!pick.tile || !rect_holds(map_rect(map), x, y))
        return false;
    struct ponds *ponds = ponds_like(selection, pick);
    if (!ponds->reach)
        return false;
    if (is_open_water(*flood_cell(&ponds->unreached, x, y))) {
        flood_fill(&ponds->unreached, x, y, 0);
        struct flood reach = ponds->unreached;
        reach.cells = ponds->reach;
        flood_set(&reach, 1);
    }
    return ponds->reach[(size_t)y * (size_t)map->width + x];
}
