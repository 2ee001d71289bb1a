/* Tile layers: their data in each encoding, and where each cell stands. */
#include "api/maps/tiled/reader.h"

#include "api/files/bytes.h"

#include <ctype.h>

struct cells {
    uint32_t *gids;
    size_t count;
};

/* Each decoder returns false unless the data holds exactly the cells. */

static bool decode_elements(struct scope *scratch, const struct node *data, struct cells cells) {
    (void)scratch;
    size_t count = 0;
    node_each(tile, data, "tile") {
        if (count == cells.count)
            return false;
        cells.gids[count++] = (uint32_t)node_integer(tile, "gid", 0, 0, UINT32_MAX);
    }
    return count == cells.count;
}

static const char *skip_space(const char *at) {
    while (isspace((uint8_t)*at))
        at++;
    return at;
}

static bool decode_csv(struct scope *scratch, const struct node *data, struct cells cells) {
    (void)scratch;
    const char *at = skip_space(data->text);
    for (size_t i = 0; i < cells.count; i++) {
        const char *start = at;
        uint64_t gid = 0;
        for (; isdigit((uint8_t)*at) && gid <= UINT32_MAX; at++)
            gid = gid * 10 + (uint64_t)(*at - '0');
        if (at == start || gid > UINT32_MAX)
            return false;
        cells.gids[i] = (uint32_t)gid;
        at = skip_space(at);
        at = skip_space(at + (*at == ','));
    }
    return !*at;
}

/* The ids are little-endian, as this machine's are. */
static bool decode_base64(struct scope *scratch, const struct node *data, struct cells cells) {
    static const char *const compressions[] = {"", [1 + PACKING_ZLIB] = "zlib",
                                               [1 + PACKING_GZIP] = "gzip", NULL};
    int compression = node_choice(data, "compression", compressions);
    size_t size = cells.count * sizeof *cells.gids;
    struct bytes bytes;
    if (!base64_read(scratch, bytes_of(data->text), &bytes))
        return false;
    if (compression)
        return bytes_unpack((enum packing)(compression - 1), bytes, cells.gids, size);
    if (bytes.size == size)
        memcpy(cells.gids, bytes.data, size);
    return bytes.size == size;
}

static const uint32_t *decode(struct scope *scratch, const struct node *data, int columns,
                              int rows) {
    static const char *const encodings[] = {"", "csv", "base64", NULL};
    static bool (*const decoders[])(struct scope *, const struct node *,
                                    struct cells) = {decode_elements, decode_csv, decode_base64};
    struct cells cells = {.count = (size_t)columns * (size_t)rows};
    cells.gids = NEW(scratch, uint32_t, cells.count);
    if (!decoders[node_choice(data, "encoding", encodings)](scratch, data, cells))
        fail_at(scratch, ERROR_BAD_MAP, data->place,
                "This layer's data is damaged, or does not hold the %d x %d tiles that the layer "
                "should have. Save the map again from Tiled.",
                columns, rows);
    return cells.gids;
}

static struct item cell_item(struct tiled_reader *reader, const struct node *data, uint32_t gid,
                             pixel tint) {
    const struct brush *brush = tilesets_find(&reader->tilesets, gid, data);
    struct point size = {brush->tile->width, brush->tile->height};
    if (brush->fits_grid)
        size = (struct point){reader->map->tile_width, reader->map->tile_height};
    return (struct item){brush->tile, brush_transform(brush, gid, size), tint};
}

void cells_read(struct tiled_reader *reader, const struct node *node,
                const struct appearance *appearance, struct layer *layer) {
    const struct node *data = node_child(node, "data");
    if (!data)
        return;
    const struct grid *grid = &reader->grid;
    struct rect cells = {floor_int(node_number(node, "x", 0)), floor_int(node_number(node, "y", 0)),
                         tiled_length(node, "width", grid->columns, 0),
                         tiled_length(node, "height", grid->rows, 0)};
    tiled_spend(reader, (double)rect_area(cells), node);
    struct scope *scratch = scope_create_child(reader->scope);
    const uint32_t *gids = decode(scratch, data, cells.width, cells.height);
    pixel tint = tiled_tint(appearance, 1);
    for (int index = 0; index < grid_run_count(grid, cells); index++) {
        struct run run = grid_run(grid, cells, index);
        for (; run.count--; run.column += run.column_step, run.row += run.row_step) {
            uint32_t gid = gids[rect_index(cells, run.column, run.row)];
            if (!(gid & GID_NUMBER))
                continue;
            struct item item = cell_item(reader, data, gid, tint);
            struct point corner = grid_corner(grid, run.column, run.row);
            item.to_map.x += corner.x + appearance->offset.x;
            item.to_map.y += corner.y + appearance->offset.y;
            layer_place(reader, layer, item);
        }
    }
    scope_destroy(scratch);
}
