/* A tile layer's data, in each encoding, whole or in chunks. */
#include "api/maps/tiled/data.h"

#include "api/files/bytes.h"

/* Tiled keeps cells in squares of this side, whatever the size of the chunks in the file. */
enum {
    CHUNK_SIDE = 16
};

struct source {
    struct scope *scratch;
    const struct node *data;   /* names the encoding */
    const struct node *holder; /* has the content: the same node, or a chunk */
};

/* Each decoder returns false unless the content fits the cells. */

static bool decode_elements(struct source source, uint32_t *gids, size_t count) {
    node_each (tile, source.holder, "tile") {
        if (!count--)
            return false;
        *gids++ = tiled_gid(tile);
    }
    return source.holder->first_child;
}

static const char *skip_space(const char *at) {
    while (*at == ' ' || (*at >= '\t' && *at <= '\r'))
        at++;
    return at;
}

static bool decode_csv(struct source source, uint32_t *gids, size_t count) {
    const char *at = skip_space(source.holder->text);
    for (size_t i = 0; i < count; i++) {
        bool negative = *at == '-'; /* from a program that keeps ids as signed numbers */
        const char *start = at += negative;
        uint64_t gid = 0;
        for (; *at >= '0' && *at <= '9' && gid <= UINT32_MAX; at++)
            gid = gid * 10 + (uint64_t)(*at - '0');
        if (at == start || gid > UINT32_MAX)
            return false;
        gids[i] = (uint32_t)(negative ? -gid : gid);
        if (*at == '.')
            at += 1 + strspn(at + 1, "0");
        at = skip_space(at);
        at = skip_space(at + (*at == ','));
    }
    return !*at;
}

/* The ids are little-endian, as this machine's are. */
static bool decode_base64(struct source source, uint32_t *gids, size_t count) {
    static const char *const compressions[] = {"", [1 + PACKING_ZLIB] = "zlib",
                                               [1 + PACKING_GZIP] = "gzip",
                                               [1 + PACKING_ZSTD] = "zstd", NULL};
    size_t size = count * sizeof *gids;
    struct bytes bytes;
    if (!base64_read(source.scratch, bytes_of(source.holder->text), &bytes))
        return false;
    int compression = node_choice(source.data, "compression", compressions);
    if (compression) { /* Tiled takes either of zlib's wrappings under either name */
        enum packing deflated = bytes_start_with(bytes, "\x1f\x8b") ? PACKING_GZIP : PACKING_ZLIB;
        return bytes_unpack(compression == 1 + PACKING_ZSTD ? PACKING_ZSTD : deflated, bytes, gids,
                            size);
    }
    if (bytes.size == size)
        memcpy(gids, bytes.data, size);
    return bytes.size == size;
}

/* The squares that hold a tile. */
static struct rect used_part(const struct cells *cells) {
    struct rect used = {0};
    rect_each (x, y, cells->rect)
        if (cells->gids[rect_index(cells->rect, x, y)] & GID_NUMBER && !rect_holds(used, x, y))
            used = rect_union(
                used, (struct rect){x & -CHUNK_SIDE, y & -CHUNK_SIDE, CHUNK_SIDE, CHUNK_SIDE});
    return used;
}

static struct cells decode(struct tiled_reader *reader, struct source source, struct rect rect) {
    static const char *const encodings[] = {"", "csv", "base64", NULL};
    static bool (*const decoders[])(struct source, uint32_t *,
                                    size_t) = {decode_elements, decode_csv, decode_base64};
    if (!source.holder->first_child && !*skip_space(source.holder->text))
        return (struct cells){0};
    tiled_count_tiles(reader, (double)max_int(rect.width, 1) * rect.height, source.holder);
    struct cells cells = {rect, .gids = NEW(source.scratch, uint32_t, rect_area(rect))};
    if (!decoders[node_choice(source.data, "encoding", encodings)](source, cells.gids,
                                                                   rect_area(rect)))
        fail_at(reader->scope, ERROR_BAD_MAP, source.holder->place,
                "This layer's data is damaged, or does not hold the %d x %d tiles that it "
                "should. Save the map again from Tiled.",
                rect.width, rect.height);
    cells.used = used_part(&cells);
    return cells;
}

static struct rect rect_of(const struct node *node, int width, int height) {
    return (struct rect){
        tiled_length(node, "x", 0, -LONGEST_LENGTH), tiled_length(node, "y", 0, -LONGEST_LENGTH),
        tiled_length(node, "width", width, 0), tiled_length(node, "height", height, 0)};
}

/* One block, since the order of drawing runs across chunks. */
static struct cells join_chunks(struct tiled_reader *reader, struct scope *scope,
                                const struct node *data) {
    struct scope *scratch = scope_create_child(scope);
    VECTOR(struct cells) chunks = {0};
    struct rect used = {0};
    double before = reader->tile_count;
    node_each (node, data, "chunk") {
        struct cells chunk =
            decode(reader, (struct source){scratch, data, node}, rect_of(node, -1, -1));
        used = rect_union(used, chunk.used);
        vector_push(scratch, &chunks, chunk);
    }
    tiled_count_tiles(reader, fmax((double)rect_area(used) - (reader->tile_count - before), 0),
                      data);
    struct cells cells = {used, used, NEW(scope, uint32_t, rect_area(used))};
    vector_each (chunk, &chunks) {
        struct rect part = rect_intersect(chunk->rect, used);
        rect_each (x, y, part)
            cells.gids[rect_index(used, x, y)] = chunk->gids[rect_index(chunk->rect, x, y)];
    }
    scope_destroy(scratch);
    return cells;
}

struct cells data_read(struct tiled_reader *reader, struct scope *scope, const struct node *layer) {
    const struct node *data = node_child(layer, "data");
    if (!data)
        return (struct cells){0};
    if (node_child(data, "chunk"))
        return join_chunks(reader, scope, data);
    return decode(reader, (struct source){scope, data, data},
                  rect_of(layer, reader->grid.columns, reader->grid.rows));
}
