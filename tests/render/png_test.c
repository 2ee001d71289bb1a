/* What other programs make of tarn's PNG and APNG files. */
#include "tests/support/frames.h"

#include <string.h>

#define LAKE "'tilemap': {'rows': ['.T.', '~d~', '~~.']}"
#define GLASS                                                                                      \
    "'tilemap': 'glass.png', 'water': {'where': {'rect': [8, 20, 30, 20]}}, 'sprites': "           \
    "[{'image': 'tarn:reeds', 'x': 36, 'y': 26, 'sway': 6, 'tint': '#ffffff90'}]"

/* Every alpha, from none to full. */
static const struct image *add_glass(void) {
    struct image *glass = test_image(64, 48, 0);
    rect_each (x, y, image_rect(glass))
        *image_at(glass, x, y) = rgba(40 + y, 100, 200, (x * 4 + y) % 256);
    test_add_image("glass.png", glass);
    return glass;
}

START_TEST(a_translucent_map_survives_in_every_frame) {
    const struct image *glass = add_glass();
    assert_same_image(test_render_still("{'tilemap': 'glass.png', 'water': false}"), glass);
    struct frames frames = test_render("{" GLASS ", 'output': {'frames': 6, 'fps': 2}}");
    const struct rect dry = {0, 40, 64, 8};
    for (int i = 0; i < 6; i++) {
        assert_same_image(test_crop(&frames.images[i], dry), test_crop(glass, dry));
        assert_same_image(&frames.images[i],
                          test_render_still("{" GLASS
                                            ", 'output': {'frames': 6, 'fps': 2, 'time': %g}}",
                                            i / 2.0));
    }
}
END_TEST

static void check_with_other_programs(struct frames frames) {
    const char *path = test_write(test_folder(), "out.png", frames.file);
    struct test_outcome checked = TEST_RUN("pngcheck", path);
    ck_assert_msg(checked.status == 0, "%s", checked.out);
    struct test_outcome raw = TEST_RUN("ffmpeg", "-v", "error", "-i", path, "-vsync", "passthrough",
                                       "-f", "rawvideo", "-pix_fmt", "rgba", "-");
    ck_assert_msg(raw.status == 0 && !*raw.err, "%s", raw.err);
    struct image *frame = test_image(frames.images->width, frames.images->height, 0);
    size_t size = rect_area(image_rect(frame)) * sizeof(pixel);
    ck_assert_uint_eq(raw.out_size, size * frames.count);
    for (int i = 0; i < frames.count; i++) {
        memcpy(frame->pixels, raw.out + i * size, size);
        assert_same_image(frame, &frames.images[i]);
    }
}

static const char *const scenes[] = {
    LAKE ", 'output': {'frames': 5}",
    LAKE ", 'output': {'format': 'png', 'scale': 7}",
    GLASS ", 'output': {'frames': 5, 'fps': 2, 'scale': 2}",
    "'tilemap': 'glass.png', 'water': false, 'output': {'frames': 3}",
};

START_TEST(ffmpeg_and_pngcheck_read_both_compressions) {
    add_glass();
    struct frames fast = test_render("{%s}", scenes[_i]);
    test_override("output.compression", "small");
    struct frames small = test_render("{%s}", scenes[_i]);
    check_with_other_programs(fast);
    check_with_other_programs(small);
    ck_assert_uint_lt(small.file.size, fast.file.size);
    ck_assert_int_eq(small.count, fast.count);
    for (int i = 0; i < fast.count; i++)
        assert_same_image(&small.images[i], &fast.images[i]);
}
END_TEST

START_TEST(the_delays_add_up_at_any_rate) {
    const double rates[] = {0.1, 7, 12.5, 29.97, 90};
    for (size_t i = 0; i < COUNT(rates); i++) {
        struct frames frames =
            test_render("{" LAKE ", 'output': {'frames': 4, 'fps': %g}}", rates[i]);
        ck_assert_double_eq_tol(frames.seconds * rates[i], 4, 0.004);
    }
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("png");
    tcase_add_test(tests, a_translucent_map_survives_in_every_frame);
    tcase_add_loop_test(tests, ffmpeg_and_pngcheck_read_both_compressions, 0, COUNT(scenes));
    tcase_add_test(tests, the_delays_add_up_at_any_rate);
    Suite *suite = suite_create("png");
    suite_add_tcase(suite, tests);
    return suite;
}
