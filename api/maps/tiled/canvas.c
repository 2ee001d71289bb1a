/* The size of the picture. */
#include "api/maps/tiled/reader.h"

/* The cells that the map spans. */
static struct rect extent_of(const struct grid *grid, const struct members *layers) {
    if (!grid->infinite)
        return (struct rect){0, 0, grid->columns, grid->rows};
    struct rect used = {0};
    vector_each (layer, layers)
        used = rect_union(used, layer->cells.used);
    return rect_is_empty(used) ? (struct rect){0, 0, 1, 1} : used;
}

struct span {
    double low, high;
};

static void span_hold(struct span *span, double start, double length) {
    *span = (struct span){fmin(span->low, floor(start)), fmax(span->high, ceil(start + length))};
}

/* The grid and the images, and around them a margin for the offsets of tile layers. */
struct rect canvas_of(const struct grid *grid, const struct members *layers) {
    struct rect own = grid_bounds(grid, extent_of(grid, layers));
    struct span x = {own.x, (double)own.x + own.width}, y = {own.y, (double)own.y + own.height};
    struct span margin_x = {0}, margin_y = {0};
    vector_each (layer, layers) {
        struct point offset = layer->appearance.offset;
        if (node_is(layer->node, "layer")) {
            span_hold(&margin_x, offset.x, 0);
            span_hold(&margin_y, offset.y, 0);
        } else if (node_is(layer->node, "imagelayer")) {
            struct rect size = layer->image ? image_rect(layer->image) : (struct rect){0};
            if (!tiled_flag(layer->node, "repeatx", false))
                span_hold(&x, offset.x, size.width);
            if (!tiled_flag(layer->node, "repeaty", false))
                span_hold(&y, offset.y, size.height);
        }
    }
    return (struct rect){floor_int(x.low + margin_x.low), floor_int(y.low + margin_y.low),
                         floor_int(x.high - x.low + margin_x.high - margin_x.low),
                         floor_int(y.high - y.low + margin_y.high - margin_y.low)};
}
