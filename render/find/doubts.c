#include "render/find/doubts.h"

#include "render/find/roles.h"
#include "render/find/select.h"

enum {
    MOST_SAMPLES = 1 << 21
};

struct coverage {
    struct projection projection;
    struct rect rect;
    uint8_t *taken; /* by the scene's water, or by an earlier doubt */
};

/* Takes the samples that `where` adds, and returns their bounds. */
static struct rect take(struct scope *scope, const struct map *map, const struct coverage *coverage,
                        const struct selectors *where) {
    struct selection selection = {.scope = scope_create_child(scope), .map = map, .body = 1};
    vector_each (selector, where)
        select_water(&selection, selector);
    struct stamps stamps = draw_list_create(selection.scope, map, &selection.water_stamps);
    roles_assign(selection.scope, map, &stamps);
    const uint8_t *bodies =
        paint_bodies(selection.scope, &stamps, &coverage->projection, coverage->rect);
    struct rect bounds = {0};
    rect_each (x, y, coverage->rect) {
        size_t at = rect_index(coverage->rect, x, y);
        if (is_open_water(bodies[at]) && !is_open_water(coverage->taken[at])) {
            coverage->taken[at] = bodies[at];
            bounds = rect_union(bounds, (struct rect){x, y, 1, 1});
        }
    }
    scope_destroy(selection.scope);
    return bounds;
}

struct doubts doubts_check(struct scope *scope, const struct scene *scene) {
    const struct map *map = scene->map;
    struct doubts given = {0}, checked = {0};
    /* Every body that guesses has the same doubts. */
    for (size_t i = 0; i < scene->bodies.count && !given.count; i++)
        given = scene->waters->findings[i].doubts;
    if (!given.count)
        return checked;
    const double density = fmin(1, sqrt(MOST_SAMPLES / (double)rect_area(map_rect(map))));
    struct coverage coverage = {{density, false, map->width, map->height},
                                rect_scale(map_rect(map), density)};
    coverage.taken =
        paint_bodies(scope, &scene->waters->stamps, &coverage.projection, coverage.rect);
    vector_each (doubt, &given) {
        const struct rect added = take(scope, map, &coverage, &doubt->where);
        if (!rect_is_empty(added))
            vector_push(scope, &checked,
                        {doubt->where, doubt->reason,
                         rect_intersect(rect_scale(added, 1 / density), map_rect(map))});
    }
    return checked;
}
