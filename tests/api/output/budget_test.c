/* What output.max_bytes gives up, and what it keeps. */
#include "api/output/budget.h"
#include "tests/support/decoders.h"

#include <string.h>

#define LAKE "'tilemap': {'rows': ['.T.P.', '.~~~~', '~~d=~', '.~~~:'], 'tile_size': 32}"

/* The default has a few shades, and the other more than a palette holds. */
static const char *const waters[] = {"{}", "{'ramps': false}"};
static const char *const formats[] = {"apng", "gif", "webp", "sheet", "frames"};

static struct result encoded(const char *scene, size_t budget) {
    struct request request = test_request("{%s, 'max_bytes': %zu}}", scene, budget);
    struct result result = engine_render(test_scope(), test_engine(), &request);
    ck_assert_uint_le(pieces_size(result.pieces), budget);
    return result;
}

START_TEST(a_budget_is_kept_and_what_it_cost_is_told) {
    const char *scene =
        scope_format(test_scope(), LAKE ", 'water': %s, 'output': {'format': '%s', 'frames': 12",
                     waters[_i % 2], formats[_i / 2]);
    struct result full = encoded(scene, 1 << 30);
    ck_assert_ptr_null(full.reduced);
    ck_assert_ptr_null(encoded(scene, pieces_size(full.pieces)).reduced);
    assert_contains(encoded(scene, pieces_size(full.pieces) / 8).reduced, "fps=");
}
END_TEST

/* 48 rows of land, with a hue of its own in each column, over 48 rows of water. */
static struct image *shore(int rows_of_hues) {
    struct image *map = test_image(96, 96, rgba(50, 110, 190, 255));
    rect_each (x, y, ((struct rect){0, 0, 96, 48}))
        *image_at(map, x, y) = rgba(x * 37 % 256, x * 101 % 256, y % rows_of_hues * 30, 255);
    return map;
}

/* Over 13 frames, which no step divides. The second map has more colours than a palette. */
START_TEST(frames_and_shades_go_before_the_land_and_the_size) {
    struct image *map = shore(_i / 2 ? 8 : 1);
    test_add_image("map.png", map);
    const char *scene = scope_format(
        test_scope(),
        "'tilemap': 'map.png', 'water': {'where': {'rect': [0, 48, 96, 48]}%s}, 'output': "
        "{'frames': 13",
        _i % 2 ? ", 'ramps': false" : "");
    const struct rect land = {0, 0, 96, 32};
    bool slower_and_exact = false;
    for (size_t budget = pieces_size(encoded(scene, 1 << 30).pieces);;) {
        const char *told = encoded(scene, budget).reduced, *reduced = told ? told : "";
        struct frames frames = test_render("{%s, 'max_bytes': %zu}}", scene, budget);
        ck_assert_double_eq_tol(frames.seconds, 13 / 30.0, 1e-3);
        ck_assert_int_eq(frames.count < 13, strstr(reduced, "fps=") != NULL);
        if (strstr(reduced, "scale=")) {
            ck_assert_int_eq(frames.images->width, 48);
            break;
        }
        if (strstr(reduced, "colors=")) {
            ck_assert(_i / 2 && frames.count == 2);
        } else {
            for (int i = 0; i < frames.count; i++)
                assert_same_image(test_crop(&frames.images[i], land), test_crop(map, land));
            slower_and_exact |= frames.count < 13;
        }
        budget = frames.file.size * 4 / 5;
    }
    ck_assert(slower_and_exact);
}
END_TEST

/* Each cel has a colour that no other frame has, so a sample of the frames would miss it. */
START_TEST(a_sprite_keeps_its_colours_in_every_frame) {
    struct image *strip = test_image(8 * 12, 8, 0);
    rect_each (x, y, image_rect(strip))
        *image_at(strip, x, y) = rgba(255, x / 8 * 20, 7, 255);
    test_add_image("strip.png", strip);
    const char *scene = scope_format(
        test_scope(),
        LAKE ", 'water': {'ramps': false}, 'sprites': [{'image': 'strip.png', 'frames': 12, 'fps': "
             "6, 'x': 8, 'y': 12}], 'output': {'frames': 12, 'fps': 6, 'compression': 'small'");
    size_t budget = pieces_size(encoded(scene, 1 << 30).pieces) * 4 / 5;
    ck_assert_str_eq(encoded(scene, budget).reduced, "shades=64");
    struct frames frames = test_render("{%s, 'max_bytes': %zu}}", scene, budget);
    for (int i = 0; i < 12; i++)
        ck_assert_uint_eq(*image_at(&frames.images[i], 8, 8), *image_at(strip, 8 * i, 0));
}
END_TEST

START_TEST(every_lower_scale_is_a_whole_ratio) {
    struct output output = {.frames = 2 + _i * 7,
                            .fps = 30,
                            .scale = 0.3 + _i * 0.37,
                            .region = {0, 0, 500, 300},
                            .max_bytes = 1000};
    struct quality quality = budget_start(&output), last = quality;
    while (budget_lower(&quality, &output, &(struct attempt_result){.size = 1001},
                        &(struct scene_colors){0})) {
        double ratio = fmax(quality.scale, 1 / quality.scale);
        ck_assert(quality.scale == output.scale || fabs(ratio - round(ratio)) < 1e-9);
        ck_assert(quality.scale < last.scale || quality.frames <= last.frames);
        ck_assert_int_ge(quality.frames, 2);
        last = quality;
    }
    ck_assert_double_eq(quality.scale, 0.1);
}
END_TEST

START_TEST(an_impossible_budget_is_an_error) {
    struct error error = test_render_error(
        "{" LAKE ", 'output': {'format': '%s', 'frames': 12, 'max_bytes': 100}}", formats[_i]);
    ck_assert_str_eq(error.pointer, "/output/max_bytes");
    assert_contains(error.detail, "cannot be made to fit 100 bytes");
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("budget");
    tcase_add_loop_test(tests, a_budget_is_kept_and_what_it_cost_is_told, 0, 2 * COUNT(formats));
    tcase_add_loop_test(tests, frames_and_shades_go_before_the_land_and_the_size, 0, 4);
    tcase_add_test(tests, a_sprite_keeps_its_colours_in_every_frame);
    tcase_add_loop_test(tests, every_lower_scale_is_a_whole_ratio, 0, 12);
    tcase_add_loop_test(tests, an_impossible_budget_is_an_error, 0, COUNT(formats));
    Suite *suite = suite_create("budget");
    suite_add_tcase(suite, tests);
    return suite;
}
