/* Rocks, posts, bridges and walls in the water, and the swell and the surf round them. */
#include "tests/support/sketch.h"

#include <string.h>

#define SEA "~~~~~~~~/~~~~~~~~/~~~~~~~~/~~~~~~~~/~~~~~~~~/~~~~~~~~/~~~~~~~~/~~~~~~~~"
#define NONE "        /"
#define MAP "{'tilemap': {'file': 'map.tmx', 'view': 'top'}, 'water': {'where': {'tiles': [2]}, "

/* These tests draw their own art for the sketch's symbols. */
enum {
    ROCK = '[',
    PLANKS = ']',
    WALL = '^',
    PAVING = '_',
    POST = 'R',
    CROWN = 'T',
    TRUNK = '|',
    BANK = 'o',
    WET_SAND = '(',
    SAND = ')'
};

static pixel art_of(char symbol, int x, int y) {
    const pixel grass = rgba(70, 160, 60, 255), wood = rgba(150, 100, 50, 255);
    const int mortar = y % 4 == 0 || (x + y / 4 * 4) % 8 == 0 ? 40 : 0;
    const pixel brick = rgba(90 - mortar, 85 - mortar, 85 - mortar, 255);
    switch (symbol) {
    case '~':
        return SKETCH_BLUE;
    case ROCK:
        return hypot(x - 7.5, y - 7.5) < 6 ? rgba(120, 120, 120, 255) : 0;
    case PLANKS:
        return y % 4 ? wood : rgba(70, 40, 20, 255);
    case WALL:
        return brick;
    case PAVING:
        return rgba(100, 95, 95, 255);
    case POST:
    case TRUNK:
        return x >= 6 && x < 10 && (symbol == TRUNK || y < 6) ? wood : 0;
    case CROWN:
        return rgba(200, 40, 40, 255);
    case WET_SAND:
        return y % 2 ? rgba(150, 125, 85, 255) : rgba(135, 110, 70, 255);
    case SAND:
        return rgba(240, 210, 150, 255);
    case BANK:
        return y >= 11 ? brick : grass;
    default:
        return grass;
    }
}

static void add_map(const char *ground, const char *things) {
    sketch_add(&(struct sketch){{{"One", ground}, {"Two", things}}});
    struct image *tiles = test_image((int)strlen(SKETCH_SYMBOLS) * SKETCH_TILE, SKETCH_TILE, 0);
    rect_each (x, y, image_rect(tiles))
        *image_at(tiles, x, y) = art_of(SKETCH_SYMBOLS[x / SKETCH_TILE], x % SKETCH_TILE, y);
    test_add_image("tiles.png", tiles);
}

/* Where those effects change the map. `rest` ends the scene. */
static struct rect changed_by(const char *effects, const char *rest) {
    test_only_effects("");
    const struct image *plain = test_render_still(MAP "%s", rest);
    test_only_effects(effects);
    return test_difference(test_render_still(MAP "%s", rest), plain).bounds;
}

static struct rect marks(const char *effects, const char *water) {
    const struct image *art = sketch_art();
    test_only_effects(effects);
    return test_difference(test_render_still(MAP "%s}}", water), art).bounds;
}

#define assert_rect(actual, ...)                                                                   \
    do {                                                                                           \
        const struct rect found = actual, wanted = {__VA_ARGS__};                                  \
        ck_assert_msg(!memcmp(&found, &wanted, sizeof found), "it is %d, %d, %d, %d", found.x,     \
                      found.y, found.width, found.height);                                         \
    } while (0)

static const struct point headings[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};

/* How far an area reaches from the rock's middle. */
static double reach_of(struct rect area, struct point way) {
    const struct rect from = {area.x - 56, area.y - 58, area.width, area.height};
    return fmax(from.x * way.x + from.y * way.y,
                (from.x + from.width) * way.x + (from.y + from.height) * way.y);
}

/* A rock on a layer of its own, an islet, and a sprite. */
START_TEST(a_thing_has_foam_upstream_and_a_longer_wake_downstream) {
    const struct point way = headings[_i % 4];
    const char *things[] = {NONE NONE NONE "   [    /" NONE NONE NONE "        ", NULL, NULL};
    char ground[] = SEA;
    ground[3 * 9 + 3] = _i / 4 == 1 ? '.' : '~';
    add_map(ground, things[_i / 4]);
    const char *sprite =
        _i / 4 == 2 ? "{'image': 'tarn:rock', 'x': 56, 'y': 58, 'scale': 0.5}" : "";
    const char *rest =
        scope_format(test_scope(),
                     "'flow': {'direction': [%g, %g]}, 'obstacles': {'foam': 0}}, 'sprites': [%s]}",
                     way.x, way.y, sprite);
    const struct rect wake = changed_by("flow obstacles", rest);
    const double upstream = reach_of(wake, (struct point){-way.x, -way.y});
    ck_assert_double_gt(upstream, 4);
    ck_assert_double_gt(reach_of(wake, way), upstream + 8);
}
END_TEST

