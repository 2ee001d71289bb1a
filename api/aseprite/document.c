/* The chunks of a file. Pixels stay packed until a frame is drawn. */
#include "api/aseprite/document.h"

#include "api/files/bytes.h"
#include "render/base/limits.h"

#include <stdlib.h>

enum {
    HEADER_SIZE = 128,
    FRAME_MAGIC = 0xf1fa,
    HAS_LAYER_OPACITY = 1,
    HAS_GROUP_OPACITY = 2,
    IS_VISIBLE = 1,
    IS_BACKGROUND = 8,
    IS_REFERENCE = 64,
    TYPE_GROUP = 1,
    TYPE_TILEMAP = 2,
    HAS_LINK = 1,
    HAS_TILES = 2,
};

enum cel_type {
    CEL_RAW,
    CEL_LINKED,
    CEL_PACKED,
    CEL_TILEMAP
};

struct stream {
    struct ase_document *document;
    struct bytes rest;
};

struct parser {
    struct ase_document *document;
    uint32_t flags;
    VECTOR(struct ase_layer) around; /* the groups that the next layer may be in */
    struct table cels;               /* by frame and layer, for links */
    pixel palette[ASE_PALETTE_SIZE];
    bool palette_changed, has_new_palette;
};

noreturn void ase_refuse(const struct ase_document *document, const char *cause) {
    fail_at(document->scope, ERROR_BAD_IMAGE, (struct place){.file = document->file->path},
            "\"%s\" is an Aseprite file that cannot be read (%s). Save it again, or export it as "
            "a PNG.",
            document->file->path, cause);
}

static struct stream take(struct stream *stream, size_t size) {
    if (size > stream->rest.size)
        ase_refuse(stream->document, "it is cut off or damaged");
    struct stream part = {stream->document, {stream->rest.data, size}};
    stream->rest = bytes_after(stream->rest, size);
    return part;
}

/* Of 1, 2 or 4 bytes. */
static uint32_t number(struct stream *stream, size_t size) {
    uint32_t value = 0;
    memcpy(&value, take(stream, size).rest.data, size);
    return value;
}

static int byte(struct stream *stream) {
    return (int)number(stream, 1);
}

static int word(struct stream *stream) {
    return (int)number(stream, 2);
}

static struct bytes string(struct stream *stream) {
    return take(stream, number(stream, 2)).rest;
}

/* A frame or a chunk, which starts with a size that counts itself. */
static struct stream take_sized(struct stream *stream) {
    return take(stream, (size_t)number(stream, 4) - 4);
}

static void read_layer(struct parser *parser, struct stream *chunk) {
    struct scope *scope = parser->document->scope;
    int flags = word(chunk), type = word(chunk);
    size_t depth = number(chunk, 2);
    take(chunk, 4);
    struct ase_layer layer = {.visible = (flags & IS_VISIBLE) && !(flags & IS_REFERENCE),
                              .background = flags & IS_BACKGROUND};
    layer.blend = word(chunk);
    layer.opacity = byte(chunk);
    if (!(parser->flags & (type == TYPE_GROUP ? HAS_GROUP_OPACITY : HAS_LAYER_OPACITY)))
        layer.opacity = 255;
    take(chunk, 3);
    string(chunk);
    layer.tileset = type == TYPE_TILEMAP ? number(chunk, 4) : 0;
    if (depth < parser->around.count)
        parser->around.count = depth;
    if (parser->around.count) {
        const struct ase_layer *group = &parser->around.items[parser->around.count - 1];
        layer.visible &= group->visible;
        layer.opacity = (layer.opacity * group->opacity + 127) / 255;
    }
    if (type == TYPE_GROUP)
        vector_push(scope, &parser->around, layer);
    vector_push(scope, &parser->document->layers, layer);
}

static uint64_t cel_key(size_t frame, int layer) {
    return (uint64_t)frame << 16 | (uint64_t)layer;
}

static void read_content(struct ase_cel *cel, enum cel_type type, struct stream *chunk) {
    cel->data.width = word(chunk);
    cel->data.height = word(chunk);
    if (type == CEL_TILEMAP) {
        cel->tile_bytes = word(chunk) / 8;
        if (cel->tile_bytes < 1 || cel->tile_bytes > 4)
            ase_refuse(chunk->document, "a tilemap has numbers of an unknown size");
        uint32_t *masks[] = {&cel->id_mask, &cel->flip_x, &cel->flip_y, &cel->flip_xy};
        for (size_t i = 0; i < COUNT(masks); i++)
            *masks[i] = number(chunk, 4);
        take(chunk, 10);
    }
    cel->data.packed = type != CEL_RAW;
    cel->data.bytes = chunk->rest;
}

static void read_cel(struct parser *parser, struct stream *chunk) {
    struct ase_document *document = parser->document;
    size_t frame = document->frames.count - 1;
    struct ase_cel head = {.layer = word(chunk)}, *cel = NEW(document->scope, struct ase_cel, 1);
    head.x = (int16_t)word(chunk);
    head.y = (int16_t)word(chunk);
    head.opacity = byte(chunk);
    int type = word(chunk);
    head.z = (int16_t)word(chunk);
    take(chunk, 5);
    if ((size_t)head.layer >= document->layers.count || type > CEL_TILEMAP)
        ase_refuse(document, "a cel is of an unknown layer or kind");
    const struct ase_cel *linked =
        type == CEL_LINKED ? table_get(&parser->cels, cel_key(number(chunk, 2), head.layer)) : NULL;
    if (type == CEL_LINKED && !linked)
        ase_refuse(document, "a cel is linked to none");
    *cel = linked ? *linked : head;
    cel->x = head.x;
    cel->y = head.y;
    cel->z = head.z;
    cel->opacity = head.opacity;
    if (!linked)
        read_content(cel, (enum cel_type)type, chunk);
    table_set(&parser->cels, cel_key(frame, cel->layer), cel);
    vector_push(document->scope, &document->frames.items[frame].cels, *cel);
}

