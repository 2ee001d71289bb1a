/*
 * After the first, a frame covers only the rectangle that can change, and is transparent where it
 * equals the frame before. Each frame is cut into bands that are compressed side by side and become
 * a chunk each. Their size depends on the picture alone, so the bytes do not depend on the cores.
 */
#include "api/output/formats.h"

#include "api/output/deflate.h"
#include "render/base/parallel.h"

#include <arpa/inet.h>
#include <libdeflate.h>
#include <string.h>
#include <zlib.h>

enum {
    BAND_PIXELS = 192 << 10,
    HEADER_PIECE = 1,
    PALETTE_PIECE = 2, /* and the next, for its alphas */
    FILTER_NONE = 0,
    FILTER_UP = 2,
    COLOR_INDEXED = 3,
    COLOR_RGBA = 6,
    BLEND_SOURCE = 0,
    BLEND_OVER = 1,
};

struct band {
    struct png *png;
    const pixel *frame, *before; /* no `before`: whole pixels, not changes */
    struct rect area;
    bool first_frame, first, last;
    uint32_t number;
    size_t piece; /* where its chunk goes */
    uint32_t adler;
    size_t raw_size;
    struct bytes deflated;         /* in its chunk */
    const struct palette *palette; /* not NULL: its pixels are those of `deflated`, indexed */
};

VECTOR_TYPE(bands, struct band);

struct png {
    struct scope *scope;
    const struct sequence *sequence;
    struct pieces pieces;
    struct bands indexed; /* all so far, in case the palette overflows */
    uint32_t next_number;
    size_t size;
};

static uint8_t *put32(uint8_t *at, uint32_t value) {
    value = htonl(value);
    return (uint8_t *)memcpy(at, &value, 4) + 4;
}

static struct bytes chunk(struct scope *scope, const char *type, const uint8_t *data, size_t size) {
    uint8_t *start = scope_reserve(scope, 1, size + 12);
    memcpy(put32(start, (uint32_t)size), type, 4);
    memcpy(start + 8, data, size);
    put32(start + 8 + size, libdeflate_crc32(0, start + 4, size + 4));
    return (struct bytes){start, size + 12};
}

static void add_chunk(struct png *png, const char *type, const uint8_t *start, const uint8_t *end) {
    vector_push(png->scope, &png->pieces, chunk(png->scope, type, start, (size_t)(end - start)));
}

/* `data` starts with four spare bytes, for the sequence number that all frames but the first have.
 */
static struct bytes data_chunk(const struct band *band, uint32_t number, uint8_t *data,
                               size_t size) {
    put32(data, number);
    return band->first_frame ? chunk(band->png->scope, "IDAT", data + 4, size - 4)
                             : chunk(band->png->scope, "fdAT", data, size);
}

static size_t line_size(const struct sequence *sequence, struct rect area) {
    return 1 +
           (size_t)area.width * (size_t)sequence->zoom * (sequence->palette ? 1 : sizeof(pixel));
}

static struct bytes filter_band(struct scope *scratch, const struct band *band) {
    const struct sequence *sequence = band->png->sequence;
    const struct rect area = band->area;
    size_t line = line_size(sequence, area),
           size = line * (size_t)area.height * (size_t)sequence->zoom;
    uint8_t *lines = scope_reserve(scratch, 1, size), *at = lines;
    pixel *row = scope_reserve(scratch, (size_t)area.width * (size_t)sequence->zoom, sizeof *row);
    for (int y = area.y; y < area.y + area.height; y++) {
        at[0] = FILTER_NONE;
        if (sequence->palette) {
            sequence_number_row(sequence, band->frame, band->before, area, y, at + 1);
        } else {
            sequence_output_row(sequence, band->frame, band->before, area, y, row);
            memcpy(at + 1, row, line - 1);
        }
        at += line;
        for (int copy = 1; copy < sequence->zoom; copy++, at += line) {
            at[0] = FILTER_UP;
            memset(at + 1, 0, line - 1);
        }
    }
    return (struct bytes){lines, size};
}

/* Number 0 is the colour 0, so a line that repeats the one above needs no care. */
static struct bytes expand_band(struct scope *scratch, const struct band *band) {
    const struct sequence *sequence = band->png->sequence;
    uint8_t *numbers = scope_reserve(scratch, 1, band->raw_size);
    inflate_part(band->deflated, numbers, band->raw_size);
    size_t line = line_size(sequence, band->area),
           size = line * (size_t)band->area.height * (size_t)sequence->zoom;
    uint8_t *lines = scope_reserve(scratch, 1, size);
    const pixel *colors = band->palette->colors;
    for (uint8_t *start = lines; start < lines + size; start += line) {
        *start = *numbers++;
        for (size_t at = 1; at < line; at += sizeof(pixel))
            memcpy(start + at, &colors[*numbers++], sizeof(pixel));
    }
    return (struct bytes){lines, size};
}

