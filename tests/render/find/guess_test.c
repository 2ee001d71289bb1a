/* The steps of finding water, and what it says of its verdicts. */
#include "api/inspect.h"
#include "api/scene/read.h"
#include "render/base/random.h"
#include "render/find/features.h"
#include "tests/support/sketch.h"

#include <stdlib.h>

#define LAKE "........../...^^^^.../..[~~~~]../..[~~~~~]./...[~~~~]./....____../.........."
#define LAWN "........../........../........../........../........../........../.........."
#define TANK "........../........../...~~~~.../...~~~~.../...~~~~.../........../.........."
#define TILESET(first, name)                                                                       \
    "<tileset firstgid='" #first "' name='" name                                                   \
    "' tilewidth='16' tileheight='16' tilecount='1' columns='1'><image source='" name              \
    ".png' width='16' height='16'/></tileset>"

static json_t *report_on(const char *file) {
    struct request request = test_request("{'tilemap': '%s'}", file);
    return inspect(test_scope(), test_catalog(), &request);
}

static size_t count_doubts(const char *then) {
    struct request request =
        test_request("{'tilemap': 'map.tmx', 'water': {'where': ['auto', %s]}}", then);
    return json_array_size(
        json_object_get(inspect(test_scope(), test_catalog(), &request), "doubts"));
}

static const char *first_reason(json_t *report, const char *list) {
    return json_string_value(
        json_object_get(json_array_get(json_object_get(report, list), 0), "reason"));
}

START_TEST(a_region_is_measured_without_a_verdict) {
    sketch_add(&(struct sketch){{{"One", TANK}}});
    struct request request = test_request("{'tilemap': 'map.tmx'}");
    const struct map *map = scene_read(test_scope(), test_catalog(), &request)->map;
    struct survey survey = survey_create(test_scope(), map, &(struct water_stamps){0});
    struct regions regions = regions_cut(test_scope(), &survey);
    ck_assert_uint_eq(regions.list.count, 1);
    const double *of = features_of_regions(test_scope(), &regions, (struct map_facts){0})->of;
    ck_assert_double_eq_tol(of[FEATURE_SIZE], 12, 1);
    ck_assert_double_eq(of[FEATURE_CORNERS], 4);
    ck_assert_double_eq(of[FEATURE_BOXY], 1);
    ck_assert_double_eq(of[FEATURE_OPEN_SHORE], 1);
    ck_assert_double_eq(of[FEATURE_BANKS], 0);
    ck_assert_double_eq(of[FEATURE_TOP], 0);
}
END_TEST

START_TEST(a_reason_names_what_counted_most) {
    struct features features = features_unknown();
    features.of[FEATURE_NAMED] = features.of[FEATURE_ANIMATED] = features.of[FEATURE_BOXY] = 1;
    ck_assert_str_eq(evidence_reason(test_scope(), &features),
                     "It is called water and is animated, but it is a box.");
    sketch_add(&(struct sketch){{{"One", LAKE}}});
    assert_contains(first_reason(report_on("map.tmx"), "water"), "is blue");
}
END_TEST

START_TEST(a_doubt_stays_dry_and_its_where_adds_it) {
    struct sketch sketch = {{{"One", TANK}}};
    sketch_add(&sketch);
    assert_same_image(test_render_still("{'tilemap': 'map.tmx'}"), sketch_art());
    json_t *report = report_on("map.tmx"), *doubts = json_object_get(report, "doubts");
    ck_assert_uint_eq(json_array_size(doubts), 1);
    assert_contains(first_reason(report, "doubts"), "is a box");
    char *where = json_dumps(json_object_get(json_array_get(doubts, 0), "where"), 0);
    assert_same_image(sketch_mask("map.tmx", scope_format(test_scope(), "['auto', %s]", where)),
                      sketch_water(&sketch));
    ck_assert_uint_eq(count_doubts("{'rect': [0, 0, 4, 4]}"), 1);
    ck_assert_uint_eq(count_doubts(where), 0);
    ck_assert_uint_eq(count_doubts("{'rect': [40, 20, 80, 70]}"), 0);
    ck_assert_str_eq(
        json_text(test_scope(), json_object_get(json_array_get(doubts, 0), "bounds"), JSON_COMPACT),
        "[48,32,64,48]");
    free(where);
}
END_TEST

/* Violet, teal, pale, dark and grey. */
static const pixel waters[] = {0xffe06068, 0xffb2b356, 0xffebe18b, 0xff2f2313, 0xffa08c78};

START_TEST(water_of_many_colours_is_found) {
    struct sketch sketch = {{{"One", LAKE}}, .water = waters[_i]};
    sketch_add(&sketch);
    assert_same_image(sketch_mask("map.tmx", NULL), sketch_water(&sketch));
}
END_TEST

