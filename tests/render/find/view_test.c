/* The view, the style that follows from it, waterfalls, and the pools of a side view. */
#include "api/inspect.h"
#include "api/scene/read.h"
#include "render/base/random.h"
#include "render/prepare/prepare.h"
#include "tests/support/sketch.h"

#define SHORE "['        ', '        ', '        ', '..~~~~..', '#.~~~~.#', '########']"
#define LAKE "['........', '..~~~...', '.~~~~~..', '..~~~~..', '........']"
#define AIR 0xff201818
#define ROCK 0xff405870
#define WATER 0xffc86e32
#define CAVE                                                                                       \
    "{'tilemap': {'file': 'cave.png', 'view': '%s'},"                                              \
    " 'water': {'style': 'side', 'where': {'colors': ['#326ec8']}}}"

static const struct scene *scene_of(struct request request) {
    return scene_read(test_scope(), test_catalog(), &request);
}

static void assert_rect(struct rect actual, struct rect expected) {
    ck_assert_msg(memcmp(&actual, &expected, sizeof actual) == 0, "It is %d, %d, %d, %d.", actual.x,
                  actual.y, actual.width, actual.height);
}

static const struct {
    const char *tilemap, *view, *style;
} views[] = {
    {"{'rows': " SHORE "}", "side", "underwater"},
    {"{'rows': " LAKE "}", "top", "pixel"},
    {"{'rows': " SHORE ", 'view': 'top'}", "top", "pixel"},
    {"{'rows': " LAKE ", 'view': 'side'}", "side", "underwater"},
    {"{'rows': ['        ', '        ', '~~~~~~~~']}", "side", "side"},
    {"{'rows': ['      ', '      ', '      ', '######']}", "side", "side"},
};

START_TEST(the_default_style_follows_the_view) {
    struct request request = test_request("{'tilemap': %s}", views[_i].tilemap);
    json_t *report = inspect(test_scope(), test_catalog(), &request);
    json_t *filled = json_object_get(json_object_get(report, "scene"), "water");
    ck_assert_str_eq(json_string_value(json_object_get(report, "view")), views[_i].view);
    ck_assert_str_eq(json_string_value(json_object_get(filled, "style")), views[_i].style);
    assert_same_image(test_render_still("{'tilemap': %s}", views[_i].tilemap),
                      test_render_still("{'tilemap': %s, 'water': {'style': '%s'}}",
                                        views[_i].tilemap, views[_i].style));
}
END_TEST

START_TEST(a_flattened_sketch_keeps_its_view) {
    test_add_image("flat.png",
                   test_render_still("{'tilemap': %s, 'water': false}", views[_i].tilemap));
    ck_assert_int_eq(scene_of(test_request("{'tilemap': 'flat.png'}"))->waters->view,
                     _i ? VIEW_TOP : VIEW_SIDE);
}
END_TEST

START_TEST(a_side_view_that_must_tile_is_drawn_from_the_top) {
    const char *scene = "{'tilemap': {'rows': " SHORE "}, 'output': {'tileable': true}";
    assert_same_image(test_render_still("%s}", scene),
                      test_render_still("%s, 'water': {'style': 'pixel'}}", scene));
}
END_TEST

static const char *key_of(const char *water, const struct scene *built) {
    struct request request = test_request("{'tilemap': {'rows': " SHORE "}, 'water': %s}", water);
    struct cursor root = scene_check(test_scope(), test_catalog(), &request);
    return scene_reuse_key(test_catalog(), &root, built);
}

START_TEST(a_still_is_kept_by_the_style_that_auto_stands_for) {
    const struct scene *built =
        scene_of(test_request("{'tilemap': {'rows': " SHORE "}, 'water': {'style': 'toon'}}"));
    ck_assert_str_eq(key_of("{}", built), key_of("{'fog': {'deeps': 0.1}}", built));
    ck_assert_str_ne(key_of("{}", built), key_of("{'style': 'toon'}", built));
    ck_assert_str_ne(key_of("{}", built), key_of("{'style': 'pixel'}", built));
}
END_TEST

static struct image *cave(const struct rect *waters, size_t count) {
    struct image *image = test_image(256, 192, AIR);
    for (size_t i = 0; i < count; i++)
        test_fill(image, waters[i], WATER);
    return image;
}

