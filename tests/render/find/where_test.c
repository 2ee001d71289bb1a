/* Lists of selectors that add and take away, and what a point selects. */
#include "api/files/json.h"
#include "api/inspect.h"
#include "render/base/random.h"
#include "tests/support/sketch.h"

#define PONDS "........../.^^^....../[~~~]..~~./[~~~]..~~./.___....../.........."

static const struct sketch ponds = {{{"Water", PONDS}}};

static const char *pinned_where(const char *where) {
    struct request request = test_request("{'tilemap': 'map.tmx', 'water': {'where': %s}}", where);
    json_t *report = inspect(test_scope(), test_catalog(), &request);
    json_t *body = json_array_get(json_object_get(report, "water"), 0);
    return json_text(test_scope(), json_object_get(body, "where"), 0);
}

START_TEST(a_list_adds_and_takes_away_in_order) {
    sketch_add(&ponds);
    const char *const terms[] = {"'auto'",
                                 "{'at': [40, 40]}",
                                 "{'at': [120, 40]}",
                                 "{'tiles': [2]}",
                                 "{'rect': [21, 35, 103, 9]}",
                                 "{'polygon': [[3, 2], [150, 50], [30, 70]]}"};
    struct image *expected = sketch_water(&ponds);
    struct text where = {.scope = test_scope()};
    text_add(&where, "['auto'");
    for (int step = 0; step < 4; step++) {
        const char *term = terms[random_at(1, _i, step) % COUNT(terms)];
        bool negated = random_at(2, _i, step) % 2;
        text_add(&where, negated ? ", {'not': %s}" : ", %s", term);
        const struct image *own = sketch_mask("map.tmx", term);
        rect_each (x, y, image_rect(own))
            if (*image_at(own, x, y) == PIXEL_WHITE)
                *image_at(expected, x, y) = negated ? PIXEL_BLACK : PIXEL_WHITE;
    }
    text_add(&where, "]");
    const char *list = text_string(&where);
    assert_same_image_at(list, 0, sketch_mask("map.tmx", list), expected);
    assert_same_image_at(list, 1, sketch_mask("map.tmx", pinned_where(list)), expected);
}
END_TEST

START_TEST(what_is_taken_away_shows_the_maps_own_art) {
    const struct sketch maps[] = {ponds, {{{"One", "..../...."}}}};
    sketch_add(&maps[_i]);
    assert_same_image(test_render_still("{'tilemap': 'map.tmx', 'water': {'where': "
                                        "['auto', {'not': {'rect': [0, 0, 999, 999]}}]}}"),
                      sketch_art());
}
END_TEST

START_TEST(one_body_takes_nothing_from_another) {
    sketch_add(&ponds);
    assert_same_image(
        test_render_still("{'tilemap': 'map.tmx', 'output': {'show': 'mask'}, 'water': [{'where': "
                          "{'at': [40, 40]}}, {'where': ['auto', {'not': {'at': [40, 40]}}]}]}"),
        sketch_water(&ponds));
}
END_TEST

static const char *const mistakes[][2] = {
    {"{'not': {'at': [40, 40]}}", "[\"auto\", {\"not\": ...}]"},
    {"[{'not': {'at': [40, 40]}}, 'auto']", "starts with one"},
    {"['auto', {'not': {'layer': 'Roofs'}}]", "There is no layer \"Roofs\""},
    {"['auto', {'not': {'not': 'auto'}}]", "There is no key \"not\""},
    {"['auto', {'not': 'auto', 'at': [1, 1]}]", "There is no key \"at\""},
    {"['atuo']", "Did you mean \"auto\""},
};

START_TEST(a_mistake_in_a_list_is_named) {
    sketch_add(&ponds);
    assert_contains(
        test_render_error("{'tilemap': 'map.tmx', 'water': {'where': %s}}", mistakes[_i][0]).detail,
        mistakes[_i][1]);
}
END_TEST

static bool is_in_sea(int x, int y) {
    return x >= 20 && y >= 9 + x % 3 && y < 50;
}

/* Checks, sparse dots and stripes, in two blues that are no shades of each other. */
START_TEST(a_point_on_either_colour_of_a_dither_selects_the_sea) {
    struct image *art = test_image(64, 64, rgba(70, 160, 60, 255));
    struct image *expected = test_image(64, 64, PIXEL_BLACK);
    rect_each (x, y, image_rect(art)) {
        const bool light[] = {(x + y) % 2, x % 2 && y % 2, y % 2};
        if (!is_in_sea(x, y))
            continue;
        *image_at(art, x, y) = light[_i] ? rgba(150, 220, 250, 255) : rgba(20, 40, 130, 255);
        *image_at(expected, x, y) = PIXEL_WHITE;
    }
    test_add_image("sea.png", art);
    assert_same_image(sketch_mask("sea.png", "{'at': [40, 30]}"), expected);
    assert_same_image(sketch_mask("sea.png", "{'at': [41, 30]}"), expected);
    assert_same_image(sketch_mask("sea.png", "{'at': [41, 31]}"), expected);
}
END_TEST