static void compress_band(void *context, int index) {
    static const uint8_t zlib_header[] = {0x78, 0x01};
    struct band *band = (struct band *)context + index;
    struct scope *scratch = scope_create();
    struct bytes raw = band->palette ? expand_band(scratch, band) : filter_band(scratch, band);
    band->adler = libdeflate_adler32(1, raw.data, raw.size);
    band->raw_size = raw.size;
    size_t start = 4 + (band->first ? sizeof zlib_header : 0);
    uint8_t *data = scope_reserve(scratch, 1, 4 + sizeof zlib_header + deflate_bound(raw.size));
    memcpy(data + 4, zlib_header, sizeof zlib_header);
    size_t size = band->png->sequence->small ? deflate_small(raw, data + start)
                                             : deflate_fast(raw, band->last, data + start);
    struct bytes piece = data_chunk(band, band->number, data, start + size);
    band->png->pieces.items[band->piece] = piece;
    band->deflated = (struct bytes){piece.data + piece.size - 4 - size, size};
    scope_destroy(scratch);
}

/* The delay as the nearest fraction whose parts fit 16 bits: exact for whole rates. */
static uint8_t *put_delay(uint8_t *at, double fps) {
    uint32_t numerator = 1;
    while (numerator < 10000 && fps * numerator * 10 < 65535 &&
           fps * numerator != round(fps * numerator))
        numerator *= 10;
    return put32(at, numerator << 16 | (uint32_t)lround(fps * numerator));
}

static void add_frame_control(struct png *png, struct rect area, int blend) {
    uint8_t data[26], *at = put32(data, png->next_number++);
    const int fields[] = {area.width, area.height, area.x, area.y};
    for (size_t i = 0; i < COUNT(fields); i++)
        at = put32(at, (uint32_t)(fields[i] * png->sequence->zoom));
    at = put_delay(at, png->sequence->fps);
    *at++ = 0; /* leave the frame in place */
    *at++ = (uint8_t)blend;
    add_chunk(png, "fcTL", data, at);
}

static void reserve_chunk(struct png *png, bool numbered) {
    vector_push(png->scope, &png->pieces, {(const uint8_t *)"", 0}); /* one may stay empty */
    png->next_number += numbered;
}

/* Keeps a place for each band's chunk, and for one more that ends the stream with its checksum. */
static void plan_frame(struct scope *scratch, struct png *png, struct bands *bands,
                       const pixel *frame, const pixel *before, bool over) {
    const struct sequence *sequence = png->sequence;
    struct rect area = sequence_area(sequence, !before);
    if (sequence->frame_count > 1)
        add_frame_control(png, area, over ? BLEND_OVER : BLEND_SOURCE);
    size_t row_pixels = (size_t)area.width * (size_t)sequence->zoom * (size_t)sequence->zoom;
    int rows = sequence->small ? area.height : (int)(BAND_PIXELS / row_pixels) + 1;
    rows = divide_up(area.height, divide_up(area.height, rows));
    for (int y = 0; y < area.height; y += rows) {
        vector_push(scratch, bands,
                    {.png = png,
                     .frame = frame,
                     .before = over ? before : NULL,
                     .area = {area.x, area.y + y, area.width, min_int(rows, area.height - y)},
                     .first_frame = !before,
                     .first = y == 0,
                     .last = y + rows >= area.height,
                     .number = png->next_number,
                     .piece = png->pieces.count});
        reserve_chunk(png, before);
    }
    reserve_chunk(png, before);
}

static void compress_bands(const struct bands *bands) {
    parallel_for((int)bands->count, compress_band, bands->items);
    uLong adler = 1;
    vector_each (band, bands) {
        adler = adler32_combine(band->first ? 1 : adler, band->adler, (z_off_t)band->raw_size);
        if (band->png->sequence->palette)
            vector_push(band->png->scope, &band->png->indexed, *band);
        uint8_t data[8];
        put32(data + 4, (uint32_t)adler);
        if (band->last)
            band->png->pieces.items[band->piece + 1] =
                data_chunk(band, band->number + 1, data, sizeof data);
    }
}

struct blends {
    const struct sequence *sequence;
    struct frame_batch batch;
    bool *over;
};

static void choose_blend(void *context, int index) {
    const struct blends *blends = context;
    const pixel *frame = blends->batch.frames[index], *before = blends->batch.frames[index - 1];
    blends->over[index] = before && sequence_changes_are_opaque(blends->sequence, frame, before);
}