static const struct prepared_scene *prepare(const struct image *image, const char *view) {
    test_add_image("cave.png", image);
    return scene_prepare(test_scope(), scene_of(test_request(CAVE, view)));
}

static struct rect pool_at(const struct prepared_scene *prepared, int x, int y) {
    size_t at = rect_index(prepared->window, x, y);
    pixel across = prepared->planes[PLANE_POOLS_ACROSS][at],
          down = prepared->planes[PLANE_POOLS_DOWN][at];
    return (struct rect){(int)(across & 0xffff), (int)(down & 0xffff), (int)(across >> 16),
                         (int)(down >> 16)};
}

START_TEST(a_deep_pool_suits_underwater_and_a_shallow_band_does_not) {
    const struct rect water = _i ? (struct rect){64, 64, 96, 96} : (struct rect){0, 160, 256, 32};
    ck_assert_int_eq(basin_suits_underwater(prepare(cave(&water, 1), "side")->waters.basins), _i);
}
END_TEST

START_TEST(a_fall_parts_the_pools_that_it_joins) {
    const int x = 48 + 4 * (int)(random_mix(_i, 0) % 12),
              width = 8 + 4 * (int)(random_mix(_i, 1) % 4),
              height = 80 + 4 * (int)(random_mix(_i, 2) % 8);
    const struct rect waters[] = {
        {32, 16, 96, 24}, {x, 40, width, height}, {16, 40 + height, 200, 32}};
    const struct image *image = cave(waters, COUNT(waters));
    const struct prepared_scene *prepared = prepare(image, "side");
    ck_assert_uint_eq(prepared->waters.falls.count, 1);
    assert_rect(prepared->waters.falls.items->bounds, waters[1]);
    assert_rect(pool_at(prepared, x, 39), waters[0]);
    assert_rect(pool_at(prepared, x, 40), (struct rect){0});
    assert_rect(pool_at(prepared, x, 40 + height), waters[2]);
    /* From the top, that is a river. */
    ck_assert_uint_eq(prepare(image, "top")->waters.falls.count, 0);
}
END_TEST

START_TEST(a_fall_has_no_waterline) {
    const struct rect waters[] = {{64, 0, 16, 128}, {16, 128, 200, 32}};
    test_add_image("cave.png", cave(waters, COUNT(waters)));
    const struct image *with = test_render_still(CAVE, "side");
    test_override("water.waterline", "false");
    ck_assert_int_eq(test_difference(with, test_render_still(CAVE, "side")).bounds.y, 128);
}
END_TEST

START_TEST(a_lower_surface_has_its_own_waterline_and_a_ceiling_has_none) {
    const struct rect waters[] = {{16, 64, 96, 96}, {112, 112, 96, 48}};
    struct image *image = cave(waters, COUNT(waters));
    if (_i)
        test_fill(image, (struct rect){112, 32, 96, 80}, ROCK);
    const struct prepared_scene *prepared = prepare(image, "side");
    const struct rect both = rect_union(waters[0], waters[1]);
    assert_rect(pool_at(prepared, 50, 150), _i ? both : waters[0]);
    assert_rect(pool_at(prepared, 150, 150), _i ? both : waters[1]);
}
END_TEST

START_TEST(depth_has_no_step_under_the_wall_between_two_surfaces) {
    const struct rect waters[] = {{16, 64, 64, 96}, {80, 128, 32, 32}, {112, 96, 96, 64}};
    struct image *image = cave(waters, COUNT(waters));
    test_fill(image, (struct rect){80, 32, 32, 96}, ROCK);
    test_override("water.style", _i ? "side" : "underwater");
    const struct prepared_scene *prepared = prepare(image, "side");
    int steepest = 0;
    for (int x = 17; x < 208; x++)
        steepest =
            max_int(steepest, abs(pool_at(prepared, x, 150).y - pool_at(prepared, x - 1, 150).y));
    ck_assert_int_eq(steepest, _i ? 32 : 1); /* a slope would break up a perspective's patterns */
    ck_assert_int_eq(pool_at(prepared, 79, 150).y, 64);
    assert_rect(pool_at(prepared, 112, 150), waters[2]);
}
END_TEST

