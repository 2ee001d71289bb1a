/* The sky and the shore's ripples, each with all other effects off. */
#include "tests/support/frames.h"

#define SEA rgba(40, 90, 180, 255)
#define RED rgba(255, 0, 0, 255)
#define YELLOW rgba(255, 255, 0, 255)

enum {
    SIDE = 128
};

static struct frames mirror_of(const char *sky) {
    test_add_image("sea.png", test_image(SIDE, SIDE, SEA));
    test_only_effects("reflection sky");
    return test_render("{'tilemap': 'sea.png', 'sky': %s, 'output': {'frames': 8, 'fps': 4}, "
                       "'water': {'where': {'rect': [0, 0, 128, 128]}, 'reflection': {'sky': 1}}}",
                       sky);
}

static struct frames clouds(double cover, int speed, int direction) {
    return mirror_of(scope_format(test_scope(),
                                  "{'color': '#f00', 'cloud_color': '#ff0', 'size': 24, 'steps': 1,"
                                  "'clouds': %g, 'speed': %d, 'direction': %d}",
                                  cover, speed, direction));
}

/* The shift to the right, within 3 pixels, that best takes an area of one frame to the next. */
static int shift_between(const struct image *before, const struct image *after, struct rect area) {
    int best = 0;
    double least = INFINITY;
    for (int shift = -3; shift <= 3; shift++) {
        struct rect moved = {area.x + shift, area.y, area.width, area.height};
        double gap = test_difference(test_crop(before, area), test_crop(after, moved)).mean;
        if (gap < least) {
            least = gap;
            best = shift;
        }
    }
    return best;
}

START_TEST(the_water_mirrors_the_skys_colour_or_none) {
    assert_same_image(clouds(0, 4, 0).images, test_image(SIDE, SIDE, RED));
    assert_same_image(clouds(1, 4, 0).images, test_image(SIDE, SIDE, YELLOW));
    assert_same_image(mirror_of("false").images, test_image(SIDE, SIDE, SEA));
}
END_TEST

START_TEST(more_clouds_cover_more_of_the_sky) {
    int before = 0;
    for (int tenths = 3; tenths <= 7; tenths += 2) {
        int covered =
            test_difference(clouds(tenths / 10.0, 0, 0).images, test_image(SIDE, SIDE, RED)).count;
        ck_assert_int_gt(covered, before);
        before = covered;
    }
    ck_assert_int_lt(before, SIDE * SIDE);
}
END_TEST

static const char *const loops[] = {"false", "true"};

START_TEST(clouds_drift_the_way_they_are_told) {
    struct frames resting = clouds(0.5, 0, 0);
    assert_same_image(&resting.images[3], &resting.images[0]);
    for (int sign = -1; sign <= 1; sign += 2) {
        test_override("output.loop", loops[_i]);
        struct frames frames = clouds(0.5, 8, sign > 0 ? 0 : 180);
        int travelled = 0;
        for (int i = 1; i < frames.count; i++)
            travelled += shift_between(&frames.images[i - 1], &frames.images[i],
                                       (struct rect){4, 0, SIDE - 8, SIDE});
        ck_assert_int_gt(travelled * sign, 0);
    }
}
END_TEST

START_TEST(clouds_never_rest_in_a_short_loop) {
    struct frames frames = mirror_of("{'size': 64, 'speed': 8, 'clouds': 0.5}");
    for (int i = 0; i < frames.count; i++)
        ck_assert_int_ge(shift_between(&frames.images[i], &frames.images[(i + 1) % frames.count],
                                       (struct rect){4, 0, SIDE - 8, SIDE}),
                         1);
}
END_TEST

START_TEST(a_sky_image_repeats_over_the_water) {
    struct image *sky = test_image(20, 12, RED), *expected = test_image(SIDE, SIDE, 0);
    test_fill(sky, (struct rect){3, 2, 7, 4}, YELLOW);
    test_add_image("sky.png", sky);
    rect_each (x, y, image_rect(expected))
        *image_at(expected, x, y) = *image_at(sky, x % 20, y % 12);
    assert_same_image(mirror_of("{'image': 'sky.png', 'speed': 0}").images, expected);
}
END_TEST

/* Land from x = 56 to 72, with water to either side. */
static struct frames ripples(int speed) {
    test_add_image("sea.png", test_image(SIDE, 8, SEA));
    test_only_effects("shore");
    return test_render(
        "{'tilemap': 'sea.png', 'output': {'frames': 8, 'fps': 4}, 'water': {"
        "'where': [{'rect': [0, 0, 56, 8]}, {'rect': [72, 0, 56, 8]}], 'shore': {'strength': 1, "
        "'color': '#fff', 'reach': 40, 'spacing': 8, 'speed': %d, 'distortion': 0, 'steps': 0}}}",
        speed);
}

START_TEST(ripples_move_away_from_the_shore_at_their_speed) {
    const struct rect left = {28, 0, 24, 8}, right = {76, 0, 24, 8};
    const int speeds[] = {4, 8, -4};
    for (const int *speed = speeds; speed < speeds + COUNT(speeds); speed++) {
        struct frames frames = ripples(*speed);
        for (int i = 0; i < frames.count; i++) {
            const struct image *now = &frames.images[i];
            const struct image *next = &frames.images[(i + 1) % frames.count];
            ck_assert_int_eq(shift_between(now, next, right), *speed / 4);
            ck_assert_int_eq(shift_between(now, next, left), -*speed / 4);
        }
    }
}
END_TEST

START_TEST(ripples_die_away_within_their_reach) {
    struct frames frames = ripples(4);
    struct rect stirred = {0};
    for (int i = 0; i < frames.count; i++)
        stirred = rect_union(stirred,
                             test_difference(&frames.images[i], test_image(SIDE, 8, SEA)).bounds);
    ck_assert_int_ge(stirred.x, 56 - 40);
    ck_assert_int_lt(stirred.x, 56 - 20);
    ck_assert_int_eq(stirred.x + stirred.width, SIDE - stirred.x);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("effects");
    tcase_add_test(tests, the_water_mirrors_the_skys_colour_or_none);
    tcase_add_test(tests, more_clouds_cover_more_of_the_sky);
    tcase_add_loop_test(tests, clouds_drift_the_way_they_are_told, 0, COUNT(loops));
    tcase_add_test(tests, clouds_never_rest_in_a_short_loop);
    tcase_add_test(tests, a_sky_image_repeats_over_the_water);
    tcase_add_test(tests, ripples_move_away_from_the_shore_at_their_speed);
    tcase_add_test(tests, ripples_die_away_within_their_reach);
    Suite *suite = suite_create("effects");
    suite_add_tcase(suite, tests);
    return suite;
}
