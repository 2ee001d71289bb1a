#include "api/output/yuv.h"

#include "render/base/parallel.h"
#include "render/paint/blend.h"

enum {
    BAND = 16 /* pairs of rows to a task */
};

struct conversion {
    vpx_image_t *picture;
    const struct sequence *sequence;
    const pixel *frame;
    bool whole;
};

static void lay_over_black(pixel *pixels, size_t count) {
    if (pixels_are_opaque(pixels, count))
        return;
    for (size_t i = 0; i < count; i++) {
        int alpha = alpha_of(pixels[i]);
        pixels[i] = rgba(scale_byte(channel_of(pixels[i], 0), alpha),
                         scale_byte(channel_of(pixels[i], 1), alpha),
                         scale_byte(channel_of(pixels[i], 2), alpha), 255);
    }
}

/* In floats, which SSE2 multiplies four at a time. The sums are exact, being below 2^24. */
static inline uint8_t luma(pixel color) {
    return (uint8_t)((int)(16829.0F * (float)channel_of(color, 0) +
                           33039.0F * (float)channel_of(color, 1) +
                           6416.0F * (float)channel_of(color, 2) + (33 << 15)) >>
                     16);
}

/* The squares of 2x2 pixels that touch columns `from` to `to`, in one pair of rows. */
static void convert(const vpx_image_t *picture, pixel *const rows[2], int pair, int from, int to) {
    ptrdiff_t first = from / 2, end = (to + 1) / 2;
    const pixel *top = rows[0], *bottom = rows[1];
    for (ptrdiff_t row = 0; row < 2; row++) {
        uint8_t *restrict y = picture->planes[0] + (2L * pair + row) * picture->stride[0];
        pixel *source = rows[row];
        lay_over_black(source + 2 * first, (size_t)(2 * (end - first)));
        for (ptrdiff_t x = 2 * first; x < 2 * end; x++)
            y[x] = luma(source[x]);
    }
    uint8_t *restrict u = picture->planes[1] + (ptrdiff_t)pair * picture->stride[1];
    uint8_t *restrict v = picture->planes[2] + (ptrdiff_t)pair * picture->stride[2];
    for (ptrdiff_t x = first; x < end; x++) {
        const pixel square[] = {top[2 * x], top[2 * x + 1], bottom[2 * x], bottom[2 * x + 1]};
        uint32_t red_and_blue = 0, greens = 0;
        for (size_t i = 0; i < COUNT(square); i++) {
            red_and_blue += square[i] & 0xff00ff;
            greens += square[i] & 0xff00;
        }
        int red = (int16_t)red_and_blue, green = (int16_t)(greens >> 8),
            blue = (int16_t)(red_and_blue >> 16);
        u[x] = (uint8_t)((-9714 * red - 19070 * green + 28784 * blue + (257 << 17)) >> 18);
        v[x] = (uint8_t)((28784 * red - 24103 * green - 4681 * blue + (257 << 17)) >> 18);
    }
}

/* At an odd size, the last row or column stands in for the one beyond it. */
static void convert_pair(const struct conversion *job, pixel *const rows[2], int pair) {
    const struct sequence *sequence = job->sequence;
    int zoom = sequence->zoom, width = sequence->width * zoom, top = 2 * pair / zoom,
        bottom = min_int((2 * pair + 1) / zoom, sequence->height - 1);
    size_t first = sequence->row_starts[top], end = sequence->row_starts[bottom + 1];
    if (!job->whole && first == end)
        return;
    for (int i = 0; i < 2; i++) {
        sequence_output_row(sequence, job->frame, NULL, sequence_area(sequence, true),
                            i ? bottom : top, rows[i]);
        rows[i][width] = rows[i][width - 1];
    }
    if (job->whole) {
        convert(job->picture, rows, pair, 0, width);
        return;
    }
    /* The two rows' spans from left to right, so that what they share is converted once. */
    const struct span *spans = sequence->spans;
    size_t middle = sequence->row_starts[top + 1];
    int done = 0;
    for (size_t a = first, b = middle; a < middle || b < end;) {
        struct span span = spans[b == end || (a < middle && spans[a].x < spans[b].x) ? a++ : b++];
        int from = max_int(span.x * zoom, done);
        done = max_int((span.x + span.length) * zoom, done);
        convert(job->picture, rows, pair, from, done);
    }
}

WIDE_LOOPS static void convert_band(void *context, int band) {
    const struct conversion *job = context;
    struct scope *scratch = scope_create();
    size_t room = job->picture->d_w + 1;
    pixel *rows[] = {NEW(scratch, pixel, room), NEW(scratch, pixel, room)};
    int end = min_int((band + 1) * BAND, divide_up((int)job->picture->d_h, 2));
    for (int pair = band * BAND; pair < end; pair++)
        convert_pair(job, rows, pair);
    scope_destroy(scratch);
}

void yuv_update(vpx_image_t *picture, const struct sequence *sequence, const pixel *frame,
                bool whole) {
    parallel_for(divide_up((int)picture->d_h, 2 * BAND), convert_band,
                 &(struct conversion){picture, sequence, frame, whole});
}
