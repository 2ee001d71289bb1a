/* Each format, read by another program, against the APNG of the same scene. */
#include "api/files/json.h"
#include "tests/support/decoders.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#define LAKE                                                                                       \
    "'tilemap': {'rows': ['.T.P.', '.~~~~', '~~d=~', '.~~~:'], 'tile_size': 15}, "                 \
    "'sprites': [{'image': 'tarn:reeds', 'x': 30, 'y': 45, 'sway': 3}]"

/* With show: water, the swaying reeds make pixels turn transparent. */
static const char *const outputs[] = {
    "'frames': 5",
    "'frames': 5, 'show': 'water'",
    "'frames': 3, 'scale': 3, 'compression': 'small', 'palette': 'map'",
    "'frames': 4, 'scale': 1.3, 'show': 'water', 'compression': 'small'",
    "'frames': 3, 'region': [0, 0, 3, 3]",
    "'frames': 1, 'show': 'mask'",
    "'frames': 6, 'show': 'water', 'region': [1, 1, 41, 33], 'pan': [90, 60]",
};

static struct bytes lake(const char *format, const char *output) {
    return test_render_file("{" LAKE ", 'output': {'format': '%s', %s}}", format, output);
}

static void assert_same_frames(struct frames actual, struct frames expected) {
    ck_assert_int_eq(actual.count, expected.count);
    for (int i = 0; i < actual.count; i++)
        assert_same_image(&actual.images[i], &expected.images[i]);
}

START_TEST(webp_is_lossless) {
    assert_same_frames(test_decode_with_pillow(lake("webp", outputs[_i]), NULL),
                       test_decode(lake("apng", outputs[_i])));
}
END_TEST

START_TEST(numbered_frames_are_lossless) {
    struct frames expected = test_decode(lake("apng", outputs[_i]));
    struct bytes zip = lake("frames", outputs[_i]);
    struct text names = {.scope = test_scope()};
    for (int i = 0; i < expected.count; i++) {
        const char *name = scope_format(test_scope(), "water-%04d.png", i + 1);
        text_add(&names, "%s\n", name);
        assert_same_image(test_decode(test_unzip(zip, name)).images, &expected.images[i]);
    }
    ck_assert_str_eq(test_zip_names(zip), text_string(&names));
}
END_TEST

START_TEST(a_sheet_is_lossless) {
    struct frames expected = test_decode(lake("apng", outputs[_i]));
    struct bytes zip = lake("sheet", outputs[_i]);
    const struct image *sheet = test_decode(test_unzip(zip, "water.png")).images;
    json_t *list =
        json_object_get(json_peek(test_scope(), test_unzip(zip, "water.json")), "frames");
    ck_assert_int_eq(json_array_size(list), expected.count);
    int milliseconds = 0;
    for (int i = 0; i < expected.count; i++) {
        struct rect cell;
        int duration = 0;
        ck_assert(!json_unpack(json_array_get(list, i), "{s{sisisisi} si}", "frame", "x", &cell.x,
                               "y", &cell.y, "w", &cell.width, "h", &cell.height, "duration",
                               &duration));
        assert_same_image(test_crop(sheet, cell), &expected.images[i]);
        milliseconds += duration;
    }
    ck_assert_int_eq(milliseconds, lround(expected.count * 1000.0 / 30));
}
END_TEST

START_TEST(a_sheet_plays_as_a_sprite) {
    struct bytes zip = lake("sheet", "'frames': 5, 'fps': 10, 'name': 'my pond'");
    test_add_file("my pond.png", test_unzip(zip, "my pond.png"));
    test_add_file("my pond.json", test_unzip(zip, "my pond.json"));
    test_add_image("ground.png", test_image(75, 60, PIXEL_BLACK));
    assert_same_frames(
        test_render("{'tilemap': 'ground.png', 'water': false, 'output': {'frames': 5, 'fps': 10}, "
                    "'sprites': [{'image': 'my pond.json', 'tag': 'my pond', 'x': 0, 'y': 0, "
                    "'anchor': [0, 0]}]}"),
        test_decode(lake("apng", "'frames': 5, 'fps': 10")));
}
END_TEST

START_TEST(a_gif_is_close_and_never_flickers) {
    struct frames exact = test_decode(lake("apng", outputs[_i]));
    struct frames gif = test_decode_gif(lake("gif", outputs[_i]));
    ck_assert_int_eq(gif.count, exact.count);
    assert_same_frames(test_decode_with_pillow(gif.file, NULL), gif);
    int flickers = 0, wrong_alphas = 0;
    for (int i = 0; i < gif.count; i++) {
        const pixel *now = exact.images[i].pixels, *shown = gif.images[i].pixels;
        for (size_t at = 0; at < rect_area(image_rect(gif.images)); at++) {
            wrong_alphas += alpha_of(shown[at]) != (alpha_of(now[at]) < 128 ? 0 : 255);
            flickers += now[at] == exact.images->pixels[at] && alpha_of(shown[at]) &&
                        shown[at] != gif.images->pixels[at];
        }
        ck_assert_double_lt(test_difference(&gif.images[i], &exact.images[i]).mean, 6);
    }
    ck_assert_int_eq(wrong_alphas, 0);
    ck_assert_int_eq(flickers, 0);
}
END_TEST

