/* Pixel art keeps to its grid and to a few colours, and smooth art does not. */
#include "render/base/random.h"
#include "render/base/table.h"
#include "tests/support/frames.h"

#define SEA rgba(48, 104, 176, 255)
#define RIPPLE rgba(88, 152, 200, 255)
#define SCENE                                                                                      \
    "{'tilemap': 'map.png', 'output': {'frames': 6, 'fps': 3}, 'water': {'style': '%s', "          \
    "'where': {'rect': [0, %d, %d, %d]}}}"

enum {
    SIDE = 96,
    LAND = 64, /* rows of it, above the sea */
};

/* Speckled land over a sea with dashes, in pixels that are `size` wide. */
static struct frames render(const char *style, int size, int greens) {
    struct image *map = test_image(SIDE * size, SIDE * size, SEA);
    rect_each (x, y, image_rect(map)) {
        uint32_t bits = random_mix((uint32_t)(x / size), (uint32_t)(y / size));
        if (y < LAND * size)
            *image_at(map, x, y) = rgba(60, 250 - (int)(bits % (uint32_t)greens), 40, 255);
        else if (bits % 8 == 0)
            *image_at(map, x, y) = RIPPLE;
    }
    test_add_image("map.png", map);
    return test_render(SCENE, style, LAND * size, SIDE * size, (SIDE - LAND) * size);
}

static struct table water_colors(struct frames frames) {
    struct table colors = {.scope = test_scope()};
    for (struct image *frame = frames.images; frame < frames.images + frames.count; frame++)
        rect_each (x, y, ((struct rect){0, LAND, SIDE, SIDE - LAND}))
            table_set(&colors, *image_at(frame, x, y), frame);
    return colors;
}

static const char *const crisp_styles[] = {"pixel", "river"};

START_TEST(pixel_art_gets_a_short_ramp_through_its_own_colours) {
    struct table colors = water_colors(render(crisp_styles[_i], 1, 3));
    ck_assert_uint_ge(colors.count, 5);
    ck_assert_uint_le(colors.count, 32);
    ck_assert_ptr_nonnull(table_get(&colors, SEA));
    ck_assert_ptr_nonnull(table_get(&colors, RIPPLE));
}
END_TEST

START_TEST(smooth_art_keeps_its_many_shades) {
    ck_assert_uint_gt(water_colors(render(crisp_styles[_i], 1, 200)).count, 64);
}
END_TEST

START_TEST(enlarged_art_gets_water_in_its_own_pixels) {
    int size = _i;
    const struct image *frame = render("pixel", size, 3).images;
    int off_grid = 0, edges = 0;
    rect_each (x, y, ((struct rect){size, LAND * size, (SIDE - 1) * size, (SIDE - LAND) * size})) {
        off_grid += *image_at(frame, x, y) != *image_at(frame, x - x % size, y - y % size);
        edges += *image_at(frame, x, y) != *image_at(frame, x - 1, y);
    }
    ck_assert_int_eq(off_grid, 0);
    ck_assert_int_gt(edges, 500);
}
END_TEST

START_TEST(an_edit_leaves_distant_water_alone) {
    const struct rect far = {0, 0, SIDE, SIDE};
    const struct image *stills[2];
    for (int i = 0; i < 2; i++) {
        struct image *map = test_image(3 * SIDE, SIDE, SEA);
        test_fill(map, (struct rect){2 * SIDE, 0, 20 + 20 * i, SIDE}, RIPPLE);
        test_add_image("map.png", map);
        stills[i] = test_render_still(
            "{'tilemap': 'map.png', 'water': {'where': {'rect': [0, 0, %d, %d]}}}", 3 * SIDE, SIDE);
    }
    ck_assert_int_gt(test_difference(stills[0], stills[1]).count, 0);
    assert_same_image(test_crop(stills[0], far), test_crop(stills[1], far));
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("pixel art");
    TCase *tests = tcase_create("pixel art");
    tcase_add_loop_test(tests, pixel_art_gets_a_short_ramp_through_its_own_colours, 0, 2);
    tcase_add_loop_test(tests, smooth_art_keeps_its_many_shades, 0, 2);
    tcase_add_loop_test(tests, enlarged_art_gets_water_in_its_own_pixels, 2, 5);
    tcase_add_test(tests, an_edit_leaves_distant_water_alone);
    suite_add_tcase(suite, tests);
    return suite;
}
