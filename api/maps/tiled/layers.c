/* Tile layers and image layers, and the canvas that they span. */
#include "api/maps/tiled/layers.h"

#include "api/maps/tiled/images.h"

/* Standing on (0, 0). It has no tile if its set has none of that id. */
static struct item cell_item(struct tiled_reader *reader, const struct member *member,
                             uint32_t gid) {
    const struct brush *brush = tilesets_find(&reader->tilesets, gid, member->node);
    if (!brush)
        return (struct item){0};
    struct point size = {brush->tile->width, brush->tile->height};
    if (brush->fits_grid)
        size = (struct point){reader->map->tile_width, reader->map->tile_height};
    return tiled_item(brush->tile, brush_transform(&reader->grid, brush, gid, size),
                      &member->appearance, 1);
}

void cells_read(struct tiled_reader *reader, const struct member *member, struct layer *layer) {
    const struct grid *grid = &reader->grid;
    const struct cells *cells = &member->cells;
    struct rect part = rect_intersect(cells->rect, cells->used);
    struct {
        uint32_t gid;
        struct item item;
    } recent[256] = {0};
    for (int index = 0; index < grid_run_count(grid, part); index++) {
        struct run run = grid_run(grid, part, index);
        for (; run.count--; run.column += run.column_step, run.row += run.row_step) {
            uint32_t gid = cells->gids[rect_index(cells->rect, run.column, run.row)];
            if (!(gid & GID_NUMBER))
                continue;
            size_t slot = gid % COUNT(recent);
            if (recent[slot].gid != gid) {
                recent[slot].gid = gid;
                recent[slot].item = cell_item(reader, member, gid);
            }
            struct item item = recent[slot].item;
            if (!item.tile)
                continue;
            struct point corner = grid_corner(grid, run.column, run.row);
            item.to_map.x += corner.x + member->appearance.offset.x;
            item.to_map.y += corner.y + member->appearance.offset.y;
            layer_place(reader, layer, item);
        }
    }
}

/* Where the copies of a picture start along one axis, and how many it takes to fill `length`. */
static int repeat(bool repeats, double *start, int size, int length) {
    if (!repeats)
        return 1;
    *start -= ceil(*start / size) * size;
    return ceil_int((length - *start) / size);
}

void picture_read(struct tiled_reader *reader, const struct member *member, struct layer *layer) {
    const struct node *node = member->node;
    const struct image *image = member->image;
    if (!image)
        return;
    struct tile *tile = tile_create(reader->scope, image, image_rect(image));
    image_mark(reader, &tile->marks, image_of(node));
    struct point start = member->appearance.offset;
    int columns =
        repeat(tiled_flag(node, "repeatx", false), &start.x, image->width, reader->map->width);
    int rows =
        repeat(tiled_flag(node, "repeaty", false), &start.y, image->height, reader->map->height);
    tiled_count_tiles(reader, fabs((double)columns * rows), node);
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) {
            struct transform to_map = translation(start.x + (double)column * image->width,
                                                  start.y + (double)row * image->height);
            layer_place(reader, layer, tiled_item(tile, to_map, &member->appearance, 1));
        }
}

struct rect extent_of(const struct grid *grid, const struct members *layers) {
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
