/* What sprites do to the water, and it to them. Land lies above y = 32. */
#include "tests/support/frames.h"

#include <stdlib.h>

#define SEA rgba(40, 90, 180, 255)
#define RED rgba(255, 0, 0, 255)

enum {
    WIDTH = 256,
    HEIGHT = 128,
    BANK = 32
};

#define RIPPLES "'ripples': {'strength': 1, 'rings': 1, 'reach': 12, 'wakes': 1, 'wake_length': 40}"
#define CONTACT "'contact': {'width': 4, 'color': '#fff', 'distortion': 0}"

/* The sprite is a red post, 8 pixels wide and 12 high. */
static struct frames sea(const char *effects, const char *water, const char *sprite,
                         const char *output) {
    test_add_image("sea.png", test_image(WIDTH, HEIGHT, SEA));
    test_add_image("post.png", test_image(8, 12, RED));
    test_only_effects(effects);
    return test_render(
        "{'tilemap': 'sea.png', 'sprites': [{'image': 'post.png', 'reflection': false, %s}], "
        "'water': {'where': {'rect': [0, 32, 256, 96]}, %s}, 'output': {%s}}",
        sprite, water, output);
}

/* The bounds of what is neither still water nor the post, within an area. */
static struct rect stirred_in(const struct image *image, struct rect area) {
    struct rect bounds = {0};
    rect_each (x, y, area)
        if (*image_at(image, x, y) != SEA && *image_at(image, x, y) != RED)
            bounds = rect_union(bounds, (struct rect){x, y, 1, 1});
    return bounds;
}

static struct rect stirred_over(struct frames frames) {
    struct rect bounds = {0};
    for (int i = 0; i < frames.count; i++)
        bounds = rect_union(bounds, stirred_in(&frames.images[i], image_rect(frames.images)));
    return bounds;
}

START_TEST(a_wake_trails_its_sprite_and_widens) {
    /* Half way there, and half way back. */
    struct frames frames = sea("ripples", RIPPLES, "'path': [[28, 80], [228, 80]], 'speed': 20",
                               "'frames': 2, 'fps': 0.1, 'time': 5");
    for (int i = 0; i < 2; i++) {
        const struct image *frame = &frames.images[i];
        ck_assert_int_eq(test_bounds_of(frame, RED).x, 124);
        struct rect wake = stirred_in(frame, image_rect(frame));
        int left = 128 - wake.x, right = wake.x + wake.width - 128, back = i ? 1 : -1;
        ck_assert_int_le(i ? left : right, 6);
        ck_assert_int_le(abs((i ? right : left) - 38), 8);
        struct rect near = stirred_in(frame, (struct rect){128 + back * 8, 0, 1, HEIGHT});
        struct rect far = stirred_in(frame, (struct rect){128 + back * 26, 0, 1, HEIGHT});
        ck_assert_int_gt(far.height, near.height + 4);
        ck_assert_int_le(abs(2 * far.y + far.height - 2 * 80), 2);
    }
}
END_TEST

static const char *const long_paths[] = {"[[28, 80], [228, 80]]",
                                         "[[28, 80], [40, 80], [228, 80], [228, 99], [28, 80]]"};

START_TEST(a_sprite_keeps_its_speed_on_a_path_too_long_for_the_loop) {
    for (int speed = 8; speed <= 72; speed *= 3) {
        struct frames frames =
            sea("", "'rain': false",
                scope_format(test_scope(), "'path': %s, 'speed': %d", long_paths[_i], speed),
                "'frames': 8, 'fps': 4");
        for (int i = 0; i < frames.count; i++)
            ck_assert_int_eq(test_bounds_of(&frames.images[i], RED).x,
                             24 + min_int(i, 8 - i) * speed / 4);
    }
}
END_TEST

START_TEST(rings_surround_only_a_sprite_that_stands_in_water) {
    struct rect rings =
        stirred_over(sea("ripples", RIPPLES, "'x': 100, 'y': 80", "'frames': 8, 'fps': 4"));
    ck_assert_int_le(abs(2 * rings.x + rings.width - 2 * 100), 2);
    ck_assert_int_le(abs(2 * rings.y + rings.height - 2 * 80), 2);
    ck_assert(rings.width > 24 && rings.width < 44 && rings.height > 12);
    const char *const dry[] = {"'x': 100, 'y': 30", "'x': 100, 'y': 80, 'height': 5",
                               "'x': 100, 'y': 80, 'ripples': false"};
    for (size_t i = 0; i < COUNT(dry); i++)
        ck_assert_msg(!stirred_over(sea("ripples", RIPPLES, dry[i], "'frames': 8, 'fps': 4")).width,
                      "rings around %s", dry[i]);
}
END_TEST

