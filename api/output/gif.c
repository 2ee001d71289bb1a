/*
 * After the first, a frame covers the rectangle that can change, and is transparent where it equals
 * the frame before. giflib writes in order only, so each frame is written as a file of its own,
 * side by side, and the wanted part of each is kept.
 */
#include "api/output/formats.h"

#include "render/base/parallel.h"
#include "render/base/text.h"

#include <gif_lib.h>
#include <string.h>

enum {
    LONGEST_SIDE = 65535,
    MOST_FPS = 50, /* browsers slow down a delay of one centisecond */
    TRANSPARENT = 0,
};

struct gif_frame {
    const pixel *frame, *before; /* no `before`: whole pixels, not changes */
    struct rect area;
    bool cleared; /* once it has been shown */
    struct bytes image;
};

struct gif {
    struct scope *scope;
    const struct sequence *sequence;
    struct gif_frame *frames;
    int first; /* of the batch */
    bool clears;
    size_t size;
};

struct writer {
    struct text written;
    GifFileType *file;
};

static int collect(GifFileType *file, const GifByteType *data, int size) {
    struct writer *writer = file->UserData;
    text_add_bytes(&writer->written, data, (size_t)size);
    return size;
}

static void release(void *file) {
    EGifCloseFile(file, NULL);
}

/* Writes the header. Its table has room for `count` colours, which sets the size of the codes. */
static struct writer *writer_open(struct scope *scope, const struct sequence *sequence, int count) {
    struct writer *writer = NEW(scope, struct writer, 1);
    *writer = (struct writer){{.scope = scope}, EGifOpen(writer, collect, NULL)};
    scope_defer(scope, release, writer->file);
    GifColorType colors[PALETTE_SIZE] = {0};
    for (int i = 0; i < count; i++)
        memcpy(&colors[i], &sequence->palette->colors[i], sizeof *colors);
    int bits = GifBitSize(count);
    EGifSetGifVersion(writer->file, true);
    EGifPutScreenDesc(writer->file, sequence->width * sequence->zoom,
                      sequence->height * sequence->zoom, 8, TRANSPARENT,
                      &(ColorMapObject){1 << bits, bits, false, colors});
    return writer;
}

/* What has been written since the last call, until more is written. */
static struct bytes writer_take(struct writer *writer) {
    struct bytes written = {(const uint8_t *)writer->written.data, writer->written.size};
    writer->written.size = 0;
    return written;
}

static struct bytes copy_bytes(struct scope *scope, struct bytes bytes) {
    return (struct bytes){scope_copy(scope, bytes.data, bytes.size), bytes.size};
}

/* One palette index for each pixel of the area, zoomed across but not down. */
static uint8_t *indices_of(struct scope *scratch, const struct sequence *sequence,
                           const pixel *frame, const pixel *before, struct rect area) {
    size_t width = (size_t)area.width * (size_t)sequence->zoom;
    uint8_t *indices = scope_reserve(scratch, (size_t)area.height, width);
    for (int y = 0; y < area.height; y++)
        sequence_number_row(sequence, frame, before, area, area.y + y, indices + y * width);
    return indices;
}

static struct bytes compress(struct scope *scratch, const struct sequence *sequence,
                             struct rect area, uint8_t *indices) {
    int zoom = sequence->zoom, width = area.width * zoom;
    uint8_t highest = 0;
    for (size_t i = 0; i < rect_area(area) * (size_t)zoom; i++)
        highest = indices[i] > highest ? indices[i] : highest;
    struct writer *writer = writer_open(scratch, sequence, highest + 1);
    writer_take(writer);
    EGifPutImageDesc(writer->file, area.x * zoom, area.y * zoom, width, area.height * zoom, false,
                     NULL);
    for (int y = 0; y < area.height * zoom; y++)
        EGifPutLine(writer->file, indices + (size_t)(y / zoom) * (size_t)width, width);
    return writer_take(writer);
}

/* An unchanged pixel may as well be drawn again, where that lengthens a run. */
static void lengthen_runs(uint8_t *changes, const uint8_t *whole, size_t count) {
    for (size_t i = 1; i < count; i++)
        changes[i] = whole[i] == changes[i - 1] ? whole[i] : changes[i];
}

