/* The effect `falls`, its `where`, and the current around a fall. */
#include "api/files/json.h"
#include "api/inspect.h"
#include "render/base/random.h"
#include "tests/support/frames.h"

#include <string.h>

/* The fall's art is no part of the water that is selected. */
#define RIVER                                                                                      \
    "{'tilemap': {'tileset': 'tiles.png', 'tile_size': 16, 'view': 'top', 'layers': [["            \
    "%s,[1,1,3,3,1,1],[1,1,3,3,1,1],[1,1,3,3,1,1],[1,1,3,3,1,1],"                                  \
    "[1,2,2,2,2,1],[1,2,2,2,2,1],[1,2,2,2,2,1],[1,2,2,2,2,1],[1,2,2,2,2,1],[1,2,2,2,2,1]]]}, "     \
    "'water': {'where': {'tiles': [2]}, %s}, 'output': {'frames': 16, 'fps': 16}}"
#define ABOVE "[1,2,2,2,2,1],[1,2,2,2,2,1]"
#define ART_ALONE "'falls': {'speed': 32, 'streaks': 0, 'lip': 0, 'churn': 0, 'mist': 0}"

static const struct rect fall = {32, 32, 32, 64}, middle = {32, 48, 32, 24};

/* Grass, water, and upright streaks in which no two rows are the same. */
static void add_tiles(void) {
    struct image *tiles = test_image(48, 16, rgba(58, 127, 184, 255));
    test_fill(tiles, (struct rect){0, 0, 16, 16}, rgba(80, 160, 64, 255));
    rect_each (x, y, ((struct rect){32, 0, 16, 16}))
        *image_at(tiles, x, y) = rgba(50 + x % 2 * 50, 120 + x % 2 * 50 + y, 220, 255);
    test_add_image("tiles.png", tiles);
}

static struct frames river(const char *water) {
    add_tiles();
    return test_render(RIVER, ABOVE, water);
}

static int changes(const struct image *a, const struct image *b, struct rect area) {
    return test_difference(test_crop(a, area), test_crop(b, area)).count;
}

START_TEST(the_art_itself_moves_down_in_every_style) {
    test_each_style (style) {
        test_override("water.tint", "false");
        if (json_object_get(test_catalog()->effects, "ramps"))
            test_override("water.ramps", "false");
        struct frames frames =
            river(scope_format(test_scope(), "'style': '%s', " ART_ALONE, style));
        struct rect lower = middle;
        lower.y += 2;
        ck_assert_int_eq(changes(&frames.images[3], &frames.images[4], middle), rect_area(middle));
        assert_same_image(test_crop(&frames.images[4], lower),
                          test_crop(&frames.images[3], middle));
    }
}
END_TEST

START_TEST(ramps_leave_a_fall_its_own_colours) {
    const struct image *ramped = river("'ramps': true, " ART_ALONE).images;
    const struct image *plain = river("'ramps': false, " ART_ALONE).images;
    ck_assert_int_eq(changes(ramped, plain, middle), 0);
    ck_assert_int_gt(test_difference(ramped, plain).count, 0);
}
END_TEST

START_TEST(no_streak_of_light_lies_on_a_fall) {
    test_override("light.time", "dusk");
    const struct image *with = river(ART_ALONE).images;
    test_override("light.time", "dusk");
    test_override("light.streaks", "0");
    const struct image *without = river(ART_ALONE).images;
    ck_assert_int_eq(changes(with, without, middle), 0);
    ck_assert_int_gt(test_difference(with, without).count, 0);
}
END_TEST

START_TEST(it_is_on_until_it_is_turned_off) {
    struct frames on = river("'style': 'pixel'"), off = river("'falls': false");
    ck_assert_int_gt(changes(&on.images[0], &on.images[3], middle), 100);
    ck_assert_int_eq(changes(&off.images[0], &off.images[3], fall), 0);
    ck_assert_int_eq(changes(on.images, off.images, (struct rect){0, 32, 32, 64}), 0);
}
END_TEST

/* Each part, and the rows that it may touch. */
static const struct {
    const char *name;
    int top, bottom;
} parts[] = {{"lip", 32, 42}, {"churn", 72, 116}, {"mist", 64, 112}, {"rings", 96, 140}};

START_TEST(each_part_is_drawn_at_its_own_end) {
    const struct image *with = river("'falls': true").images;
    const struct image *without =
        river(scope_format(test_scope(), "'falls': {'%s': 0}", parts[_i].name)).images;
    const struct difference difference = test_difference(with, without);
    ck_assert_int_gt(difference.count, 40);
    ck_assert_int_ge(difference.bounds.y, parts[_i].top);
    ck_assert_int_le(difference.bounds.y + difference.bounds.height, parts[_i].bottom);
}
END_TEST

START_TEST(rings_spread_outward) {
    test_only_effects("falls");
    struct frames frames = river("'falls': {'churn': 0, 'mist': 0}");
    const struct image *before = test_crop(frames.images, (struct rect){32, 100, 32, 12});
    const struct image *out = test_crop(&frames.images[3], (struct rect){32, 102, 32, 12});
    const struct image *in = test_crop(&frames.images[3], (struct rect){32, 98, 32, 12});
    ck_assert(test_difference(before, out).mean * 2 < test_difference(before, in).mean);
}
END_TEST

START_TEST(a_region_is_a_crop_of_the_whole) {
    const struct frames whole = river("'style': 'river'");
    for (uint32_t i = 0; i < 6; i++) {
        const struct rect region = {(int)(random_mix(1, i) % 72), (int)i * 33, 24, 20};
        test_override("output.region",
                      scope_format(test_scope(), "[%d, %d, 24, 20]", region.x, region.y));
        assert_same_image(&river("'style': 'river'").images[5],
                          test_crop(&whole.images[5], region));
    }
}
END_TEST

