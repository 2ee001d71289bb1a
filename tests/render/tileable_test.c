#include "tests/support/frames.h"

static const char *const styles[] = {"pixel", "river", "toon", "shimmer"};

enum {
    WIDTH = 160,
    HEIGHT = 96
};

/* Over all frames, how unlike two columns are, or two rows. */
static double step_between(struct frames frames, bool across, int first, int second) {
    double sum = 0;
    for (int i = 0; i < frames.count; i++) {
        struct rect a =
            across ? (struct rect){first, 0, 1, HEIGHT} : (struct rect){0, first, WIDTH, 1};
        struct rect b =
            across ? (struct rect){second, 0, 1, HEIGHT} : (struct rect){0, second, WIDTH, 1};
        sum +=
            test_difference(test_crop(&frames.images[i], a), test_crop(&frames.images[i], b)).mean;
    }
    return sum;
}

/* The step across the edge, over the largest step inside. */
static double seam_of(struct frames frames, bool across) {
    int size = across ? WIDTH : HEIGHT;
    double largest = 0;
    for (int i = 1; i < size; i++)
        largest = fmax(largest, step_between(frames, across, i - 1, i));
    return step_between(frames, across, size - 1, 0) / largest;
}

static struct frames open_sea(const char *style, int x, int y, bool tileable) {
    test_add_image("sea.png", test_image(2 * WIDTH, 2 * HEIGHT, rgba(58, 127, 184, 255)));
    return test_render("{'tilemap': 'sea.png', 'water': {'style': '%s', 'where': {'at': [0, 0]}, "
                       "'flow': {'direction': [1, 0.5]}}, 'output': {'frames': 12, 'fps': 6, "
                       "'region': [%d, %d, %d, %d], 'tileable': %s}}",
                       style, x, y, WIDTH, HEIGHT, tileable ? "true" : "false");
}

/* How many pixels differ between a tile and the one that comes after it, down and to the right. */
static int mismatch(const char *style, bool tileable) {
    return test_difference(&open_sea(style, 0, 0, tileable).images[5],
                           &open_sea(style, WIDTH, HEIGHT, tileable).images[5])
        .count;
}

START_TEST(the_water_carries_on_into_its_own_start) {
    ck_assert_int_lt(mismatch(styles[_i], true), WIDTH * HEIGHT / 500);
    ck_assert_int_gt(mismatch(styles[_i], false), WIDTH * HEIGHT / 20);
}
END_TEST

START_TEST(raindrops_cross_the_edges) {
    for (int tileable = 0; tileable < 2; tileable++) {
        test_only_effects("rain flow");
        test_override("water.rain", "{\"rate\": 300, \"size\": 30}");
        struct frames frames = open_sea("pixel", 0, 0, tileable);
        ck_assert_int_eq(seam_of(frames, true) < 1.05, tileable);
        ck_assert(!tileable || seam_of(frames, false) < 1.05);
    }
}
END_TEST

START_TEST(a_side_view_cannot_tile) {
    struct error error = test_render_error(
        "{'tilemap': {'rows': ['~']}, 'water': {'style': 'side'}, 'output': {'tileable': true}}");
    ck_assert_str_eq(error.pointer, "/output/tileable");
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("tileable");
    tcase_add_loop_test(tests, the_water_carries_on_into_its_own_start, 0, COUNT(styles));
    tcase_add_test(tests, raindrops_cross_the_edges);
    tcase_add_test(tests, a_side_view_cannot_tile);
    Suite *suite = suite_create("tileable");
    suite_add_tcase(suite, tests);
    return suite;
}
