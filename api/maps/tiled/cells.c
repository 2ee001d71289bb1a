/* Tile layers: where each cell stands. */
#include "api/maps/tiled/reader.h"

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