START_TEST(a_sprite_is_submerged_in_water_and_whole_on_land) {
    const struct image *wet =
        sea("", "'rain': false", "'x': 100, 'y': 80, 'submerged': 5", "'format': 'png'").images;
    struct rect above = test_bounds_of(wet, RED), below = stirred_in(wet, image_rect(wet));
    ck_assert(above.y == 73 && above.height == 7);
    ck_assert(below.x == 96 && below.width == 8 && below.y == 80 && below.height == 5);
    struct rect dry = test_bounds_of(
        sea("", "'rain': false", "'x': 100, 'y': 20, 'submerged': 5", "'format': 'png'").images,
        RED);
    ck_assert(dry.y == 8 && dry.height == 12);
}
END_TEST

static const char *const loops[] = {"'frames': 12, 'fps': 4", "'frames': 12, 'fps': 8",
                                    "'frames': 12, 'fps': 5, 'loop': false, 'time': 100000",
                                    "'frames': 12, 'fps': 4, 'tileable': true"};

START_TEST(a_floating_sprite_bobs_with_the_shaders_wave) {
    /* The mirrored sky shows the wave. It moves with the plane, and a little more with height. */
    const double sky_gain = 1.24;
    test_add_image("chart.png", test_gradient(WIDTH, HEIGHT));
    test_override("sky", "{\"image\": \"chart.png\", \"speed\": 0}");
    struct frames frames =
        sea("waves sky reflection",
            "'waves': {'height': 10, 'length': 150, 'period': 2, 'direction': 30}, "
            "'reflection': {'sky': 1, 'sheen': 0}",
            "'x': 100, 'y': 80, 'floats': true, 'anchor': [2, 1]", loops[_i]);
    int lowest = 0, highest = 0;
    for (int i = 0; i < frames.count; i++) {
        int lift = 68 - test_bounds_of(&frames.images[i], RED).y;
        int shown = channel_of(*image_at(&frames.images[i], 100, 80), 1) - 80;
        ck_assert_double_eq_tol(lift, shown / sky_gain, 1.3);
        lowest = min_int(lowest, lift);
        highest = max_int(highest, lift);
    }
    ck_assert(lowest <= -6 && highest >= 6);
}
END_TEST

START_TEST(foam_lies_where_land_and_sprites_meet_the_water) {
    const struct image *image =
        sea("contact", CONTACT, "'x': 100, 'y': 80", "'format': 'png'").images;
    struct rect bank =
        test_bounds_of(test_crop(image, (struct rect){0, 0, WIDTH, 56}), PIXEL_WHITE);
    ck_assert(bank.y == BANK && bank.width == WIDTH);
    ck_assert_int_eq(bank.height, 4);
    struct rect collar =
        test_bounds_of(test_crop(image, (struct rect){60, 56, 80, 48}), PIXEL_WHITE);
    ck_assert_int_le(abs(2 * collar.x + collar.width - 80), 2);
    ck_assert_int_le(abs(2 * collar.y + collar.height - 48), 2);
    ck_assert(collar.width > 12 && collar.width < 28);
    ck_assert_int_eq(stirred_in(image, (struct rect){130, 44, 100, 60}).width, 0);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("afloat");
    tcase_add_test(tests, a_wake_trails_its_sprite_and_widens);
    tcase_add_test(tests, rings_surround_only_a_sprite_that_stands_in_water);
    tcase_add_test(tests, a_sprite_is_submerged_in_water_and_whole_on_land);
    tcase_add_loop_test(tests, a_floating_sprite_bobs_with_the_shaders_wave, 0, COUNT(loops));
    tcase_add_test(tests, foam_lies_where_land_and_sprites_meet_the_water);
    tcase_add_loop_test(tests, a_sprite_keeps_its_speed_on_a_path_too_long_for_the_loop, 0,
                        COUNT(long_paths));
    Suite *suite = suite_create("afloat");
    suite_add_tcase(suite, tests);
    return suite;
}
