#include "render/find/select.h"

#include "render/base/limits.h"
#include "render/find/inventory.h"
#include "render/find/roles.h"
#include "render/find/words.h"

#include <string.h>
#include <strings.h>

/* A class or a property may be on tiles or on outlines. */
static bool select_marked(struct selection *selection) {
    if (selection->selector->mark == MARK_INTGRID)
        return select_cells(selection) || select_shapes(selection);
    bool tiles = select_tiles(selection);
    return select_shapes(selection) || tiles;
}

bool select_water(struct selection *selection, const struct selector *selector) {
    static bool (*const ways[])(struct selection *) = {
        [SELECT_LAYER] = select_marked,    [SELECT_MARK] = select_marked,
        [SELECT_OBJECTS] = select_marked,  [SELECT_TILES] = select_tiles,
        [SELECT_COLORS] = select_colors,   [SELECT_AT] = select_at,
        [SELECT_MASK] = select_mask,       [SELECT_RECT] = select_rect,
        [SELECT_POLYGON] = select_polygon,
    };
    selection->selector = selector;
    selection->primary = (struct main_color){0};
    selection->grass_share = 0;
    return ways[selector->kind](selection);
}

void selection_charge(struct selection *selection, double pixels) {
    selection->work += pixels;
    limit_check(selection->scope, LIMIT_ART, selection->work, selection->selector->place);
}

uint8_t *selection_paint(const struct selection *selection, struct scope *scope, size_t first,
                         size_t end) {
    const struct map *map = selection->map;
    struct water_stamps own = {selection->water_stamps.items + first, end - first, 0};
    struct stamps stamps = draw_list_create(scope, map, &own);
    roles_assign(scope, map, &stamps);
    struct projection projection = map_projection(map);
    return paint_bodies(scope, &stamps, &projection, map_rect(map));
}

/* `wanted` is a name, or NAME=VALUE. "0" denies only a question such as `isWater`, since maps also
 * use it for the first of several kinds. */
static bool is_property(const struct mark *mark, const char *wanted) {
    size_t length = strlen(mark->name);
    const char *value = mark->value ? mark->value : "";
    if (strncasecmp(mark->name, wanted, length) != 0)
        return false;
    if (wanted[length] == '=')
        return strcasecmp(value, wanted + length + 1) == 0;
    bool denied = strcmp(value, "0") == 0 && name_has_word(mark->name, " is has can ");
    return !wanted[length] && !denied && strcasecmp(value, "false") != 0 &&
           strcasecmp(value, "no") != 0;
}

bool selector_names(const struct selector *selector, const char *name) {
    return selector->any_of ? mark_set_holds(selector->any_of, (struct mark){.name = name})
                            : strcasecmp(name, selector->name) == 0;
}

static bool is_wanted(const struct selector *selector, const struct mark *mark) {
    if (selector->kind == SELECT_OBJECTS)
        return (mark->kind == MARK_NAME || mark->kind == MARK_CLASS) &&
               selector_names(selector, mark->name);
    if (mark->kind != (selector->kind == SELECT_LAYER ? MARK_NAME : selector->mark))
        return false;
    if (mark->kind == MARK_PROPERTY)
        return selector->any_of ? mark_set_holds(selector->any_of, *mark)
                                : is_property(mark, selector->name);
    return selector_names(selector, mark->name) ||
           (mark->kind == MARK_INTGRID && mark->value && strcmp(mark->value, selector->name) == 0);
}

const struct mark *selector_finds(const struct selector *selector, const struct marks *marks) {
    vector_each (mark, marks)
        if (is_wanted(selector, mark))
            return mark;
    return NULL;
}

struct masks masks_create(struct scope *scope, struct look look) {
    return (struct masks){look, {{.scope = scope}, {.scope = scope}, {.scope = scope}}};
}

/* Only a mask that is kept counts towards the limit for good. */
static const struct tile *make_mask(struct selection *selection, const struct look *look,
                                    const struct tile *tile, enum trust trust) {
    double pixels = 0;
    for (int i = 0; i < tile->cel_count; i++)
        pixels += (double)rect_area(tile->cels[i].source);
    selection_charge(selection, pixels);
    const struct tile *mask = look_mask(selection->scope, look, tile, trust);
    if (!mask || mask == tile)
        selection->work -= pixels;
    return mask;
}

void add_item_water(struct selection *selection, struct masks *masks, size_t layer, size_t index,
                    enum trust trust) {
    const struct item *item = &selection->map->layers.items[layer].items.items[index];
    struct table *table = &masks->tables[trust];
    const struct tile **mask = table_get(table, (uintptr_t)item->tile->cels);
    if (!mask) {
        mask = NEW(table->scope, const struct tile *, 1);
        *mask = make_mask(selection, &masks->look, item->tile, trust);
        table_set(table, (uintptr_t)item->tile->cels, mask);
    }
    if (*mask)
        vector_push(
            selection->scope, &selection->water_stamps,
            {layer, index + 1, {.item = {*mask, item->to_map, 0}, .body = selection->body}});
}

struct item stretched_dot(struct scope *scope, pixel color, struct point corner,
                          struct point size) {
    struct image *dot = image_create(scope, 1, 1);
    dot->pixels[0] = color;
    return (struct item){tile_create(scope, dot, image_rect(dot)),
                         transform_then(scaling(size.x, size.y), translation(corner.x, corner.y)),
                         0};
}
