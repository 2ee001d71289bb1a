/* The selectors are applied to a mask of the whole map, and each patch of that is a fall. */
#include "render/find/falls_where.h"

#include "render/water/flood.h"

#include <string.h>

enum {
    LEAST_HEIGHT = 4 /* map pixels; anything lower is a speck that a selector left */
};

static void mark_found(struct selection *selection, const struct falls *falls, uint8_t *mask,
                       uint8_t value) {
    const struct rect map = map_rect(selection->map);
    vector_each (fall, falls)
        for (size_t i = 0; fall->body == selection->body && i < fall->parts.count; i++) {
            const struct rect part = fall->parts.items[i];
            selection_charge(selection, (double)rect_area(part));
            for (int y = part.y; y < part.y + part.height; y++)
                memset(mask + rect_index(map, part.x, y), value, (size_t)part.width);
        }
}

/* Paints the stamps from `first` on into the mask. Those that take away are then dropped. */
static void mark_selected(struct selection *selection, size_t first, uint8_t *mask, bool adds) {
    const size_t area = rect_area(map_rect(selection->map)), end = selection->water_stamps.count;
    if (first == end)
        return;
    selection_charge(selection, (double)area);
    struct scope *scratch = scope_create_child(selection->scope);
    const uint8_t *bodies = selection_paint(selection, scratch, first, end);
    for (size_t i = 0; i < area; i++)
        mask[i] = is_open_water(bodies[i]) ? adds : mask[i];
    scope_destroy(scratch);
    selection->water_stamps.count = adds ? end : first;
    selection->ponds = NULL; /* which belong to those stamps */
}

static uint8_t *select_mask_of(struct selection *selection, const struct selectors *where,
                               const struct falls *found) {
    uint8_t *mask = NEW(selection->scope, uint8_t, rect_area(map_rect(selection->map)));
    size_t first = 0;
    vector_each (selector, where) {
        selection->selector = selector;
        if (selector->kind == SELECT_AUTO)
            mark_found(selection, found, mask, !selector->negated);
        else if (!select_water(selection, selector) && selector->miss == MISS_FAILS)
            select_refuse(selection);
        if (selector + 1 < where->items + where->count && selector[1].negated == selector->negated)
            continue;
        mark_selected(selection, first, mask, !selector->negated);
        first = selection->water_stamps.count;
    }
    return mask;
}

/* Lists the mask's patches, and takes the specks out of it. */
static void add_patches(struct selection *selection, struct flood *flood, struct falls *falls) {
    rect_each (x, y, map_rect(selection->map)) {
        if (*flood_cell(flood, x, y) != 1)
            continue;
        flood_fill(flood, x, y, 2);
        if (flood->bounds.height < LEAST_HEIGHT) {
            flood_set(flood, 0);
            continue;
        }
        selection_charge(selection, (double)rect_area(rect_grow(flood->bounds, FALL_REACH)));
        struct fall fall = {flood->bounds, selection->body};
        vector_each (run, &flood->runs)
            vector_push(selection->scope, &fall.parts, {run->x, run->y, run->length, 1});
        vector_push(selection->scope, falls, fall);
    }
}

void falls_select(struct selection *selection, const struct selectors *where,
                  struct found_falls *found) {
    struct scope *scope = selection->scope;
    uint8_t *mask = select_mask_of(selection, where, &found->falls);
    struct falls falls = {0};
    vector_each (fall, &found->falls)
        if (fall->body != selection->body)
            vector_push(scope, &falls, *fall);
    add_patches(selection,
                &(struct flood){scope, mask, selection->map->width, selection->map->height},
                &falls);
    found->falls = falls;
    vector_each (water, &selection->water_stamps) {
        water->stamp.item.tint = 0; /* a fall keeps its art, whatever colour that is */
        vector_push(scope, &found->art, *water);
    }
    vector_each (water, &found->art)
        if (water->stamp.body == selection->body)
            water->stamp.reach = mask;
}
