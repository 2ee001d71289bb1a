#include "api/files/clip_formats.h"

#include <webp/decode.h>
#include <webp/demux.h>

static void release(void *demuxer) {
    WebPDemuxDelete(demuxer);
}

/* The demuxer checks that every frame lies on the canvas. */
static void open_webp(const struct decoding *job, WebPIterator *first, struct rect *canvas) {
    WebPDemuxer *demuxer = WebPDemux(&(WebPData){job->file->bytes.data, job->file->bytes.size});
    scope_defer(job->scratch, release, demuxer);
    if (!demuxer || !WebPDemuxGetFrame(demuxer, 1, first))
        decoding_fail(job, "it is cut off, or its chunks are wrong");
    *canvas = (struct rect){0, 0, (int)WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_WIDTH),
                            (int)WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_HEIGHT)};
    decoding_check_size(job, canvas->width, canvas->height);
}

static struct patch patch_of(const WebPIterator *frame) {
    return (struct patch){.area = {frame->x_offset, frame->y_offset, frame->width, frame->height},
                          .delay = frame->duration / 1000.0,
                          .blends = frame->blend_method == WEBP_MUX_BLEND,
                          .disposal = frame->dispose_method == WEBP_MUX_DISPOSE_BACKGROUND
                                          ? DISPOSAL_CLEAR
                                          : DISPOSAL_KEEP,
                          .data = {frame->fragment.bytes, frame->fragment.size}};
}

/* Puts the pixels at `x`, `y` of a new picture. */
static const struct image *unpack(const struct decoding *job, struct bytes data, struct rect size,
                                  int x, int y) {
    struct image *image = image_create(job->scope, size.width, size.height);
    pixel *start = image_at(image, x, y);
    size_t room = (size_t)(image_at(image, 0, image->height) - start) * sizeof(pixel);
    if (!WebPDecodeRGBAInto(data.data, data.size, (uint8_t *)start, room,
                            image->width * (int)sizeof(pixel)))
        decoding_fail(job, "its pixels cannot be unpacked");
    return image;
}

const struct image *webp_decode(const struct decoding *job) {
    WebPIterator frame;
    struct rect canvas;
    open_webp(job, &frame, &canvas);
    struct patch patch = patch_of(&frame);
    WebPDemuxReleaseIterator(&frame);
    return unpack(job, patch.data, canvas, patch.area.x, patch.area.y);
}

static const struct image *decode_frame(const struct decoding *job, const struct clip *clip,
                                        const struct patch *patch) {
    (void)clip;
    return unpack(job, patch->data, patch->area, 0, 0);
}

void webp_list_frames(const struct decoding *job, struct clip *clip) {
    WebPIterator frame;
    struct rect canvas;
    open_webp(job, &frame, &canvas);
    clip->width = canvas.width;
    clip->height = canvas.height;
    clip->decode = decode_frame;
    do
        clip_add(job, clip, patch_of(&frame));
    while (WebPDemuxNextFrame(&frame));
    WebPDemuxReleaseIterator(&frame);
}
