/*
 * After the first, a frame covers the rectangle that can change. A lossless one is transparent
 * where it equals the frame before, and a lossy one outside the spans, since a ragged alpha would
 * cost more than it saves. Frames are compressed side by side, and joined at the end.
 */
#include "api/output/formats.h"

#include "render/base/parallel.h"

#include <string.h>
#include <webp/encode.h>
#include <webp/mux.h>

enum {
    FAST_LEVEL = 1, /* 0 is up to five times as large, and with a palette no faster */
    SMALL_LEVEL = 3,
    FAST_LOSSY_METHOD = 1,
    SMALL_LOSSY_METHOD = 4,
};

struct webp {
    struct scope *scope;
    const struct sequence *sequence;
    WebPMuxFrameInfo *frames;
    struct frame_batch batch;
    size_t size;
};

/* A frame starts at even coordinates. */
static struct rect area_of(const struct sequence *sequence, bool first) {
    struct rect area = sequence_area(sequence, first);
    return rect_union(area, (struct rect){area.x & ~1, area.y & ~1, 1, 1});
}

static uint32_t *argb_of(struct scope *scratch, const struct sequence *sequence, const pixel *frame,
                         const pixel *before, struct rect area) {
    size_t zoom = (size_t)sequence->zoom, width = (size_t)area.width * zoom;
    uint32_t *argb = scope_reserve(scratch, width * (size_t)area.height * zoom, sizeof *argb);
    for (int y = 0; y < area.height; y++) {
        uint32_t *row = argb + y * zoom * width;
        sequence_output_row(sequence, frame, before, area, area.y + y, row);
        for (size_t x = 0; x < width; x++)
            row[x] = (row[x] & 0xff00ff00) | (row[x] >> 16 & 0xff) | (row[x] & 0xff) << 16;
        for (size_t copy = 1; copy < zoom; copy++)
            memcpy(row + copy * width, row, width * sizeof *row);
    }
    return argb;
}

static bool configure(WebPConfig *config, const struct sequence *sequence) {
    if (!WebPConfigPreset(config, WEBP_PRESET_DEFAULT, (float)sequence->quality))
        return false;
    if (sequence->quality) {
        config->method = sequence->small ? SMALL_LOSSY_METHOD : FAST_LOSSY_METHOD;
        return true;
    }
    config->exact = true; /* which spares it a pass over the transparent pixels */
    return WebPConfigLosslessPreset(config, sequence->small ? SMALL_LEVEL : FAST_LEVEL);
}

/* Empty if it fails. */
static WebPData compress(struct scope *scope, WebPPicture picture,
                         const struct sequence *sequence) {
    WebPConfig config;
    WebPMemoryWriter writer;
    WebPMemoryWriterInit(&writer);
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = &writer;
    WebPData data = {0};
    if (configure(&config, sequence) && WebPEncode(&config, &picture))
        data = (WebPData){scope_copy(scope, writer.mem, writer.size), writer.size};
    WebPMemoryWriterClear(&writer);
    WebPPictureFree(&picture);
    return data;
}

static void compress_frame(void *context, int index) {
    const struct webp *webp = context;
    const struct sequence *sequence = webp->sequence;
    const pixel *frame = webp->batch.frames[index], *before = webp->batch.frames[index - 1];
    struct rect area = area_of(sequence, !before);
    bool over =
        before && (sequence->quality ? pixels_are_opaque(frame, sequence->frame_size)
                                     : sequence_changes_are_opaque(sequence, frame, before));
    struct sequence shown = *sequence;
    if (over) {
        shown.backdrop = NULL;
        shown.fill = 0;
    }
    struct scope *scratch = scope_create();
    WebPPicture picture = {
        .use_argb = true,
        .width = area.width * sequence->zoom,
        .height = area.height * sequence->zoom,
        .argb = argb_of(scratch, &shown, frame, over && !sequence->quality ? before : NULL, area),
        .argb_stride = area.width * sequence->zoom};
    webp->frames[webp->batch.first + index] =
        (WebPMuxFrameInfo){.bitstream = compress(webp->scope, picture, sequence),
                           .x_offset = area.x * sequence->zoom,
                           .y_offset = area.y * sequence->zoom,
                           .duration = sequence_delay(sequence, webp->batch.first + index, 1000),
                           .id = WEBP_CHUNK_ANMF,
                           .dispose_method = WEBP_MUX_DISPOSE_NONE,
                           .blend_method = over ? WEBP_MUX_BLEND : WEBP_MUX_NO_BLEND};
    scope_destroy(scratch);
}

static size_t add(void *state, struct frame_batch batch) {
    struct webp *webp = state;
    webp->batch = batch;
    parallel_for(batch.count, compress_frame, webp);
    for (int i = 0; i < batch.count; i++)
        webp->size += webp->frames[batch.first + i].bitstream.size;
    return webp->size;
}

static void *begin(struct scope *scope, const struct sequence *sequence) {
    struct webp *webp = NEW(scope, struct webp, 1);
    *webp = (struct webp){scope, sequence, NEW(scope, WebPMuxFrameInfo, sequence->frame_count)};
    return webp;
}

static struct pieces finish(void *state) {
    const struct webp *webp = state;
    WebPMux *mux = WebPMuxNew();
    WebPMuxAnimParams endless = {.bgcolor = 0, .loop_count = 0};
    bool done = WebPMuxSetAnimationParams(mux, &endless) == WEBP_MUX_OK;
    for (int i = 0; done && i < webp->sequence->frame_count; i++)
        done = WebPMuxPushFrame(mux, &webp->frames[i], false) == WEBP_MUX_OK;
    WebPData file = {0};
    done = done && WebPMuxAssemble(mux, &file) == WEBP_MUX_OK;
    WebPMuxDelete(mux);
    scope_defer(webp->scope, WebPFree, (void *)file.bytes);
    if (file.size > UINT32_MAX)
        fail_at(webp->scope, ERROR_TOO_LARGE, (struct place){.pointer = "/output/format"},
                "A WebP holds at most 4 GB. Ask for fewer frames, or set output.max_bytes.");
    if (!done)
        fail(webp->scope, ERROR_INTERNAL, "The WebP could not be written.");
    struct pieces pieces = {0};
    vector_push(webp->scope, &pieces, {file.bytes, file.size});
    return pieces;
}

static void check(struct scope *scope, const struct sequence *sequence) {
    sequence_check_sides(scope, sequence, "WebP", WEBP_MAX_DIMENSION);
}

const struct encoder webp_encoder = {"image/webp", INDEXING_NEVER, begin,           add,
                                     finish,       check,          MOST_BROWSER_FPS};