/* The grass is a shade of the river, and its tufts have the colour of the ripples. */
START_TEST(any_point_in_a_river_leaves_teal_grass_dry) {
    const struct rect river = {20, 0, 20, 48};
    struct image *art = test_image(64, 48, rgba(52, 173, 161, 255));
    struct image *expected = test_image(64, 48, PIXEL_BLACK);
    test_fill(art, river, rgba(37, 125, 155, 255));
    test_fill(expected, river, PIXEL_WHITE);
    for (int i = 0; i < 6; i++)
        test_fill(art, (struct rect){4 + i % 3 * 22, 10 + i / 3 * 20, 4, 1},
                  rgba(37, 188, 198, 255));
    test_add_image("river.png", art);
    const char *const points[] = {"{'at': [30, 20]}", "{'at': [27, 10]}", "{'at': [20, 5]}"};
    assert_same_image(sketch_mask("river.png", points[_i]), expected);
}
END_TEST

static const struct {
    const char *attributes;
    int alpha;
} overlays[] = {{"", 110}, {"", 210}, {"opacity='0.4'", 255}, {"mode='multiply'", 255}};

START_TEST(a_point_is_taken_through_an_overlay) {
    struct sketch sketch = ponds;
    sketch_add(&sketch);
    struct image *expected = sketch_water(&sketch);
    test_fill(expected, (struct rect){96, 0, 64, 96}, PIXEL_BLACK);
    test_add_image("night.png", test_image(160, 96, rgba(20, 60, 110, overlays[_i].alpha)));
    sketch.objects = scope_format(
        test_scope(), "<imagelayer name='Moon' %s><image source='night.png'/></imagelayer>",
        overlays[_i].attributes);
    sketch_add(&sketch);
    const struct image *mask = sketch_mask("map.tmx", "{'at': [40, 40]}");
    rect_each (x, y, image_rect(mask))
        if (*image_at(mask, x, y) != PIXEL_BLACK)
            *image_at(mask, x, y) = PIXEL_WHITE;
    assert_same_image(mask, expected);
}
END_TEST

START_TEST(a_point_on_translucent_water_leaves_its_bed_dry) {
    sketch_add(&(struct sketch){{{"One", "..../..../...."}, {"Two", "    / ~~ /    "}},
                                .water = rgba(50, 110, 200, 140)});
    struct image *expected = test_image(64, 48, PIXEL_BLACK);
    test_fill(expected, (struct rect){16, 16, 32, 16}, PIXEL_WHITE);
    assert_same_image(sketch_mask("map.tmx", "{'at': [20, 20]}"), expected);
}
END_TEST

START_TEST(a_sky_with_the_colour_of_its_lake_is_no_bank) {
    test_add_image("tiles.png", test_image(32, 16, SKETCH_BLUE));
    struct image *expected = test_image(32, 80, PIXEL_BLACK);
    test_fill(expected, (struct rect){0, 64, 32, 16}, PIXEL_WHITE);
    assert_same_image(
        test_render_still("{'water': {'where': {'tiles': [2]}}, 'output': {'show': 'mask'}, "
                          "'tilemap': {'tileset': 'tiles.png', 'tile_size': 16, "
                          "'layers': [[[1,1],[1,1],[1,1],[1,1],[2,2]]]}}"),
        expected);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("where");
    tcase_add_loop_test(tests, a_list_adds_and_takes_away_in_order, 0, 16);
    tcase_add_loop_test(tests, what_is_taken_away_shows_the_maps_own_art, 0, 2);
    tcase_add_test(tests, one_body_takes_nothing_from_another);
    tcase_add_loop_test(tests, a_mistake_in_a_list_is_named, 0, COUNT(mistakes));
    tcase_add_loop_test(tests, a_point_on_either_colour_of_a_dither_selects_the_sea, 0, 3);
    tcase_add_loop_test(tests, any_point_in_a_river_leaves_teal_grass_dry, 0, 3);
    tcase_add_loop_test(tests, a_point_is_taken_through_an_overlay, 0, COUNT(overlays));
    tcase_add_test(tests, a_point_on_translucent_water_leaves_its_bed_dry);
    tcase_add_test(tests, a_sky_with_the_colour_of_its_lake_is_no_bank);
    Suite *suite = suite_create("where");
    suite_add_tcase(suite, tests);
    return suite;
}