static const struct {
    const char *where, *falls;
} corrections[] = {
    {"'auto'", "[[32,32,32,64]]"},
    {"['auto', {'rect': [0, 100, 8, 30]}]", "[[32,32,32,64],[0,100,8,30]]"},
    {"{'rect': [0, 100, 8, 30]}", "[[0,100,8,30]]"},
    {"['auto', {'not': {'rect': [48, 0, 48, 192]}}]", "[[32,32,16,64]]"},
    {"['auto', {'not': 'auto'}]", "[]"},
    {"{'tiles': [3]}", "[[32,32,32,64]]"},
};

START_TEST(where_decides_what_is_listed_and_what_moves) {
    const char *water = scope_format(test_scope(), "'falls': {'where': %s}", corrections[_i].where);
    const struct frames frames = river(water);
    struct request request = test_request(RIVER, ABOVE, water);
    json_t *bodies = json_object_get(inspect(test_scope(), test_catalog(), &request), "water");
    json_t *falls = json_object_get(json_array_get(bodies, 0), "falls");
    ck_assert_str_eq(json_text(test_scope(), falls, JSON_COMPACT), corrections[_i].falls);
    ck_assert_int_eq(changes(frames.images, &frames.images[3], (struct rect){48, 32, 16, 64}) > 0,
                     strstr(corrections[_i].falls, "[32,32,32,64]") != NULL);
    ck_assert_int_eq(changes(frames.images, &frames.images[3], (struct rect){0, 100, 8, 30}) > 0,
                     strstr(corrections[_i].falls, "[0,100,8,30]") != NULL);
}
END_TEST

START_TEST(a_selector_that_picks_nothing_is_an_error) {
    add_tiles();
    struct error error = test_render_error(RIVER, ABOVE, "'falls': {'where': {'layer': 'Nope'}}");
    ck_assert_str_eq(error.pointer, "/water/falls/where/layer");
}
END_TEST

/* Above is a river that would otherwise run from left to right. */
START_TEST(the_current_runs_to_a_fall_and_on_below_it) {
    static const char *const waters[] = {"'flow': true", "'flow': true, 'falls': false",
                                         "'flow': {'sources': [[48, 64]]}"};
    add_tiles();
    test_override("output.show", "flow");
    const struct image *flow = test_render_still(RIVER, "[2,2,2,2,2,2],[2,2,2,2,2,2]", waters[_i]);
    ck_assert_int_gt(channel_of(*image_at(flow, 12, 16), 0), 128 + 30);
    ck_assert_int_lt(channel_of(*image_at(flow, 84, 16), 0), 128 - 30);
    for (int y = 28; y < 192; y += 8)
        if (_i != 1 || !rect_holds(fall, 48, y))
            ck_assert_int_gt(channel_of(*image_at(flow, 48, y), 1), 128 + 30);
}
END_TEST

START_TEST(streaked_art_beside_a_named_fall_stays_still) {
    add_tiles();
    struct frames frames = test_render(
        "{'tilemap': {'tileset': 'tiles.png', 'tile_size': 16, 'view': 'top', 'layers': ["
        "[[1,1,1],[1,1,1],[1,1,1],[1,2,1]], "
        "{'name': 'Waterfall', 'tiles': [[0,3,0],[0,3,0],[0,3,0],[0,0,0]]}, "
        "[[0,0,3],[0,0,0],[0,0,0],[0,0,0]]]}, "
        "'water': {'where': {'tiles': [2]}}, 'output': {'frames': 4}}");
    ck_assert_int_gt(changes(frames.images, &frames.images[1], (struct rect){16, 0, 16, 16}), 0);
    ck_assert_int_eq(changes(frames.images, &frames.images[1], (struct rect){32, 0, 16, 16}), 0);
}
END_TEST

START_TEST(a_sketch_draws_one) {
    struct request request =
        test_request("{'tilemap': {'rows': ['%s', '.~~~.', '..|..', '..|..', '.~~~.', '.....'], "
                     "'tile_size': 16}}",
                     _i ? "     " : ".....");
    json_t *bodies = json_object_get(inspect(test_scope(), test_catalog(), &request), "water");
    json_t *falls = json_object_get(json_array_get(bodies, 0), "falls");
    ck_assert_str_eq(json_text(test_scope(), falls, JSON_COMPACT), "[[32,32,16,32]]");
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("falls");
    tcase_add_test(tests, the_art_itself_moves_down_in_every_style);
    tcase_add_test(tests, ramps_leave_a_fall_its_own_colours);
    tcase_add_test(tests, no_streak_of_light_lies_on_a_fall);
    tcase_add_test(tests, it_is_on_until_it_is_turned_off);
    tcase_add_loop_test(tests, each_part_is_drawn_at_its_own_end, 0, COUNT(parts));
    tcase_add_test(tests, rings_spread_outward);
    tcase_add_test(tests, a_region_is_a_crop_of_the_whole);
    tcase_add_loop_test(tests, where_decides_what_is_listed_and_what_moves, 0, COUNT(corrections));
    tcase_add_test(tests, a_selector_that_picks_nothing_is_an_error);
    tcase_add_loop_test(tests, the_current_runs_to_a_fall_and_on_below_it, 0, 3);
    tcase_add_test(tests, streaked_art_beside_a_named_fall_stays_still);
    tcase_add_loop_test(tests, a_sketch_draws_one, 0, 2);
    Suite *suite = suite_create("falls");
    suite_add_tcase(suite, tests);
    return suite;
}
