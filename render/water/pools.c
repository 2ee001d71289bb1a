#include "render/water/pools.h"

#include "render/paint/blend.h"
#include "render/water/flood.h"

static void note_pool(const struct pools *pools, const struct flood *flood) {
    const struct rect bounds = flood->bounds;
    vector_each (stretch, &flood->stretches) {
        size_t at = (size_t)(flood_cell(flood, stretch->x, stretch->y) - flood->cells);
        fill_row(pools->across + at, (pixel)bounds.x | (pixel)bounds.width << 16,
                 (size_t)stretch->length);
        fill_row(pools->down + at, (pixel)bounds.y | (pixel)bounds.height << 16,
                 (size_t)stretch->length);
    }
}

/* Water that ground hides is pooled by itself, so that a wall parts the pools on either side. */
struct pools pools_find(struct scope *scope, const struct canvas *canvas) {
    size_t area = rect_area(canvas->rect);
    struct pools pools = {NEW(scope, pixel, area), NEW(scope, pixel, area)};
    struct scope *scratch = scope_create_child(scope);
    struct flood flood = {.scope = scratch,
                          .cells = scope_copy(scratch, canvas->body, area),
                          .width = canvas->rect.width,
                          .height = canvas->rect.height};
    rect_each (x, y, ((struct rect){0, 0, flood.width, flood.height}))
        if (*flood_cell(&flood, x, y) & BODY_NUMBER) {
            flood_fill(&flood, x, y, 0);
            note_pool(&pools, &flood);
        }
    scope_destroy(scratch);
    return pools;
}
