/* What the art around the water is taken for, and maps too large to draw at once. */
#include "tests/support/sketch.h"

#define SEA "~~~~~~/~~~~~~/~~~~~~/~~~~~~/~~~~~~/~~~~~~"
#define BAY "....../....../~~~~~~/~~~~~~/~~~~~~/~~~~~~"

static const struct image *render_with(const char *effect, const struct sketch *sketch) {
    sketch_add(sketch);
    test_only_effects(effect);
    return test_render_still("{'tilemap': 'map.tmx', 'water': {'where': {'tiles': [2]}, %s}}",
                             *effect == 's' ? "'shore': {'strength': 1, 'color': '#fff'}"
                                            : "'reflection': {'strength': 1, 'distortion': 0}");
}

static struct rect changed_by(const char *effect, const struct sketch *sketch) {
    const struct image *picture = render_with(effect, sketch);
    return test_difference(picture, sketch_art()).bounds;
}

static const struct sketch trees[] = {
    {{{"One", BAY}, {"Two", "  T   /  |   /      /      /      /      "}}},
    {{{"One", BAY},
      {"Two", "      /  |   /      /      /      /      "},
      {"Three", "  T   /      /      /      /      /      "}}},
};

START_TEST(a_tree_is_mirrored_about_its_own_base) {
    struct rect mirrored = changed_by("reflection", &trees[_i]);
    ck_assert_mem_eq(&mirrored, (&(struct rect){32, 32, 16, 32}), sizeof mirrored);
}
END_TEST

/* A flower and a post, each on a square of grass. Only the post stands, and without its grass. */
START_TEST(ground_that_is_drawn_round_a_thing_is_not_mirrored) {
    const struct rect things[] = {{6, 10, 3, 3}, {4, 2, 8, 14}},
                      mirrored[] = {{0}, {36, 32, 8, 14}};
    sketch_add(
        &(struct sketch){{{"One", BAY}, {"Forest", "      /  [   /      /      /      /      "}}});
    struct image *tiles = test_image(3 * SKETCH_TILE, SKETCH_TILE, rgba(70, 160, 60, 255));
    test_fill(tiles, (struct rect){SKETCH_TILE, 0, SKETCH_TILE, SKETCH_TILE}, SKETCH_BLUE);
    struct rect thing = things[_i];
    thing.x += 2 * SKETCH_TILE;
    test_fill(tiles, thing, rgba(200, 40, 40, 255));
    test_add_image("tiles.png", tiles);
    test_only_effects("reflection");
    const struct image *picture =
        test_render_still("{'tilemap': 'map.tmx', 'water': {'where': {'tiles': [2]}, "
                          "'reflection': {'strength': 1, 'distortion': 0}}}");
    struct rect changed = test_difference(picture, sketch_art()).bounds;
    ck_assert_mem_eq(&changed, &mirrored[_i], sizeof changed);
}
END_TEST

static const struct sketch island = {
    {{"One", SEA}, {"Two", "      / ...  / .... /  ... /      /      "}}};

START_TEST(an_island_has_a_shore_and_no_reflection) {
    ck_assert(rect_is_empty(changed_by("reflection", &island)));
    ck_assert(!rect_is_empty(changed_by("shore", &island)));
}
END_TEST

START_TEST(a_dock_has_no_shore) {
    struct sketch dock = {{{"One", SEA}, {"Two", "      /      /====  /      /      /      "}}};
    ck_assert(rect_is_empty(changed_by("shore", &dock)));
}
END_TEST

START_TEST(land_over_a_fill_of_water_parts_it_into_ponds) {
    sketch_add(
        &(struct sketch){{{"One", SEA}, {"Two", "....../.  .../....../... ../... ../......"}}});
    struct image *expected = test_image(96, 96, PIXEL_BLACK);
    test_fill(expected, (struct rect){16, 16, 32, 16}, PIXEL_WHITE);
    assert_same_image(sketch_mask("map.tmx", "{'at': [20, 20]}"), expected);
}
END_TEST

START_TEST(max_size_fits_the_picture) {
    sketch_add(&island);
    const struct image *picture =
        test_render_still("{'tilemap': 'map.tmx', 'output': {'max_size': [200, 40]}}");
    ck_assert_int_eq(picture->width, 40);
    ck_assert_int_eq(picture->height, 40);
}
END_TEST

START_TEST(a_map_wider_than_a_texture_equals_its_regions) {
    struct text cells = {.scope = test_scope()};
    for (int row = 0; row < 2; row++)
        for (int i = 0; i < 130; i++)
            text_add(&cells, "%s%s", row && !i ? "/" : "", row ? "~~~~~~~~" : "~~].[~~~");
    struct sketch sketch = {{{"Water", text_string(&cells)}}};
    sketch_add(&sketch);
    assert_same_image(sketch_mask("map.tmx", NULL), sketch_water(&sketch));
    const struct image *whole = test_render_still("{'tilemap': 'map.tmx'}");
    ck_assert_int_gt(whole->width, 16384);
    for (int x = 4096 - 100; x < whole->width - 200; x += 4096)
        assert_same_image(
            test_render_still("{'tilemap': 'map.tmx', 'output': {'region': [%d, 3, 200, 25]}}", x),
            test_crop(whole, (struct rect){x, 3, 200, 25}));
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("scenery");
    tcase_add_loop_test(tests, a_tree_is_mirrored_about_its_own_base, 0, COUNT(trees));
    tcase_add_loop_test(tests, ground_that_is_drawn_round_a_thing_is_not_mirrored, 0, 2);
    tcase_add_test(tests, an_island_has_a_shore_and_no_reflection);
    tcase_add_test(tests, a_dock_has_no_shore);
    tcase_add_test(tests, land_over_a_fill_of_water_parts_it_into_ponds);
    tcase_add_test(tests, max_size_fits_the_picture);
    tcase_add_test(tests, a_map_wider_than_a_texture_equals_its_regions);
    Suite *suite = suite_create("scenery");
    suite_add_tcase(suite, tests);
    return suite;
}