static size_t add(void *state, struct frame_batch batch) {
    struct png *png = state;
    struct scope *scratch = scope_create_child(png->scope);
    struct bands bands = {0};
    size_t first = png->pieces.count;
    struct blends blends = {png->sequence, batch, NEW(scratch, bool, batch.count)};
    parallel_for(batch.count, choose_blend, &blends);
    for (int i = 0; i < batch.count; i++)
        plan_frame(scratch, png, &bands, batch.frames[i], batch.frames[i - 1], blends.over[i]);
    compress_bands(&bands);
    scope_destroy(scratch);
    for (size_t i = first; i < png->pieces.count; i++)
        png->size += png->pieces.items[i].size;
    return png->size;
}

size_t png_add_stills(void *const *states, struct frame_batch batch) {
    struct scope *scratch = scope_create();
    struct bands bands = {0};
    for (int i = 0; i < batch.count; i++)
        plan_frame(scratch, states[i], &bands, batch.frames[i], NULL, false);
    compress_bands(&bands);
    scope_destroy(scratch);
    size_t size = 0;
    for (int i = 0; i < batch.count; i++)
        size += pieces_size(((const struct png *)states[i])->pieces);
    return size;
}

static void write_header(struct png *png) {
    const struct sequence *sequence = png->sequence;
    uint8_t header[13] = {[8] = 8, [9] = sequence->palette ? COLOR_INDEXED : COLOR_RGBA};
    put32(put32(header, (uint32_t)(sequence->width * sequence->zoom)),
          (uint32_t)(sequence->height * sequence->zoom));
    png->pieces.items[HEADER_PIECE] = chunk(png->scope, "IHDR", header, sizeof header);
}

/* Unpacking a band costs far less than shading it again. */
static size_t expand(void *state, const struct palette *palette) {
    struct png *png = state;
    vector_each (band, &png->indexed)
        band->palette = palette;
    compress_bands(&png->indexed);
    png->size = pieces_size(png->pieces);
    size_t first_size = 0;
    vector_each (band, &png->indexed)
        first_size += band->first_frame ? band->deflated.size : 0;
    return first_size;
}

static void *begin(struct scope *scope, const struct sequence *sequence) {
    static const uint8_t signature[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
    struct png *png = NEW(scope, struct png, 1);
    *png = (struct png){.scope = scope, .sequence = sequence};
    vector_push(scope, &png->pieces, {signature, sizeof signature});
    while (png->pieces.count < PALETTE_PIECE + 2)
        reserve_chunk(png, false);
    uint8_t control[8] = {0}; /* and plays for ever */
    put32(control, (uint32_t)sequence->frame_count);
    if (sequence->frame_count > 1)
        add_chunk(png, "acTL", control, control + sizeof control);
    return png;
}

static void write_palette(struct png *png, const struct palette *palette) {
    uint8_t colors[3 * PALETTE_SIZE], alphas[PALETTE_SIZE];
    size_t translucent = 0;
    for (int i = 0; i < palette->count; i++) {
        memcpy(colors + 3 * i, &palette->colors[i], 3);
        alphas[i] = (uint8_t)alpha_of(palette->colors[i]);
        translucent = alphas[i] < 255 ? (size_t)i + 1 : translucent;
    }
    png->pieces.items[PALETTE_PIECE] =
        chunk(png->scope, "PLTE", colors, 3 * (size_t)palette->count);
    png->pieces.items[PALETTE_PIECE + 1] = chunk(png->scope, "tRNS", alphas, translucent);
}

static struct pieces finish(void *state) {
    struct png *png = state;
    write_header(png);
    if (png->sequence->palette)
        write_palette(png, png->sequence->palette);
    const uint8_t nothing[1] = {0};
    add_chunk(png, "IEND", nothing, nothing);
    return png->pieces;
}

const struct encoder png_encoder = {"image/png", INDEXING_IF_LOSSLESS,         begin,           add,
                                    finish,      .most_fps = MOST_BROWSER_FPS, .expand = expand};

struct pieces png_write(struct scope *scope, const struct image *image,
                        const struct sequence *like) {
    struct sequence still = {.width = image->width,
                             .height = image->height,
                             .zoom = like->zoom,
                             .frame_count = 1,
                             .small = like->small,
                             .palette = like->palette,
                             .backdrop = image->pixels,
                             .stride = (size_t)image->width,
                             .row_starts = NEW(scope, size_t, image->height + 1)};
    void *png = begin(scope, &still);
    png_add_stills(&png, (struct frame_batch){0, 1, (pixel *[]){NULL}});
    return finish(png);
}