static struct bytes smaller(struct bytes a, struct bytes b) {
    return b.size < a.size ? b : a;
}

static void compress_frame(void *context, int index) {
    const struct gif *gif = context;
    const struct sequence *sequence = gif->sequence;
    struct gif_frame *planned = &gif->frames[gif->first + index];
    struct scope *scratch = scope_create();
    uint8_t *indices =
        indices_of(scratch, sequence, planned->frame, planned->before, planned->area);
    struct bytes image = compress(scratch, sequence, planned->area, indices);
    if (sequence->small && planned->before) {
        uint8_t *whole = indices_of(scratch, sequence, planned->frame, NULL, planned->area);
        lengthen_runs(indices, whole, rect_area(planned->area) * (size_t)sequence->zoom);
        image = smaller(image, compress(scratch, sequence, planned->area, indices));
        image = smaller(image, compress(scratch, sequence, planned->area, whole));
    }
    planned->image = copy_bytes(gif->scope, image);
    scope_destroy(scratch);
}

/* A pixel turns transparent only by clearing all of the frame before, which is then drawn anew. */
static void plan_frame(struct gif *gif, int index, const pixel *frame, const pixel *before) {
    struct gif_frame *planned = &gif->frames[index];
    *planned = (struct gif_frame){frame, before, sequence_area(gif->sequence, !before)};
    if (before && !sequence_changes_are_opaque(gif->sequence, frame, before)) {
        gif->clears = planned[-1].cleared = true;
        *planned = (struct gif_frame){frame, NULL, planned[-1].area};
    }
}

static size_t add(void *state, struct frame_batch batch) {
    struct gif *gif = state;
    gif->first = batch.first;
    for (int i = 0; i < batch.count; i++)
        plan_frame(gif, batch.first + i, batch.frames[i], batch.frames[i - 1]);
    parallel_for(batch.count, compress_frame, gif);
    for (int i = 0; i < batch.count; i++)
        gif->size += gif->frames[batch.first + i].image.size;
    return gif->size;
}

static void *begin(struct scope *scope, const struct sequence *sequence) {
    struct gif *gif = NEW(scope, struct gif, 1);
    *gif = (struct gif){scope, sequence, NEW(scope, struct gif_frame, sequence->frame_count)};
    return gif;
}

static void put_endless_loop(GifFileType *file) {
    static const char application[] = "NETSCAPE2.0";
    EGifPutExtensionLeader(file, APPLICATION_EXT_FUNC_CODE);
    EGifPutExtensionBlock(file, sizeof application - 1, application);
    EGifPutExtensionBlock(file, 3, (uint8_t[]){1, 0, 0});
    EGifPutExtensionTrailer(file);
}

static struct pieces finish(void *state) {
    const struct gif *gif = state;
    const struct sequence *sequence = gif->sequence;
    struct writer *writer = writer_open(gif->scope, sequence, sequence->palette->count);
    put_endless_loop(writer->file);
    /* Not every viewer clears the canvas when the loop starts again. */
    gif->frames[sequence->frame_count - 1].cleared = gif->clears;
    struct pieces pieces = {0};
    for (int i = 0; i < sequence->frame_count; i++) {
        GraphicsControlBlock control = {gif->frames[i].cleared ? DISPOSE_BACKGROUND
                                                               : DISPOSE_DO_NOT,
                                        false, sequence_delay(sequence, i, 100), TRANSPARENT};
        GifByteType block[4];
        EGifPutExtension(writer->file, GRAPHICS_EXT_FUNC_CODE,
                         (int)EGifGCBToExtension(&control, block), block);
        vector_push(gif->scope, &pieces, copy_bytes(gif->scope, writer_take(writer)));
        vector_push(gif->scope, &pieces, gif->frames[i].image);
    }
    vector_push(gif->scope, &pieces, {(const uint8_t *)";", 1});
    return pieces;
}

static void check(struct scope *scope, const struct sequence *sequence) {
    sequence_check_sides(scope, sequence, "GIF", LONGEST_SIDE);
}

const struct encoder gif_encoder = {"image/gif", INDEXING_ALWAYS, begin,   add,
                                    finish,      check,           MOST_FPS};