/* The tiles are grass, water, upright streaks, level streaks and short upright dashes. */
static const struct {
    const char *layer;
    int tile;
    const char *falls;
} drops[] = {{"Art", 3, "[[16,16,16,48]]"},
             {"Art", 4, "[]"},
             {"Art", 5, "[[16,16,16,48]]"},
             {"Waterfall", 4, "[[16,16,16,48]]"},
             {"Waterfall", 1, "[]"}};

START_TEST(from_the_top_a_fall_is_streaked_or_named_and_blue) {
    struct image *tiles = test_image(80, 16, WATER);
    test_fill(tiles, (struct rect){0, 0, 16, 16}, 0xff40a050);
    for (int i = 0; i < 16; i += 3) {
        test_fill(tiles, (struct rect){32 + i, 0, 1, 16}, 0xfff0b478);
        test_fill(tiles, (struct rect){48, i, 16, 1}, 0xfff0b478);
    }
    for (int x = 0; x < 16; x += 2)
        for (int y = (int)(random_mix(3, (uint32_t)x) % 5); y < 14; y += 7)
            test_fill(tiles, (struct rect){64 + x, y, 1, min_int(3, 16 - y)}, 0xfff0b478);
    test_add_image("tiles.png", tiles);
    const int tile = drops[_i].tile;
    struct request request = test_request(
        "{'water': {'where': {'tiles': [2]}}, 'tilemap': {'tileset': 'tiles.png', 'tile_size': 16,"
        " 'view': 'top', 'layers': [[[1,2,1],[1,1,1],[1,1,1],[1,1,1],[2,2,2]],"
        " {'name': '%s', 'tiles': [[0,0,0],[0,%d,0],[0,%d,0],[0,%d,0],[0,0,0]]}]}}",
        drops[_i].layer, tile, tile, tile);
    json_t *water = json_object_get(inspect(test_scope(), test_catalog(), &request), "water");
    json_t *falls = json_object_get(json_array_get(water, 0), "falls");
    ck_assert_str_eq(json_text(test_scope(), falls, JSON_COMPACT), drops[_i].falls);
}
END_TEST

/* A streaked, swaying tile just above the water is a plant, unless water feeds it too. */
START_TEST(a_single_tile_needs_more_to_be_a_fall) {
    sketch_add(
        &(struct sketch){{{"One", ".../.~./..."}},
                         .marks = "<tile id='1'><animation><frame tileid='1' duration='99'/><frame "
                                  "tileid='2' duration='99'/></animation></tile>"});
    struct image *tiles = test_image(48, 16, WATER);
    test_fill(tiles, (struct rect){0, 0, 16, 16}, 0xff40a050);
    for (int x = 16; x < 48; x += 3)
        test_fill(tiles, (struct rect){x, 0, 1, 16}, 0xfff0b478);
    test_add_image("tiles.png", tiles);
    const struct scene *scene =
        scene_of(test_request("{'tilemap': {'file': 'map.tmx', 'view': 'top'}, 'water': {'where': "
                              "[{'rect': [0, 32, 48, 16]}%s]}}",
                              _i ? ", {'rect': [0, 0, 48, 16]}" : ""));
    ck_assert_uint_eq(scene->waters->falls.count, _i);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("view");
    TCase *tests = tcase_create("view");
    tcase_add_loop_test(tests, the_default_style_follows_the_view, 0, COUNT(views));
    tcase_add_loop_test(tests, a_flattened_sketch_keeps_its_view, 0, 2);
    tcase_add_test(tests, a_side_view_that_must_tile_is_drawn_from_the_top);
    tcase_add_test(tests, a_still_is_kept_by_the_style_that_auto_stands_for);
    tcase_add_loop_test(tests, a_deep_pool_suits_underwater_and_a_shallow_band_does_not, 0, 2);
    tcase_add_loop_test(tests, a_fall_parts_the_pools_that_it_joins, 0, 8);
    tcase_add_test(tests, a_fall_has_no_waterline);
    tcase_add_loop_test(tests, depth_has_no_step_under_the_wall_between_two_surfaces, 0, 2);
    tcase_add_loop_test(tests, a_lower_surface_has_its_own_waterline_and_a_ceiling_has_none, 0, 2);
    tcase_add_loop_test(tests, from_the_top_a_fall_is_streaked_or_named_and_blue, 0, COUNT(drops));
    tcase_add_loop_test(tests, a_single_tile_needs_more_to_be_a_fall, 0, 2);
    suite_add_tcase(suite, tests);
    return suite;
}
