/* WebM and lossy WebP, read by other programs, against the APNG of the same scene. */
#include "tests/support/decoders.h"

#include <math.h>

#define LAKE "'tilemap': {'rows': ['.T.P.', '.~~~~', '~~d=~', '.~~~:'], 'tile_size': 15}"

static const char *const formats[] = {"webm", "webp"};
static const char *const outputs[] = {
    "'frames': 5",
    "'frames': 4, 'scale': 3, 'fps': 7",
    "'frames': 4, 'scale': 1.3, 'show': 'water'",
    "'frames': 3, 'region': [31, 31, 1, 1]",
    "'frames': 1, 'show': 'mask'",
    "'frames': 6, 'region': [1, 1, 41, 33], 'pan': [90, 60]",
    "'frames': 310, 'region': [9, 9, 17, 17], 'fps': 2", /* two key frames, and many clusters */
};

static struct bytes lake(const char *format, int quality, const char *output) {
    return test_render_file("{" LAKE ", 'output': {'format': '%s', 'quality': %d, %s}}", format,
                            quality, output);
}

static struct frames play(int format, struct bytes file) {
    return format ? test_decode_with_pillow(file, NULL) : test_decode_video(file);
}

static double over_black(pixel color, int channel) {
    return (color >> 8 * channel & 0xff) * alpha_of(color) / 255.0;
}

static double luma(pixel color) {
    return 0.299 * over_black(color, 0) + 0.587 * over_black(color, 1) +
           0.114 * over_black(color, 2);
}

/* Colour is stored for 2x2 pixels, so pixels are held to their brightness and frames to their hue.
 */
START_TEST(the_best_quality_is_close) {
    int format = _i % 2;
    struct frames expected = test_decode(lake("apng", 1, outputs[_i / 2])),
                  actual = play(format, lake(formats[format], 100, outputs[_i / 2]));
    ck_assert_int_eq(actual.count, expected.count);
    if (expected.count > 1)
        ck_assert_double_eq_tol(actual.seconds, expected.seconds, 0.002);
    for (int i = 0; i < actual.count; i++) {
        const struct image *is = &actual.images[i], *was = &expected.images[i];
        ck_assert(is->width == was->width && is->height == was->height);
        double area = is->width * is->height, error = 0, casts[3] = {0};
        for (int at = 0; at < area; at++) {
            error += fabs(luma(is->pixels[at]) - luma(was->pixels[at])) / area;
            for (int c = 0; c < 3; c++)
                casts[c] += (over_black(is->pixels[at], c) - over_black(was->pixels[at], c)) / area;
            if (alpha_of(is->pixels[at]) != (format ? alpha_of(was->pixels[at]) : 255))
                ck_abort_msg("Pixel %d of frame %d has another alpha.", at, i);
        }
        ck_assert_double_lt(error, 1.5);
        for (int c = 0; c < 3; c++)
            ck_assert_double_lt(fabs(casts[c]), 2.5);
    }
}
END_TEST

START_TEST(a_budget_lowers_the_quality_first) {
    struct bytes best = lake(formats[_i], 90, "'frames': 12");
    ck_assert(test_same_bytes(best, lake(formats[_i], 90, "'frames': 12")));
    size_t budget = best.size * 3 / 4;
    struct request request = test_request(
        "{" LAKE ", 'output': {'format': '%s', 'quality': 90, 'frames': 12, 'max_bytes': %zu}}",
        formats[_i], budget);
    struct result result = engine_render(test_scope(), test_engine(), &request);
    struct bytes file = pieces_join(test_scope(), result.pieces);
    ck_assert_uint_le(file.size, budget);
    assert_contains(result.reduced, "quality=");
    struct frames frames = play(_i, file);
    ck_assert(frames.count == 12 && frames.images[0].width == 75);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("lossy");
    tcase_add_loop_test(tests, the_best_quality_is_close, 0, 2 * COUNT(outputs));
    tcase_add_loop_test(tests, a_budget_lowers_the_quality_first, 0, COUNT(formats));
    Suite *suite = suite_create("lossy");
    suite_add_tcase(suite, tests);
    return suite;
}