START_TEST(any_blue_lake_is_found_in_a_map_and_in_its_picture) {
    uint32_t bits = random_mix(14, (uint32_t)_i);
    struct sketch sketch = {{{"One", LAKE}},
                            .water = rgba(20 + (int)(bits & 63), 100 + (int)(bits >> 8 & 63),
                                          180 + (int)(bits >> 16 & 63), 255)};
    sketch_add(&sketch);
    assert_same_image(sketch_mask("map.tmx", NULL), sketch_water(&sketch));
    test_add_image("plain.png", sketch_art());
    assert_same_image(sketch_mask("plain.png", NULL), sketch_water(&sketch));
}
END_TEST

START_TEST(a_lake_in_an_image_layer_is_found) {
    struct sketch lake = {{{"One", LAKE}}};
    sketch_add(&lake);
    const struct image *expected = sketch_water(&lake);
    test_add_image("plain.png", sketch_art());
    sketch_add(&(struct sketch){{{"One", LAWN}},
                                .objects = "<imagelayer><image source='plain.png'/></imagelayer>"});
    assert_same_image(sketch_mask("map.tmx", NULL), expected);
}
END_TEST

START_TEST(a_river_in_teal_grass_keeps_to_its_banks) {
    sketch_add(&(struct sketch){{{"One", ".~./.~."}}, .marks = "<tile id='1' type='water'/>"});
    struct image *tiles = test_image(2 * SKETCH_TILE, SKETCH_TILE, rgba(37, 125, 155, 255));
    test_fill(tiles, (struct rect){0, 0, SKETCH_TILE, SKETCH_TILE}, rgba(51, 173, 160, 255));
    /* A tuft in the grass has the colour of a ripple. */
    *image_at(tiles, 5, 5) = *image_at(tiles, 21, 5) = rgba(40, 190, 200, 255);
    test_add_image("tiles.png", tiles);
    struct image *expected = test_image(48, 32, PIXEL_BLACK);
    test_fill(expected, (struct rect){16, 0, 16, 32}, PIXEL_WHITE);
    assert_same_image(sketch_mask("map.tmx", NULL), expected);
}
END_TEST

START_TEST(water_in_several_tilesets_is_all_found) {
    test_add_image("grass.png", test_image(16, 16, rgba(70, 160, 60, 255)));
    test_add_image("sea.png", test_image(16, 16, rgba(30, 70, 170, 255)));
    test_add_image("river.png", test_image(16, 16, rgba(90, 190, 220, 255)));
    test_add_text("map.tmx", "<map orientation='orthogonal' width='4' height='1' tilewidth='16' "
                             "tileheight='16'>" TILESET(1, "grass") TILESET(2, "sea")
                                 TILESET(3, "river") "<layer width='4' height='1'><data "
                                                     "encoding='csv'>2,1,1,3</data></layer></map>");
    struct image *expected = test_image(64, 16, PIXEL_WHITE);
    test_fill(expected, (struct rect){16, 0, 32, 16}, PIXEL_BLACK);
    assert_same_image(sketch_mask("map.tmx", NULL), expected);
}
END_TEST

START_TEST(an_intgrid_value_that_mentions_water_is_water) {
    test_add_text(
        "map.ldtk",
        "{'jsonVersion': '1.5.3', 'defs': {'tilesets': [], 'entities': [], 'layers': [{'uid': 1, "
        "'intGridValues': [{'value': 1, 'identifier': 'Wall', 'color': '#806040'}, {'value': 2, "
        "'identifier': 'WaterBoundary', 'color': '#3070c8'}]}]}, 'levels': [{'identifier': 'A', "
        "'pxWid': 64, 'pxHei': 16, '__bgColor': '#40a050', 'layerInstances': [{'__identifier': "
        "'Cells', '__type': 'IntGrid', 'layerDefUid': 1, 'intGridCsv': [1, 2, 2, 0], "
        "'__gridSize': 16, '__cWid': 4, '__cHei': 1}]}]}");
    struct image *expected = test_image(64, 16, PIXEL_BLACK);
    test_fill(expected, (struct rect){16, 0, 32, 16}, PIXEL_WHITE);
    assert_same_image(sketch_mask("map.ldtk", NULL), expected);
}
END_TEST

START_TEST(a_door_to_the_water_is_not_water) {
    sketch_add(&(struct sketch){
        {{"One", "..../    /...."}},
        .objects = "<objectgroup><object y='16' width='16' height='16'><properties><property "
                   "name='target' value='water'/></properties></object></objectgroup>"
                   "<objectgroup name='Water'><object x='32' y='16' width='16' height='16' "
                   "type='lake'/><object x='48' y='16' width='16' height='16'/></objectgroup>"});
    struct image *expected = test_image(64, 48, PIXEL_BLACK);
    test_fill(expected, (struct rect){32, 16, 32, 16}, PIXEL_WHITE);
    assert_same_image(sketch_mask("map.tmx", NULL), expected);
}
END_TEST

