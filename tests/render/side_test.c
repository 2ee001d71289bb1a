/* Pools seen from the side, and the sky behind them. The surface lies at y = 48. */
#include "tests/support/frames.h"

#include <stdlib.h>

#define SEA rgba(40, 90, 180, 255)
#define RED rgba(255, 0, 0, 255)
#define GREEN rgba(0, 255, 0, 255)
#define GREY rgba(90, 90, 90, 255)

enum {
    WIDTH = 160,
    HEIGHT = 144,
    TOP = 48
};

static const struct rect above = {0, 0, WIDTH, TOP}, below = {0, TOP, WIDTH, HEIGHT - TOP};

/* A grey wall stands behind the left half, and the right half is transparent. */
static struct frames pool(const char *effects, const char *water, const char *rest) {
    struct image *level = test_image(WIDTH, HEIGHT, 0);
    test_fill(level, (struct rect){0, 0, WIDTH / 2, TOP}, GREY);
    test_fill(level, below, SEA);
    test_add_image("level.png", level);
    test_add_image("post.png", test_image(8, 40, RED));
    test_add_image("raft.png", test_image(48, 12, RED));
    test_only_effects(effects);
    return test_render("{'tilemap': {'file': 'level.png', 'view': 'side'}, 'water': {'style': "
                       "'underwater', 'where': {'rect': [0, 48, 160, 96]}%s}, %s}",
                       water, rest);
}

static struct rect bounds_in(const struct image *image, struct rect area, pixel color) {
    return test_bounds_of(test_crop(image, area), color);
}

static int first_in_column(const struct image *image, int x, pixel color) {
    return bounds_in(image, (struct rect){x, 0, 1, HEIGHT}, color).y;
}

/* Summed over an area: how much greener it is than the plain water. */
static int light_in(const struct image *image, struct rect area) {
    int sum = 0;
    rect_each (x, y, area)
        sum += channel_of(*image_at(image, x, y), 1) - channel_of(SEA, 1);
    return sum;
}

#define POST "'sprites': [{'image': 'post.png', 'x': 40, 'y': 80}], 'output': {'format': 'png'}"

START_TEST(a_sprite_wavers_only_under_the_surface) {
    const struct image *image = pool("refraction", ", 'refraction': {'strength': 3}", POST).images;
    ck_assert_int_eq(bounds_in(image, above, RED).width, 8);
    ck_assert_int_ge(bounds_in(image, below, RED).width, 12);
    for (int y = 40; y < 80; y++)
        ck_assert_int_eq(bounds_in(image, (struct rect){0, y, WIDTH, 1}, RED).width, 8);
}
END_TEST

START_TEST(the_tint_deepens_and_covers_sprites) {
    const char *water = ", 'refraction': {'strength': 0}";
    const struct image *image = pool("refraction fog", water, POST).images;
    ck_assert_uint_eq(*image_at(image, 40, 44), RED);
    int shallow = channel_of(*image_at(image, 40, 50), 0);
    int deep = channel_of(*image_at(image, 40, 79), 0);
    ck_assert(shallow < 230 && deep < shallow - 10 && deep > 100);
    ck_assert_int_gt(light_in(image, (struct rect){80, 50, 60, 8}), 0);
    ck_assert_int_lt(light_in(image, (struct rect){80, 130, 60, 8}), 0);
    image = pool("refraction fog", ", 'refraction': {'sprites': false}", POST).images;
    ck_assert_uint_eq(*image_at(image, 40, 79), RED);
}
END_TEST

START_TEST(shafts_fade_with_depth_and_caustics_keep_to_the_edges) {
    const struct image *image = pool("shafts", "", "'output': {'format': 'png'}").images;
    int high = light_in(image, (struct rect){0, 50, WIDTH, 10});
    int middle = light_in(image, (struct rect){0, 85, WIDTH, 10});
    ck_assert(high > middle && middle > light_in(image, (struct rect){0, 134, WIDTH, 10}));
    image = pool("caustics", "", "'output': {'format': 'png'}").images;
    ck_assert_int_gt(light_in(image, (struct rect){0, 50, WIDTH, 10}), 0);
    ck_assert_int_eq(light_in(image, (struct rect){0, 90, WIDTH, 50}), 0);
}
END_TEST

