#include "api/files/decoders.h"

#include <webp/decode.h>
#include <webp/demux.h>

static void release(void *demuxer) {
    WebPDemuxDelete(demuxer);
}

const struct image *webp_decode(const struct decoding *job) {
    WebPDemuxer *demuxer = WebPDemux(&(WebPData){job->file->bytes.data, job->file->bytes.size});
    scope_defer(job->scratch, release, demuxer);
    WebPIterator frame;
    if (!demuxer || !WebPDemuxGetFrame(demuxer, 1, &frame))
        decoding_fail(job, "it is cut off, or its chunks are wrong");
    WebPDemuxReleaseIterator(&frame);

    uint32_t width = WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_WIDTH);
    uint32_t height = WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_HEIGHT);
    decoding_check_size(job, width, height);
    struct image *image = image_create(job->scope, (int)width, (int)height);
    /* The demuxer has checked that the frame lies on the canvas. */
    pixel *start = image_at(image, frame.x_offset, frame.y_offset);
    size_t room = (size_t)(image_at(image, 0, image->height) - start) * sizeof(pixel);
    if (!WebPDecodeRGBAInto(frame.fragment.bytes, frame.fragment.size, (uint8_t *)start, room,
                            image->width * (int)sizeof(pixel)))
        decoding_fail(job, "its pixels cannot be unpacked");
    return image;
}
