/* The rules of shimmer and side, several bodies at once, and a camera that pans. */
#include "tests/support/frames.h"

#define SEA rgba(0, 90, 180, 255)
#define RED rgba(255, 0, 0, 255)

START_TEST(shimmer_never_takes_a_colour_from_land) {
    /* Only land has any red. */
    struct image *map = test_image(96, 96, RED), *mask = test_image(96, 96, PIXEL_BLACK);
    rect_each (x, y, image_rect(map))
        if ((x / 7 + y / 5 * 2) % 5) {
            *image_at(map, x, y) = rgba(0, x * 2, y * 2, 255);
            *image_at(mask, x, y) = PIXEL_WHITE;
        }
    test_add_image("map.png", map);
    test_add_image("mask.png", mask);
    for (int amplitude = 3; amplitude <= 24; amplitude *= 2) {
        test_only_effects("pixelate displace ripples reflection"); /* light adds red of its own */
        struct frames frames = test_render(
            "{'tilemap': 'map.png', 'sky': false, 'output': {'frames': 6, 'fps': 3}, 'water': {"
            "'style': 'shimmer', 'where': {'mask': 'mask.png'}, 'displace': {'amplitude': %d}}}",
            amplitude);
        for (const struct image *frame = frames.images; frame < frames.images + 6; frame++) {
            ck_assert_int_gt(test_difference(frame, map).count, 96 * 96 / 4);
            int smeared = 0;
            rect_each (x, y, image_rect(map))
                smeared +=
                    channel_of(*image_at(frame, x, y), 0) != channel_of(*image_at(map, x, y), 0);
            ck_assert_int_eq(smeared, 0);
        }
    }
}
END_TEST

/* The water shows the sky alone, and the sky's colours are its coordinates. */
static struct frames charted(const char *effects, const char *water, double parallax,
                             const char *output) {
    test_add_image("sea.png", test_image(160, 120, SEA));
    test_add_image("chart.png", test_gradient(256, 256));
    test_only_effects(effects);
    return test_render(
        "{'tilemap': 'sea.png', 'sky': {'image': 'chart.png', 'speed': 0, 'parallax': %g}, "
        "'water': {'reflection': {'sky': 1, 'sheen': 0}, %s}, 'output': {%s}}",
        parallax, water, output);
}

static const struct {
    const char *keys;
    double shear, stretch, depth; /* (u + shear v, stretch v) / (1 + depth v) */
} tilts[] = {
    {"'matrix': [[1, 0.291, 0], [0, 1.822, 0], [0, 0.555, 1]]", 0.291, 1.822, 0.555},
    {"'matrix': [[2, 0, 0], [0, 2, 0], [0, 0, 2]]", 0, 1, 0},
    {"'amount': 2", 1, 3, 2},
};

START_TEST(the_perspective_agrees_with_its_formula) {
    const struct rect pool = {20, 30, 120, 80};
    const char *water = scope_format(
        test_scope(), "'where': {'rect': [20, 30, 120, 80]}, 'perspective': {%s}", tilts[_i].keys);
    const struct image *image =
        charted("sky reflection perspective", water, 0, "'format': 'png'").images;
    double worst = 0;
    rect_each (x, y, pool) {
        double u = (x + 0.5 - pool.x) / pool.width, v = (y + 0.5 - pool.y) / pool.height;
        double w = 1 + tilts[_i].depth * v;
        double across = pool.x + pool.width * (u + tilts[_i].shear * v) / w;
        double down = pool.y + pool.height * tilts[_i].stretch * v / w;
        worst = fmax(worst, fabs(channel_of(*image_at(image, x, y), 0) + 0.5 - across));
        worst = fmax(worst, fabs(channel_of(*image_at(image, x, y), 1) + 0.5 - down));
    }
    ck_assert_double_lt(worst, 0.51);
}
END_TEST