START_TEST(bubbles_rise_at_their_speed) {
    struct frames frames = pool("bubbles", ", 'bubbles': {'amount': 1, 'speed': 20}",
                                "'output': {'frames': 10, 'fps': 5}");
    int best = 0, most = 0;
    for (int step = -8; step <= 8; step++) {
        int matches = 0;
        rect_each (x, y, ((struct rect){0, 60, WIDTH, 70}))
            matches += *image_at(frames.images, x, y) != SEA &&
                       *image_at(frames.images + 1, x, y + step) != SEA;
        best = matches > most ? step : best;
        most = max_int(most, matches);
    }
    ck_assert_int_eq(best, -4);
}
END_TEST

START_TEST(a_floating_sprite_rides_the_line_that_is_drawn) {
    struct frames frames =
        pool("waterline",
             ", 'waterline': {'height': 14, 'length': 200, 'speed': 50, 'rim_color': '#0f0'}",
             "'sprites': [{'image': 'raft.png', 'x': 100, 'y': 48, 'floats': true, 'anchor': "
             "[0.5, 1.5]}], 'output': {'frames': 16, 'fps': 4}");
    int least = 0, most = 0;
    for (const struct image *frame = frames.images; frame < frames.images + frames.count; frame++) {
        int rim = first_in_column(frame, 100, GREEN);
        ck_assert_int_le(abs(first_in_column(frame, 100, RED) + 18 - rim), 1);
        int slope = first_in_column(frame, 112, GREEN) - first_in_column(frame, 88, GREEN);
        int tilt = first_in_column(frame, 112, RED) - first_in_column(frame, 88, RED);
        ck_assert_int_le(abs(slope - tilt), 1);
        least = min_int(least, tilt);
        most = max_int(most, tilt);
    }
    ck_assert(least <= -3 && most >= 3);
}
END_TEST

static struct frames dive(const char *sprite) {
    return pool("splash", ", 'splash': {'color': '#0f0'}",
                scope_format(test_scope(),
                             "'sprites': [{'image': 'post.png', 'speed': 20, %s}], "
                             "'output': {'frames': 32, 'fps': 4}",
                             sprite));
}

/* It goes in after 2 seconds, and comes out after 6: before the wall, or before nothing. */
START_TEST(a_sprite_splashes_where_and_when_it_crosses) {
    const int x = _i ? 120 : 40;
    struct frames frames = dive(scope_format(test_scope(), "'path': [[%d, 8], [%d, 88]]", x, x));
    for (int i = 0; i < frames.count; i++) {
        struct rect drops = bounds_in(&frames.images[i], above, GREEN);
        if (i % 16 < 8 || i % 16 > 12)
            ck_assert_int_eq(drops.width, 0);
        if (i % 16 != 10)
            continue;
        ck_assert_int_le(abs(drops.y - (TOP - 22)), 3);
        ck_assert_int_le(abs(2 * drops.x + drops.width - 2 * x), 6);
    }
    ck_assert_uint_eq(*image_at(frames.images, 70, 30), GREY);
    ck_assert_int_eq(alpha_of(*image_at(frames.images, 90, 30)), 0);
    ck_assert_int_eq(test_bounds_of(frames.images + 7, RED).height, 40);
}
END_TEST

START_TEST(nothing_splashes_without_a_crossing) {
    static const char *const sprites[] = {
        "'path': [[40, 60], [40, 140]]", "'path': [[40, 48], [120, 48]]",
        "'path': [[140, 90], [220, 90]]", "'path': [[40, 8], [40, 88]], 'ripples': false"};
    struct frames frames = dive(sprites[_i]);
    for (int i = 0; i < frames.count; i++)
        ck_assert_int_eq(test_bounds_of(&frames.images[i], GREEN).width, 0);
}
END_TEST

