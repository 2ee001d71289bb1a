/* What to say when a selector picks nothing. */
#include "render/find/inventory.h"
#include "render/find/select.h"

#include <strings.h>

static const char *const reasons[] = {
    [SELECT_TILES] =
        "The map draws none of those tiles. Tiled's numbers are those of the layers' data, from 1",
    [SELECT_COLORS] = "The map's art has none of those colours",
    [SELECT_AT] = "There is no water at that point. Give a point in open water",
    [SELECT_MASK] = "The mask is black or transparent all over. Paint the water white",
    [SELECT_RECT] = "The rectangle covers none of the map. Give [x, y, width, height]",
    [SELECT_POLYGON] = "The polygon covers none of the map",
};

static const char *reason_of(const struct selector *selector, const struct map *map) {
    bool outside =
        selector->kind == SELECT_AT && !rect_holds(map_rect(map), floor_int(selector->numbers[0]),
                                                   floor_int(selector->numbers[1]));
    return outside ? "That point is outside the map" : reasons[selector->kind];
}

static bool has_layer(const struct map *map, const struct selector *selector) {
    vector_each (layer, &map->layers)
        if (strcasecmp(layer->name, selector->name) == 0 || selector_finds(selector, &layer->marks))
            return true;
    return false;
}

void select_refuse(const struct selection *selection) {
    const struct selector *selector = selection->selector;
    const struct map *map = selection->map;
    struct scope *scope = selection->scope;
    struct inventory inventory = inventory_create(scope, map);
    const struct names *lists = inventory_names(scope, map, &inventory);
    int own = selector->kind == SELECT_LAYER ? NAME_KEY_LAYER : (int)selector->mark;
    struct text text = {.scope = scope};
    const char *nearest = selector->name ? names_nearest(&lists[own], selector->name) : NULL;
    bool exists = nearest && strcasecmp(nearest, selector->name) == 0;
    if (exists && own == MARK_PROPERTY && !selector_finds(selector, &inventory.marks))
        text_add(&text, "The property \"%.100s\" is false wherever it is set. The map has",
                 selector->name);
    else if (selector->name)
        text_add(&text, "%s %s \"%.100s\".%s The map has",
                 selector->kind == SELECT_LAYER && !has_layer(map, selector)
                     ? "There is no"
                     : "No water is drawn with the",
                 name_keys[own], selector->name,
                 exists ? "" : names_suggest(scope, &lists[own], selector->name));
    else
        text_add(&text, "%s. The map is %dx%d pixels, and has", reason_of(selector, map),
                 map->width, map->height);
    int listed = 0;
    for (int i = 0; i < NAME_KEY_COUNT; i++) {
        int list = (own + i) % NAME_KEY_COUNT;
        if (lists[list].count)
            text_add(&text, "%s %s %s", listed++ ? ";" : ":", name_keys[list],
                     names_join(scope, &lists[list]));
    }
    fail_at(scope, ERROR_NO_WATER, selector->place, "%s%s.", text_string(&text),
            listed ? "" : " no names");
}
