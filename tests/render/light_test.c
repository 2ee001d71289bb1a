/* The scene's light: its grade, its lamps, and their streaks on the water. */
#include "tests/support/frames.h"

#include "render/base/random.h"

#include <string.h>

#define SAND 0xff90b0c0U
#define NIGHT "'time': 'night', 'path_width': 0"
#define LAMP "'lamps': [{'x': 40, 'y': 24, 'radius': 20}]"

enum {
    SIDE = 128
};

static int brightness(const struct image *image, int x, int y) {
    pixel color = *image_at(image, x, y);
    return channel_of(color, 0) + channel_of(color, 1) + channel_of(color, 2);
}

static const struct image *dry(const char *light) {
    test_add_image("land.png", test_image(SIDE, SIDE, SAND));
    return test_render_still("{'tilemap': 'land.png', 'water': false, 'light': %s}", light);
}

static struct frames lake(const char *style, const char *light) {
    test_add_image("lake.png", test_image(SIDE, SIDE, rgba(40, 90, 180, 255)));
    return test_render("{'tilemap': 'lake.png', 'light': {%s}, 'output': {'frames': 4, 'fps': 2}, "
                       "'water': {'style': '%s', 'where': {'rect': [16, 32, 64, 96]}}}",
                       light, style);
}

/* One engine renders these in turn, so a kept still must not hide the change either. */
START_TEST(the_hour_grades_a_map_with_no_water) {
    assert_same_image(dry("false"), test_image(SIDE, SIDE, SAND));
    assert_same_image(dry("{'time': 'day'}"), test_image(SIDE, SIDE, SAND));
    const struct image *dusk = dry("{'time': 'dusk'}"), *night = dry("{'time': 'night'}");
    ck_assert_int_lt(brightness(dusk, 0, 0), brightness(dry("false"), 0, 0));
    ck_assert_int_lt(brightness(night, 0, 0), brightness(dusk, 0, 0));
    ck_assert_int_gt(channel_of(*dusk->pixels, 0), channel_of(*dusk->pixels, 2) + 60);
    ck_assert_int_lt(channel_of(*night->pixels, 0), channel_of(*night->pixels, 2));
}
END_TEST

START_TEST(a_glow_falls_off_in_steps_within_its_radius) {
    const struct image *lit = dry("{" NIGHT ", " LAMP "}");
    struct rect glow = test_difference(lit, dry("{" NIGHT "}")).bounds;
    ck_assert(glow.x == 20 && glow.y == 4 && glow.width == 40 && glow.height == 40);
    int steps = 0;
    for (int x = 41; x < SIDE; x++) {
        ck_assert_int_le(brightness(lit, x, 24), brightness(lit, x - 1, 24));
        steps += brightness(lit, x, 24) < brightness(lit, x - 1, 24);
    }
    ck_assert_int_eq(steps, 4);
}
END_TEST

/* Water with no effects is the art, graded by the shader instead of by C. */
START_TEST(land_and_water_get_the_same_grade) {
    test_add_image("land.png", test_gradient(SIDE, SIDE));
    const char *light = "'light': {'time': 'night', 'streaks': 0, " LAMP "}";
    test_only_effects("light");
    const struct image *wet = test_render_still(
        "{'tilemap': 'land.png', %s, 'water': {'where': {'rect': [0, 0, 128, 128]}}}", light);
    const struct image *land =
        test_render_still("{'tilemap': 'land.png', %s, 'water': false}", light);
    ck_assert_int_le(test_difference(wet, land).most, 1);
}
END_TEST

START_TEST(a_moving_sprite_is_lit_where_it_is) {
    test_add_image("land.png", test_image(SIDE, SIDE, SAND));
    test_add_image("box.png", test_image(12, 12, SAND));
    struct frames frames = test_render(
        "{'tilemap': 'land.png', 'water': {'where': {'rect': [100, 0, 28, 8]}}, 'sprites': "
        "[{'image': 'box.png', 'path': [[10, 30], [70, 30]], 'speed': 60}], "
        "'light': {" NIGHT ", " LAMP "}, 'output': {'frames': 4, 'fps': 2}}");
    const struct rect land = {0, 0, 96, SIDE};
    for (int i = 0; i < frames.count; i++)
        assert_same_image(test_crop(&frames.images[i], land),
                          test_crop(dry("{" NIGHT ", " LAMP "}"), land));
}
END_TEST