static void set_color(struct parser *parser, uint64_t index, pixel color) {
    if (index < ASE_PALETTE_SIZE)
        parser->palette[index] = color;
    parser->palette_changed = true;
}

static void read_palette(struct parser *parser, struct stream *chunk) {
    take(chunk, 4);
    uint64_t first = number(chunk, 4), last = number(chunk, 4);
    take(chunk, 8);
    for (uint64_t i = first; i <= last; i++) {
        bool named = word(chunk) & 1;
        set_color(parser, i, number(chunk, 4));
        if (named)
            string(chunk);
    }
    parser->has_new_palette = true;
}

static void read_old_palette(struct parser *parser, struct stream *chunk, bool six_bits) {
    uint64_t index = 0;
    for (int packets = parser->has_new_palette ? 0 : word(chunk); packets > 0; packets--) {
        index += number(chunk, 1);
        for (int left = (byte(chunk) + 255) % 256; left >= 0; left--) {
            pixel color = number(chunk, 3);
            if (six_bits)
                color = (color << 2 & 0xfcfcfcU) | (color >> 4 & 0x030303U);
            set_color(parser, index++, with_alpha(color, 255));
        }
    }
}

static void read_tags(struct ase_document *document, struct stream *chunk) {
    int count = word(chunk);
    take(chunk, 8);
    for (; count > 0; count--) {
        struct tag tag = {.from = word(chunk)};
        tag.to = word(chunk);
        tag.direction = (enum direction)(byte(chunk) % DIRECTION_COUNT);
        take(chunk, 12);
        struct bytes name = string(chunk);
        tag.name = scope_format(document->scope, "%.*s", (int)name.size, (const char *)name.data);
        vector_push(document->scope, &document->tags, tag);
    }
}

static void read_tileset(struct ase_document *document, struct stream *chunk) {
    uint32_t id = number(chunk, 4), flags = number(chunk, 4), count = number(chunk, 4);
    int width = word(chunk), height = word(chunk);
    take(chunk, 16);
    string(chunk);
    take(chunk, flags & HAS_LINK ? 8 : 0);
    if (!(flags & HAS_TILES) || !width || !height)
        return;
    limit_check(document->scope, LIMIT_PIXELS, (double)count * width * height,
                (struct place){.file = document->file->path});
    struct ase_tileset tileset = {
        height, {width, (int)count * height, true, take(chunk, number(chunk, 4)).rest}};
    table_set(&document->tilesets, id, scope_copy(document->scope, &tileset, sizeof tileset));
}

static void read_chunk(struct parser *parser, struct stream chunk) {
    int type = word(&chunk);
    if (type == 0x0004 || type == 0x0011)
        read_old_palette(parser, &chunk, type == 0x0011);
    else if (type == 0x2004)
        read_layer(parser, &chunk);
    else if (type == 0x2005)
        read_cel(parser, &chunk);
    else if (type == 0x2018)
        read_tags(parser->document, &chunk);
    else if (type == 0x2019)
        read_palette(parser, &chunk);
    else if (type == 0x2023)
        read_tileset(parser->document, &chunk);
}

static int compare_cels(const void *first, const void *second) {
    const struct ase_cel *a = first, *b = second;
    int order = a->layer + a->z - b->layer - b->z;
    return order ? order : a->z - b->z;
}

static void read_frame(struct parser *parser, struct stream stream, int usual_milliseconds) {
    struct ase_document *document = parser->document;
    if (word(&stream) != FRAME_MAGIC)
        ase_refuse(document, "a frame is damaged");
    uint32_t short_count = number(&stream, 2);
    int milliseconds = word(&stream);
    take(&stream, 2);
    uint32_t long_count = number(&stream, 4);
    vector_push(document->scope, &document->frames,
                {max_int(milliseconds ? milliseconds : usual_milliseconds, 1) / 1000.0});
    for (uint32_t left = long_count ? long_count : short_count; left > 0; left--)
        read_chunk(parser, take_sized(&stream));
    struct ase_frame *frame = &document->frames.items[document->frames.count - 1];
    if (frame->cels.count)
        qsort(frame->cels.items, frame->cels.count, sizeof *frame->cels.items, compare_cels);
    frame->palette = parser->palette_changed
                         ? scope_copy(document->scope, parser->palette, sizeof parser->palette)
                         : frame[-1].palette;
    parser->palette_changed = false;
}

struct ase_document ase_read(struct scope *scope, const struct file *file) {
    struct ase_document document = {.scope = scope, .file = file, .tilesets = {.scope = scope}};
    struct parser parser = {&document, .cels = {.scope = scope}, .palette_changed = true};
    struct stream stream = {&document, file->bytes}, header = take(&stream, HEADER_SIZE);
    take(&header, 6);
    int frames = word(&header);
    document.width = word(&header);
    document.height = word(&header);
    int bits = word(&header);
    document.depth = bits / 8;
    parser.flags = number(&header, 4);
    int milliseconds = word(&header);
    take(&header, 8);
    document.clear_index = byte(&header);
    if (!frames || !document.width || !document.height || (bits != 8 && bits != 16 && bits != 32))
        ase_refuse(&document, "its header is damaged");
    limit_check_size(scope, document.width, document.height, (struct place){.file = file->path});
    for (; frames > 0; frames--)
        read_frame(&parser, take_sized(&stream), milliseconds);
    return document;
}