START_TEST(water_alone_shows_just_where_the_mask_is_white) {
    struct frames water = test_decode(lake("apng", "'frames': 5, 'show': 'water'"));
    struct frames mask = test_decode(lake("apng", "'frames': 5, 'show': 'mask'"));
    int wrong = 0, vanished = 0;
    for (int i = 1; i < water.count; i++)
        for (size_t at = 0; at < rect_area(image_rect(mask.images)); at++) {
            int alpha = alpha_of(water.images[i].pixels[at]);
            wrong += (alpha > 0) != (mask.images[i].pixels[at] == PIXEL_WHITE);
            vanished += !alpha && alpha_of(water.images[i - 1].pixels[at]);
        }
    ck_assert_int_eq(wrong, 0);
    ck_assert_int_gt(vanished, 0);
}
END_TEST

START_TEST(loops_keep_their_length_at_a_rate_that_browsers_play) {
    const struct {
        int frames;
        double fps;
    } loops[] = {{30, 30}, {7, 12.5}, {61, 60}, {50, 50}, {24, 240}, {10, 100}, {2, 0.1}};
    const char *const formats[] = {"gif", "webp", "apng"};
    for (size_t i = 0; i < COUNT(loops); i++) {
        const char *output =
            scope_format(test_scope(), "'frames': %d, 'fps': %g", loops[i].frames, loops[i].fps);
        int shortest = 0;
        struct frames played = test_decode_with_pillow(lake(formats[_i], output), &shortest);
        ck_assert_double_eq_tol(played.seconds, loops[i].frames / loops[i].fps, _i ? 5e-4 : 5e-3);
        ck_assert_int_gt(shortest, 10);
        ck_assert(played.count == loops[i].frames || loops[i].fps > (_i ? 90 : 50));
    }
}
END_TEST

/* While the camera pans, a GIF's changes cost more than its whole frames. */
START_TEST(small_is_smaller) {
    const char *const formats[] = {"apng", "gif", "webp", "sheet", "frames"};
    const char *fast = "'frames': 8, 'region': [0, 0, 60, 50], 'pan': [90, 60]";
    const char *small = scope_format(test_scope(), "%s, 'compression': 'small'", fast);
    for (size_t i = 0; i < COUNT(formats); i++)
        ck_assert_msg(lake(formats[i], small).size < lake(formats[i], fast).size, "%s", formats[i]);
}
END_TEST

START_TEST(a_zip_is_the_same_in_any_time_zone_and_marks_utf8) {
    setenv("TZ", "EAST-13", true);
    tzset();
    struct bytes zip = lake("frames", "'frames': 2, 'name': 'sjö'");
    setenv("TZ", "WEST11", true);
    tzset();
    ck_assert(test_same_bytes(zip, lake("frames", "'frames': 2, 'name': 'sjö'")));
    ck_assert(zip.data[7] & 8);
    ck_assert_mem_eq(zip.data + 30, "sjö-0001.png", strlen("sjö-0001.png"));
}
END_TEST

START_TEST(a_name_is_a_plain_file_name) {
    const char *const names[] = {"", "..", "a/b", "a\\\\b", "c:d", "a\\nb"};
    for (size_t i = 0; i < COUNT(names); i++) {
        struct error error = test_render_error("{" LAKE ", 'output': {'name': '%s'}}", names[i]);
        ck_assert_str_eq(error.pointer, "/output/name");
    }
}
END_TEST

START_TEST(too_large_for_the_format_is_an_error) {
    test_add_image("strip.png", test_image(300, 1, PIXEL_WHITE));
    struct error error = test_render_error(
        "{'tilemap': 'strip.png', 'water': false, 'output': {'format': 'webp', 'scale': 64}}");
    ck_assert_int_eq(error.code, ERROR_TOO_LARGE);
    assert_contains(error.detail, "at most 16383");
    error =
        test_render_error("{" LAKE ", 'output': {'format': 'sheet', 'scale': 8, 'frames': 900}}");
    ck_assert_int_eq(error.code, ERROR_TOO_LARGE);
    ck_assert_str_eq(error.pointer, "/output/frames");
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("formats");
    tcase_add_loop_test(tests, webp_is_lossless, 0, COUNT(outputs));
    tcase_add_loop_test(tests, numbered_frames_are_lossless, 0, COUNT(outputs));
    tcase_add_loop_test(tests, a_sheet_is_lossless, 0, COUNT(outputs));
    tcase_add_test(tests, a_sheet_plays_as_a_sprite);
    tcase_add_loop_test(tests, a_gif_is_close_and_never_flickers, 0, COUNT(outputs));
    tcase_add_test(tests, water_alone_shows_just_where_the_mask_is_white);
    tcase_add_loop_test(tests, loops_keep_their_length_at_a_rate_that_browsers_play, 0, 3);
    tcase_add_test(tests, small_is_smaller);
    tcase_add_test(tests, a_zip_is_the_same_in_any_time_zone_and_marks_utf8);
    tcase_add_test(tests, a_name_is_a_plain_file_name);
    tcase_add_test(tests, too_large_for_the_format_is_an_error);
    Suite *suite = suite_create("formats");
    suite_add_tcase(suite, tests);
    return suite;
}