START_TEST(a_rock_in_still_water_has_only_a_collar) {
    add_map(SEA, NONE NONE NONE "   [    /" NONE NONE NONE "        ");
    const struct rect collar = marks("obstacles", "'obstacles': true");
    ck_assert(rect_holds(collar, 49, 62) && rect_holds(collar, 62, 62));
    for (size_t i = 0; i < COUNT(headings); i++)
        ck_assert_double_lt(reach_of(collar, headings[i]), 13);
}
END_TEST

START_TEST(a_dock_has_foam_at_its_post_alone) {
    add_map(SEA, NONE NONE "]]]]]   /   R    /" NONE NONE NONE "        ");
    const struct rect foam = marks("obstacles", "'obstacles': {'shadow': 0}");
    ck_assert(rect_holds(foam, 56, 54));
    ck_assert_int_lt(max_int(foam.width, foam.height), 18);
}
END_TEST

#define BANKS "......../"
/* Over the water, over a gap in it, and in the ground's own layer. */
static const char *const bridges[][2] = {
    {BANKS "~~~~~~~~/~~~~~~~~/........", "   ]    /   ]    /   ]    /   ]    "},
    {BANKS "~~~.~~~~/~~~.~~~~/........", "   ]    /   ]    /   ]    /   ]    "},
    {BANKS "~~~]~~~~/~~~]~~~~/........", NULL}};

START_TEST(water_runs_under_a_bridge_and_lies_in_its_shadow) {
    static const char river[] =
        MAP "'flow': {'sources': [[0, 32]], 'sinks': [[127, 32]]}, 'shore': true}, "
            "'output': {'region': [64, 16, 64, 32], 'show': '%s'}}";
    add_map(bridges[0][0], NULL);
    const struct image *current = test_render_still(river, "flow");
    test_only_effects("shore");
    const struct image *shores = test_render_still(river, "water");
    add_map(bridges[_i][0], bridges[_i][1]);
    assert_same_image(test_render_still(river, "flow"), current);
    test_only_effects("shore");
    assert_same_image(test_render_still(river, "water"), shores);
    const struct rect shadow = marks("obstacles", "'obstacles': true");
    ck_assert_int_eq(shadow.x, 64);
    ck_assert_int_eq(shadow.width, 3);
}
END_TEST

START_TEST(a_strip_of_land_between_two_ponds_is_no_bridge) {
    add_map(_i ? BANKS "~~~^~~~~/~~~^~~~~/........" : bridges[1][0], NULL);
    assert_rect(marks("obstacles", "'obstacles': true"), 0);
}
END_TEST

#define MIRROR "'reflection': {'strength': 1, 'distortion': 0}"
#define LAKE "~~~~~~~~/~~~~~~~~/~~~~~~~~/"

START_TEST(a_wall_in_the_ground_is_mirrored) {
    add_map(BANKS BANKS "^^^^^^^^/" LAKE "........", NULL);
    assert_rect(marks("reflection", MIRROR), 0, 48, 128, 16);
    add_map(BANKS "^^^^^^^^/^^^^^^^^/" LAKE "........", NULL);
    assert_rect(marks("reflection", MIRROR), 0, 48, 128, 32);
}
END_TEST

#define BEACH "))))))))/"
#define CLIFF "^^^^^^^^/^^^^^^^^/^^^^^^^^/^^^^^^^^/^^^^^^^^/"

START_TEST(a_tall_cliff_is_mirrored) {
    add_map(BEACH CLIFF LAKE LAKE "........", NULL);
    assert_rect(marks("reflection", MIRROR), 0, 96, 128, 80);
}
END_TEST

/* A wide beach below a cliff, and a wide, rough floor that is little darker than the next. */
static const char *const wide_floors[] = {BEACH "^^^^^^^^/" BEACH BEACH BEACH LAKE "........",
                                          BANKS CLIFF LAKE "........"};

START_TEST(wide_floors_are_not_mirrored) {
    add_map(wide_floors[_i], NULL);
    assert_rect(marks("reflection", MIRROR), 0);
}
END_TEST

/* Wet sand, plain paving, a low bank, rough paving without an end or on both shores, and one stone.
 */
static const char *const floors[] = {BANKS BANKS "((((((((/" LAKE "........",
                                     BANKS BANKS "________/" LAKE "........",
                                     BANKS BANKS "oooooooo/" LAKE "........",
                                     "^^^^^^^^/^^^^^^^^/^^^^^^^^/^^^^^^^^/^^^^^^^^/" LAKE
                                     "........",
                                     BANKS BANKS "^^^^^^^^/" LAKE "^^^^^^^^",
                                     BANKS BANKS "...^..../" LAKE "........"};

