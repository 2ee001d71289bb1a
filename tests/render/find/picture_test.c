/* Water in a plain image, which has only its look and its setting to go by. */
#include "tests/support/sketch.h"

#define GRASS rgba(70, 160, 60, 255)
#define SAND rgba(230, 210, 140, 255)

static const struct rect whole = {0, 0, 320, 240};
static struct image *picture, *expected;

static void paint(struct rect area, pixel color, bool wet) {
    test_fill(picture, area, color);
    test_fill(expected, area, wet ? PIXEL_WHITE : PIXEL_BLACK);
}

static void start(pixel color, bool wet) {
    picture = test_image(whole.width, whole.height, 0);
    expected = test_image(whole.width, whole.height, 0);
    paint(whole, color, wet);
}

/* Lightens dashes of the water. */
static void ripple(int by) {
    rect_each (x, y, whole) {
        pixel *at = image_at(picture, x, y);
        if (*image_at(expected, x, y) == PIXEL_WHITE && (x / 4 + y) % 5 == 0)
            *at += rgba(by, by, by, 0);
    }
}

static void assert_found(void) {
    test_add_image("plain.png", picture);
    assert_same_image(sketch_mask("plain.png", NULL), expected);
}

static void assert_dry(void) {
    test_add_image("plain.png", picture);
    assert_same_image(test_render_still("{'tilemap': 'plain.png'}"), picture);
}

START_TEST(a_flat_sea_is_known_by_its_beach) {
    start(SKETCH_BLUE, true);
    paint((struct rect){60, 50, 120, 90}, SAND, false);
    paint((struct rect){130, 110, 120, 80}, SAND, false);
    assert_found();
}
END_TEST

START_TEST(a_sky_over_dunes_has_no_beach) {
    start(SKETCH_BLUE, false);
    paint((struct rect){0, 170, 320, 70}, SAND, false);
    paint((struct rect){130, 110, 120, 80}, SAND, false);
    assert_dry();
}
END_TEST

START_TEST(a_mint_sky_is_not_open_country) {
    start(rgba(165, 228, 195, 255), false);
    paint((struct rect){0, 130, 200, 110}, rgba(17, 32, 36, 255), true);
    paint((struct rect){0, 120, 200, 10}, GRASS, false);
    paint((struct rect){200, 120, 20, 120}, rgba(110, 80, 50, 255), false);
    ripple(6);
    assert_dry();
}
END_TEST

START_TEST(a_roof_in_the_desert_has_no_beach) {
    start(SAND, false);
    paint((struct rect){100, 80, 96, 64}, SKETCH_BLUE, true);
    ripple(12);
    assert_dry();
}
END_TEST

START_TEST(a_river_may_cross_open_country_in_a_band) {
    start(GRASS, false);
    paint((struct rect){0, 150, 320, 50}, rgba(60, 110, 150, 255), true);
    ripple(12);
    assert_found();
}
END_TEST

START_TEST(a_dark_lake_winds_through_open_country) {
    start(GRASS, false);
    for (int i = 0; i < 7; i++)
        paint((struct rect){20 + 30 * i, 20 + 20 * i, 90, 70}, rgba(29, 37, 44, 255), true);
    ripple(6);
    assert_found();
}
END_TEST

START_TEST(a_river_keeps_off_an_icy_ledge_that_it_touches) {
    start(GRASS, false);
    paint((struct rect){0, 100, 200, 10}, rgba(110, 160, 220, 255), false);
    paint((struct rect){200, 0, 64, 240}, SKETCH_BLUE, true);
    ripple(12);
    test_add_image("plain.png", picture);
    const struct image *mask = sketch_mask("plain.png", NULL);
    /* Beside the river, the ledge cannot be told from shallows. */
    rect_each (x, y, whole)
        if (x < 168 || x >= 200)
            ck_assert_uint_eq(*image_at(mask, x, y), *image_at(expected, x, y));
}
END_TEST

START_TEST(a_pond_keeps_out_of_teal_grass) {
    start(rgba(52, 173, 161, 255), false);
    for (int y = 0; y < whole.height; y += 6)
        paint((struct rect){0, y, whole.width, 3}, rgba(60, 170, 110, 255), false);
    for (int i = 0; i < 4; i++)
        paint((struct rect){54 + 30 * i, 24 + 30 * i, 72, 72}, rgba(52, 173, 161, 255), false);
    for (int i = 0; i < 4; i++)
        paint((struct rect){60 + 30 * i, 30 + 30 * i, 60, 60}, rgba(37, 125, 155, 255), true);
    ripple(12);
    assert_found();
}
END_TEST

/* To select the rug would be to select the floor, which is a shade of it. */
START_TEST(a_blue_rug_does_not_flood_a_blue_floor) {
    start(GRASS, false);
    paint((struct rect){45, 15, 180, 180}, rgba(130, 150, 190, 255), false);
    for (int i = 0; i < 4; i++)
        paint((struct rect){60 + 30 * i, 30 + 30 * i, 60, 60}, rgba(37, 125, 175, 255), true);
    ripple(12);
    assert_dry();
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("picture");
    tcase_add_test(tests, a_flat_sea_is_known_by_its_beach);
    tcase_add_test(tests, a_sky_over_dunes_has_no_beach);
    tcase_add_test(tests, a_mint_sky_is_not_open_country);
    tcase_add_test(tests, a_roof_in_the_desert_has_no_beach);
    tcase_add_test(tests, a_river_may_cross_open_country_in_a_band);
    tcase_add_test(tests, a_dark_lake_winds_through_open_country);
    tcase_add_test(tests, a_river_keeps_off_an_icy_ledge_that_it_touches);
    tcase_add_test(tests, a_pond_keeps_out_of_teal_grass);
    tcase_add_test(tests, a_blue_rug_does_not_flood_a_blue_floor);
    Suite *suite = suite_create("picture");
    suite_add_tcase(suite, tests);
    return suite;
}