#define BACKDROP "'sky': {'backdrop': true, 'image': 'chart.png', 'speed': 0}, "

START_TEST(the_backdrop_is_upright_behind_the_map_and_mirrored_below) {
    const struct image *chart = test_gradient(WIDTH, HEIGHT);
    test_add_image("chart.png", chart);
    const struct image *image =
        pool("sky mirror waterline", ", 'mirror': {'strength': 1, 'fade': 0}",
             BACKDROP "'output': {'format': 'png'}")
            .images;
    rect_each (x, y, above)
        ck_assert_uint_eq(*image_at(image, x, y), x < WIDTH / 2 ? GREY : *image_at(chart, x, y));
    rect_each (x, y, below)
        ck_assert_int_eq(alpha_of(*image_at(image, x, y)), 255);
    /* The mirror shows 0.7 of the sky, whose green counts the rows. */
    for (int y = 60; y < 90; y += 9)
        ck_assert_double_eq_tol(channel_of(*image_at(image, 120, y), 1),
                                0.3 * channel_of(SEA, 1) + 0.7 * (2 * TOP - 1 - y), 1.5);
}
END_TEST

START_TEST(the_backdrop_is_no_water) {
    test_add_image("chart.png", test_gradient(WIDTH, HEIGHT));
    const struct image *mask =
        pool("sky", "", BACKDROP "'output': {'format': 'png', 'show': 'mask'}").images;
    ck_assert_int_eq(test_bounds_of(mask, PIXEL_WHITE).y, TOP);
    const struct image *with =
        pool("sky depth", ", 'depth': true", BACKDROP "'output': {'format': 'png'}").images;
    const struct image *without =
        pool("depth", ", 'depth': true", "'output': {'format': 'png'}").images;
    assert_same_image(test_crop(with, below), test_crop(without, below));
}
END_TEST

START_TEST(night_falls_on_the_backdrop_as_on_the_land) {
    test_add_image("chart.png", test_image(4, 4, GREY));
    const struct image *image =
        pool("sky light splash", "",
             BACKDROP "'light': {'time': 'night'}, 'output': {'format': 'png'}, "
                      "'sprites': [{'image': 'post.png', 'path': [[4, 100], [4, 110]]}]")
            .images;
    ck_assert_int_lt(channel_of(*image_at(image, 0, 0), 0), channel_of(GREY, 0) - 20);
    const struct image *even = test_image(WIDTH, TOP, *image_at(image, 0, 0));
    ck_assert_int_le(test_difference(test_crop(image, above), even).most, 1);
}
END_TEST

START_TEST(a_map_with_no_water_has_its_backdrop) {
    const struct image *image =
        test_render_still("{'tilemap': {'rows': ['  ', '##']}, 'sky': {'backdrop': true}}");
    rect_each (x, y, image_rect(image))
        ck_assert_int_eq(alpha_of(*image_at(image, x, y)), 255);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("side");
    tcase_add_test(tests, a_sprite_wavers_only_under_the_surface);
    tcase_add_test(tests, the_tint_deepens_and_covers_sprites);
    tcase_add_test(tests, shafts_fade_with_depth_and_caustics_keep_to_the_edges);
    tcase_add_test(tests, bubbles_rise_at_their_speed);
    tcase_add_test(tests, a_floating_sprite_rides_the_line_that_is_drawn);
    tcase_add_loop_test(tests, a_sprite_splashes_where_and_when_it_crosses, 0, 2);
    tcase_add_loop_test(tests, nothing_splashes_without_a_crossing, 0, 4);
    tcase_add_test(tests, the_backdrop_is_upright_behind_the_map_and_mirrored_below);
    tcase_add_test(tests, the_backdrop_is_no_water);
    tcase_add_test(tests, night_falls_on_the_backdrop_as_on_the_land);
    tcase_add_test(tests, a_map_with_no_water_has_its_backdrop);
    Suite *suite = suite_create("side");
    suite_add_tcase(suite, tests);
    return suite;
}