START_TEST(floors_and_banks_are_not_mirrored) {
    add_map(floors[_i], NULL);
    assert_rect(marks("reflection", MIRROR), 0);
}
END_TEST

/* On the base of the tree at the front, the one at the back would reach the pond. */
START_TEST(a_wood_is_not_mirrored_as_one_tall_tree) {
    add_map(BANKS BANKS BANKS BANKS BANKS BANKS BANKS "~~~~~~~~",
            "   T    /  T|    / T|     / |      /" NONE NONE NONE "        ");
    assert_rect(marks("reflection", MIRROR), 0);
}
END_TEST

START_TEST(a_region_shows_what_lies_outside_it) {
    add_map(BANKS "^^^^^^^^/^^^^^^^^/" LAKE LAKE "........",
            NONE NONE NONE NONE "  [     /" NONE "]]]]    /  R     /" NONE "        ");
    static const char scene[] = MAP "'style': 'river', 'flow': {'direction': [1, 0]}}, "
                                    "'output': {'region': [%d, %d, %d, %d]}}";
    const struct image *whole = test_render_still(scene, 0, 0, 128, 160);
    for (int y = 50; y < 140; y += 20)
        assert_same_image(test_render_still(scene, 66, y, 30, 20),
                          test_crop(whole, (struct rect){66, y, 30, 20}));
}
END_TEST

static struct rect white_at(const char *effect, const char *water, double time) {
    test_only_effects(effect);
    return test_bounds_of(
        test_render_still(MAP "%s}, 'output': {'time': %g, 'region': [0, 0, 128, 64]}}", water,
                          time),
        PIXEL_WHITE);
}

START_TEST(a_crest_travels_with_its_wave) {
    add_map(SEA, NULL);
    const char *waves = "'waves': {'crests': 1, 'direction': 0, 'length': 200, 'period': 2}";
    const struct rect before = white_at("waves", waves, 0.1), after = white_at("waves", waves, 0.4);
    ck_assert(!rect_is_empty(before));
    ck_assert_int_le(abs(after.x - before.x - 30), 3);
}
END_TEST

/* Its outer edge, through one wave, comes in to the shore and goes out again. */
START_TEST(surf_runs_in_and_draws_back) {
    add_map(BANKS LAKE "~~~~~~~~", NULL);
    test_only_effects("surf");
    const struct frames frames = test_render(
        MAP
        "'surf': {'reach': 40}}, 'output': {'frames': 20, 'fps': 10, 'region': [8, 16, 4, 64]}}");
    int edges[20], nearest = 0;
    for (int i = 0; i < 20; i++) {
        const struct rect foam = test_bounds_of(&frames.images[i], PIXEL_WHITE);
        edges[i] = rect_is_empty(foam) ? 64 : foam.y + foam.height;
        nearest = edges[i] < edges[nearest] ? i : nearest;
    }
    ck_assert_int_eq(test_bounds_of(&frames.images[(nearest + 1) % 20], PIXEL_WHITE).y, 0);
    for (int side = -4; side <= 4; side += 8) {
        ck_assert_int_gt(edges[(nearest + 20 + side) % 20], edges[nearest] + 5);
        ck_assert_int_lt(edges[(nearest + 20 + side) % 20], 40);
    }
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("obstacles");
    tcase_add_loop_test(tests, a_thing_has_foam_upstream_and_a_longer_wake_downstream, 0, 12);
    tcase_add_test(tests, a_rock_in_still_water_has_only_a_collar);
    tcase_add_test(tests, a_dock_has_foam_at_its_post_alone);
    tcase_add_loop_test(tests, water_runs_under_a_bridge_and_lies_in_its_shadow, 0, COUNT(bridges));
    tcase_add_loop_test(tests, a_strip_of_land_between_two_ponds_is_no_bridge, 0, 2);
    tcase_add_test(tests, a_wall_in_the_ground_is_mirrored);
    tcase_add_test(tests, a_tall_cliff_is_mirrored);
    tcase_add_loop_test(tests, wide_floors_are_not_mirrored, 0, COUNT(wide_floors));
    tcase_add_loop_test(tests, floors_and_banks_are_not_mirrored, 0, COUNT(floors));
    tcase_add_test(tests, a_wood_is_not_mirrored_as_one_tall_tree);
    tcase_add_test(tests, a_region_shows_what_lies_outside_it);
    tcase_add_test(tests, a_crest_travels_with_its_wave);
    tcase_add_test(tests, surf_runs_in_and_draws_back);
    Suite *suite = suite_create("obstacles");
    suite_add_tcase(suite, tests);
    return suite;
}
