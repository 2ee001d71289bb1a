#include "render/water/pools.h"

#include "render/paint/blend.h"
#include "render/water/flood.h"

static void note_pool(const struct pools *pools, const struct flood *flood, struct rect window) {
    const struct rect bounds = flood->bounds;
    vector_each (run, &flood->runs) {
        struct rect part = rect_intersect(window, (struct rect){run->x, run->y, run->length, 1});
        if (rect_is_empty(part))
            continue;
        size_t at = rect_index(window, part.x, part.y);
        fill_row(pools->across + at, (pixel)bounds.x | (pixel)bounds.width << 16,
                 (size_t)part.width);
        fill_row(pools->down + at, (pixel)bounds.y | (pixel)bounds.height << 16,
                 (size_t)part.width);
    }
}

struct pools pools_find(struct scope *scope, const struct stamps *stamps,
                        const struct projection *projection, struct rect map, struct rect window) {
    struct pools pools = {NEW(scope, pixel, rect_area(window)),
                          NEW(scope, pixel, rect_area(window))};
    struct scope *scratch = scope_create_child(scope);
    struct flood flood = {.scope = scratch,
                          .cells = paint_bodies(scratch, stamps, projection, map),
                          .width = map.width,
                          .height = map.height};
    rect_each (x, y, window)
        if (is_open_water(*flood_cell(&flood, x, y))) {
            flood_fill(&flood, x, y, 0);
            note_pool(&pools, &flood, window);
        }
    scope_destroy(scratch);
    return pools;
}