START_TEST(a_lamp_lays_a_long_broken_streak_in_every_style) {
    const struct rect beyond_glow = {0, 48, SIDE, SIDE - 48};
    test_each_style (style) {
        if (strcmp(style, "lava") == 0 || strcmp(style, "underwater") == 0) /* no mirror */
            continue;
        struct frames lit = lake(style, NIGHT ", " LAMP), dark = lake(style, NIGHT);
        struct difference streak = test_difference(test_crop(lit.images, beyond_glow),
                                                   test_crop(dark.images, beyond_glow));
        ck_assert_msg(streak.bounds.height > streak.bounds.width && streak.bounds.x < 40 &&
                          streak.bounds.x + streak.bounds.width > 40,
                      "%s has no streak under the lamp", style);
        int rises = 0;
        for (int y = 49; y < 96; y++)
            rises += brightness(lit.images, 40, y) > brightness(lit.images, 40, y - 1) + 40;
        ck_assert_msg(rises >= 3, "%s has a streak with %d breaks", style, rises);
    }
}
END_TEST

START_TEST(lava_keeps_its_own_light) {
    const struct rect open = {24, 40, 48, 80};
    assert_same_image(test_crop(lake("lava", "'time': 'night', " LAMP).images, open),
                      test_crop(lake("lava", "").images, open));
}
END_TEST

START_TEST(the_moon_finds_the_water_and_can_be_moved) {
    const struct image *dark = lake("pixel", NIGHT).images;
    struct rect path = test_difference(lake("pixel", "'time': 'night'").images, dark).bounds;
    ck_assert(path.x > 16 && path.x + path.width <= 80 && path.y >= 32 && path.height > 80);
    struct rect moved =
        test_difference(lake("pixel", "'time': 'night', 'path_offset': -0.16").images, dark).bounds;
    ck_assert_int_lt(moved.x, path.x - 10);
}
END_TEST

START_TEST(a_region_is_lit_as_that_part_of_the_whole) {
    for (uint32_t seed = 0; seed < 4; seed++) {
        struct text lamps = {.scope = test_scope()};
        text_add(&lamps, "'time': 'dusk', 'lamps': [");
        for (uint32_t i = 0; i < 12; i += 3)
            text_add(&lamps, "%s{'x': %d, 'y': %d, 'radius': %d}", i ? ", " : "",
                     (int)(random_mix(seed, i) % 200) - 36,
                     (int)(random_mix(seed, i + 1) % 200) - 72,
                     (int)(random_mix(seed, i + 2) % 60) + 1);
        text_add(&lamps, "]");
        const struct image *whole = lake("pixel", text_string(&lamps)).images;
        test_override("output.region", "[70, 90, 40, 30]");
        assert_same_image(lake("pixel", text_string(&lamps)).images,
                          test_crop(whole, (struct rect){70, 90, 40, 30}));
    }
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("light");
    tcase_add_test(tests, the_hour_grades_a_map_with_no_water);
    tcase_add_test(tests, a_glow_falls_off_in_steps_within_its_radius);
    tcase_add_test(tests, land_and_water_get_the_same_grade);
    tcase_add_test(tests, a_moving_sprite_is_lit_where_it_is);
    tcase_add_test(tests, a_lamp_lays_a_long_broken_streak_in_every_style);
    tcase_add_test(tests, lava_keeps_its_own_light);
    tcase_add_test(tests, the_moon_finds_the_water_and_can_be_moved);
    tcase_add_test(tests, a_region_is_lit_as_that_part_of_the_whole);
    Suite *suite = suite_create("light");
    suite_add_tcase(suite, tests);
    return suite;
}