#define AIR_ "RRRRRRRRRR/RRRRRRRRRR/RRRRRRRRRR/RRRRRRRRRR/RRRRRRRRRR/RRRRRRRRRR/RRRRRRRRRR"
#define PIT_ "          /          /          /..~~~~~~../..~~~~~~../..~~~~~~../.........."
#define SLAB "          /          /          /  ~~~~~~  /  ~~~~~~  /  ~~~~~~  /.........."
#define ROCK "          /          /........../..~~~~~~../..~~~~~~../..~~~~~~../.........."
#define SIDE "<imagelayer name='parallax platforms' parallaxx='0.5'/>"

static struct image *mask_of(struct rect water) {
    struct image *mask = test_image(10 * SKETCH_TILE, 7 * SKETCH_TILE, PIXEL_BLACK);
    test_fill(mask, rect_scale(water, SKETCH_TILE), PIXEL_WHITE);
    return mask;
}

/* The same box of blue is a pool, a block that stands free, and the rock under a lawn. */
START_TEST(from_the_side_water_lies_open_between_walls) {
    static const char *const cells[] = {PIT_, SLAB, ROCK};
    sketch_add(&(struct sketch){{{"One", cells[_i]}}, .objects = SIDE});
    assert_same_image(sketch_mask("map.tmx", "['auto']"),
                      mask_of(_i ? (struct rect){0} : (struct rect){2, 3, 6, 3}));
}
END_TEST

START_TEST(a_sky_in_the_waters_colours_stays_dry) {
    sketch_add(&(struct sketch){{{"One", AIR_}, {"Two", PIT_}},
                                .marks = _i ? "<tile id='1' type='water'/>" : NULL,
                                .objects = SIDE});
    assert_same_image(sketch_mask("map.tmx", NULL), mask_of((struct rect){2, 3, 6, 3}));
}
END_TEST

START_TEST(an_unmarked_channel_from_marked_water_is_found) {
    sketch_add(&(struct sketch){{{"One", "......../.~~[[[[./.~~...../........"}},
                                .marks = "<tile id='1' type='water'/>"});
    const pixel dark = rgba(40, 50, 85, 255);
    struct image *tiles = test_image(3 * SKETCH_TILE, SKETCH_TILE, rgba(70, 70, 70, 255));
    test_fill(tiles, (struct rect){16, 0, 16, 16}, dark);
    test_fill(tiles, (struct rect){32, 5, 16, 6}, dark);
    test_add_image("tiles.png", tiles);
    struct image *expected = test_image(128, 64, PIXEL_BLACK);
    test_fill(expected, (struct rect){16, 16, 32, 32}, PIXEL_WHITE);
    test_fill(expected, (struct rect){48, 21, 64, 6}, PIXEL_WHITE);
    assert_same_image(sketch_mask("map.tmx", NULL), expected);
}
END_TEST

START_TEST(a_sea_round_an_island_is_not_taken_for_a_sky) {
    struct sketch sketch = {
        {{"One", "~~~~~~~~~~/~~~~~~~~~~/~~~~..~~~~/~~~~..~~~~/~~~~~~~~~~/~~~~~~~~~~"}}};
    sketch_add(&sketch);
    assert_same_image(sketch_mask("map.tmx", NULL), sketch_water(&sketch));
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("guess");
    tcase_add_test(tests, a_region_is_measured_without_a_verdict);
    tcase_add_test(tests, a_reason_names_what_counted_most);
    tcase_add_test(tests, a_doubt_stays_dry_and_its_where_adds_it);
    tcase_add_loop_test(tests, water_of_many_colours_is_found, 0, COUNT(waters));
    tcase_add_loop_test(tests, any_blue_lake_is_found_in_a_map_and_in_its_picture, 0, 6);
    tcase_add_test(tests, a_lake_in_an_image_layer_is_found);
    tcase_add_test(tests, a_river_in_teal_grass_keeps_to_its_banks);
    tcase_add_test(tests, water_in_several_tilesets_is_all_found);
    tcase_add_test(tests, an_intgrid_value_that_mentions_water_is_water);
    tcase_add_test(tests, a_door_to_the_water_is_not_water);
    tcase_add_loop_test(tests, from_the_side_water_lies_open_between_walls, 0, 3);
    tcase_add_loop_test(tests, a_sky_in_the_waters_colours_stays_dry, 0, 2);
    tcase_add_test(tests, an_unmarked_channel_from_marked_water_is_found);
    tcase_add_test(tests, a_sea_round_an_island_is_not_taken_for_a_sky);
    Suite *suite = suite_create("guess");
    suite_add_tcase(suite, tests);
    return suite;
}