START_TEST(each_pool_mirrors_about_its_own_waterline) {
    struct image *map = test_image(100, 100, SEA);
    test_fill(map, (struct rect){0, 20, 100, 1}, RED);
    test_add_image("map.png", map);
    test_only_effects("mirror");
    const struct image *image =
        test_render_still("{'tilemap': 'map.png', 'water': {'mirror': {'strength': 1, 'fade': 0}, "
                          "'where': [{'rect': [0, 30, 40, 70]}, {'rect': [60, 50, 40, 50]}]}}");
    for (int y = 21; y < 100; y++) {
        ck_assert_int_eq(channel_of(*image_at(image, 20, y), 0) > 128, y == 30 + 9);
        ck_assert_int_eq(channel_of(*image_at(image, 80, y), 0) > 128, y == 50 + 29);
    }
}
END_TEST

static struct frames ponds(const char *bodies) {
    return test_render("{'tilemap': 'sea.png', 'water': [%s], 'output': {'frames': 2}}", bodies);
}

START_TEST(each_body_looks_as_it_would_alone) {
    test_add_image("sea.png",
                   test_image(80 * (int)json_object_size(test_catalog()->styles), 60, SEA));
    VECTOR(const char *) bodies = {0};
    const char *all = NULL;
    test_each_style (style) {
        const char *body =
            scope_format(test_scope(), "{'style': '%s', 'where': {'rect': [%zu, 10, 40, 40]}}",
                         style, 80 * bodies.count + 20);
        all = all ? scope_format(test_scope(), "%s, %s", all, body) : body;
        vector_push(test_scope(), &bodies, body);
    }
    struct frames together = ponds(all);
    for (size_t i = 0; i < bodies.count; i++) {
        struct rect area = {80 * (int)i, 0, 80, 60};
        const struct image *alone = test_crop(&ponds(bodies.items[i]).images[1], area);
        ck_assert_int_gt(test_difference(alone, test_image(80, 60, SEA)).count, 0);
        assert_same_image_at(bodies.items[i], 0, test_crop(&together.images[1], area), alone);
    }
}
END_TEST

static struct frames lake(const char *style, const char *output) {
    return test_render(
        "{'tilemap': {'rows': ['.T.P.', '.~~~~', '~~d=~', '.~~~:'], 'tile_size': 32}, "
        "'water': {'style': '%s', 'rain': true}, "
        "'output': {'frames': 8, 'fps': 4, %s}}",
        style, output);
}

START_TEST(a_pan_goes_there_and_back_over_the_full_render) {
    test_each_style (style) {
        struct frames full = lake(style, "'pan': [0, 0]");
        struct frames panned = lake(style, "'region': [10, 50, 80, 60], 'pan': [40, -20]");
        for (int i = 0; i < 8; i++) {
            int steps = min_int(i, 8 - i);
            struct rect view = {10 + 10 * steps, 50 - 5 * steps, 80, 60};
            assert_same_image_at(style, i, &panned.images[i], test_crop(&full.images[i], view));
        }
    }
}
END_TEST

START_TEST(the_sky_follows_the_camera_by_its_parallax) {
    for (int halves = 0; halves <= 2; halves++) {
        struct frames frames = charted(
            "sky reflection", "'where': {'rect': [0, 0, 160, 120]}", halves / 2.0,
            "'frames': 4, 'fps': 1, 'loop': false, 'region': [5, 0, 40, 40], 'pan': [20, 8]");
        for (int i = 0; i < frames.count; i++)
            ck_assert_uint_eq(*image_at(&frames.images[i], 0, 0),
                              rgba(5 + 10 * i * (2 - halves), 4 * i * (2 - halves), 200, 255));
    }
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("styles");
    tcase_add_test(tests, shimmer_never_takes_a_colour_from_land);
    tcase_add_loop_test(tests, the_perspective_agrees_with_its_formula, 0, COUNT(tilts));
    tcase_add_test(tests, each_pool_mirrors_about_its_own_waterline);
    tcase_add_test(tests, each_body_looks_as_it_would_alone);
    tcase_add_test(tests, a_pan_goes_there_and_back_over_the_full_render);
    tcase_add_test(tests, the_sky_follows_the_camera_by_its_parallax);
    Suite *suite = suite_create("styles");
    suite_add_tcase(suite, tests);
    return suite;
}
