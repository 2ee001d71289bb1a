#include "render/water/draw_list.h"

#include "render/base/parallel.h"

#include <stdlib.h>

static int compare_water_stamps(const void *left, const void *right) {
    const struct water_stamp *a = *(const struct water_stamp *const *)left;
    const struct water_stamp *b = *(const struct water_stamp *const *)right;
    if (a->layer != b->layer)
        return a->layer < b->layer ? -1 : 1;
    if (a->position != b->position)
        return a->position < b->position ? -1 : 1;
    return a < b ? -1 : 1;
}

/* Adds the water that comes before a place in the map, and returns the rest. */
static const struct water_stamp **add_water(struct scope *scope, struct stamps *stamps,
                                            const struct water_stamp **next, size_t layer,
                                            size_t position) {
    for (const struct stamp *last = NULL;
         *next && (*next)->layer == layer && (*next)->position <= position; next++) {
        struct stamp stamp = (*next)->stamp;
        /* Two selectors often pick the same tile. */
        bool again = last && last->body == stamp.body && last->reach == stamp.reach &&
                     last->item.tile == stamp.item.tile && position != SIZE_MAX;
        last = &(*next)->stamp;
        stamp.layer = position == SIZE_MAX ? UINT32_MAX : (uint32_t)layer;
        if (!again)
            vector_push(scope, stamps, stamp);
    }
    return next;
}

struct stamps draw_list_create(struct scope *scope, const struct map *map,
                               const struct water_stamps *water_stamps) {
    const struct water_stamp **next =
        NEW(scope, const struct water_stamp *, water_stamps->count + 1);
    for (size_t i = 0; i < water_stamps->count; i++)
        next[i] = &water_stamps->items[i];
    qsort(next, water_stamps->count, sizeof(const struct water_stamp *), compare_water_stamps);

    size_t most = water_stamps->count;
    vector_each (layer, &map->layers)
        most += layer->hidden ? 0 : layer->items.count;
    struct stamps stamps = {0};
    vector_reserve(scope, &stamps, most);
    for (size_t index = 0; index < map->layers.count; index++) {
        const struct layer *layer = &map->layers.items[index];
        next = add_water(scope, &stamps, next, index, 0);
        for (size_t i = 0; i < layer->items.count; i++) {
            if (!layer->hidden)
                vector_push(scope, &stamps,
                            {.item = layer->items.items[i],
                             .role = (uint8_t)layer->role,
                             .layer = (uint32_t)index});
            next = add_water(scope, &stamps, next, index, i + 1);
        }
        next = add_water(scope, &stamps, next, index, SIZE_MAX);
    }
    add_water(scope, &stamps, next, map->layers.count, SIZE_MAX);
    return stamps;
}

struct projection map_projection(const struct map *map) {
    return (struct projection){.density = 1, .map_width = map->width, .map_height = map->height};
}

struct canvas paint_map(struct scope *scope, const struct map *map, const struct stamps *stamps,
                        double density, struct rect area) {
    struct projection projection = {density, false, map->width, map->height};
    struct layout layout = layout_create(scope, stamps, &projection, area);
    struct canvas canvas = canvas_create(scope, area, true);
    canvas_fill(&canvas, &layout, map->background);
    return canvas;
}

struct rect body_bounds(const struct map *map, const struct stamps *stamps, int body) {
    struct projection projection = map_projection(map);
    struct rect bounds = {0};
    vector_each (stamp, stamps)
        if (stamp->body == body)
            bounds =
                rect_union(bounds, rect_intersect(stamp_bounds(stamp, &projection), map_rect(map)));
    return bounds;
}

struct body_painting {
    struct layout layout;
    struct rect area;
    uint8_t *bodies;
};

static void paint_band(void *context, struct rect area) {
    const struct body_painting *painting = context;
    struct scope *scratch = scope_create();
    struct canvas canvas = canvas_create(scratch, area, true);
    canvas.body = painting->bodies + rect_index(painting->area, area.x, area.y);
    canvas_clear(&canvas, area, 0);
    canvas_paint(&canvas, area, &painting->layout, NULL);
    scope_destroy(scratch);
}

uint8_t *paint_bodies(struct scope *scope, const struct stamps *stamps,
                      const struct projection *projection, struct rect area) {
    struct body_painting painting = {layout_create(scope, stamps, projection, area), area,
                                     scope_reserve(scope, rect_area(area), 1)};
    parallel_bands(area, paint_band, &painting);
    return painting.bodies;
}

struct probe *probe_create(struct scope *scope, const struct map *map,
                           const struct stamps *stamps) {
    struct projection projection = map_projection(map);
    struct probe *probe = NEW(scope, struct probe, 1);
    *probe =
        (struct probe){layout_create(scope, stamps, &projection, map_rect(map)), map->background};
    return probe;
}

struct probed probe_at(const struct probe *probe, struct point at) {
    struct probed probed = {.over = probe->background};
    pixel under = 0;
    struct rect area = {floor_int(at.x), floor_int(at.y), 1, 1};
    canvas_paint(&(struct canvas){area, &probed.over, &under, &probed.body}, area, &probe->layout,
                 NULL);
    return probed;
}
