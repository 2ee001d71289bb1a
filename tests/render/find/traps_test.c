/* Every selector on every orientation, and the ways in which real maps hide or mimic water. */
#include "api/inspect.h"
#include "render/base/random.h"
#include "tests/support/sketch.h"

#include <stdlib.h>

#define LAKE "........../...^^^^.../..[~~~~]../..[~~~~~]./...[~~~~]./....____../.........."
#define LAWN "........../........../........../........../........../........../.........."
#define POOL "          /   ^^^^   /  [~~~~]  /  [~~~~~] /   [~~~~] /    ____  /          "
#define ISLE "          /   }}}}   /  )....(  /  ).....( /   )....( /    {{{{  /          "
#define ROOF "          /          /   RRRR   /   RRRR   /   RRRR   /          /          "
#define ELL_ "          /  RR      /  RR      /  RRRRRR  /  RRRRRR  /          /          "
#define PADS "          /          /    o     /      o   /          /          /          "
#define SKY_ "~~~~~~~~~~/~~~~~~~~~~/~~~~~~~~~~/~~~~..~~~~/~~~~~~~~~~/..~~~~..../.........."
#define PROPERTY(id, name, value)                                                                  \
    "<tile id='" #id "'><properties><property name='" name "' value='" value "'/></properties>"    \
    "</tile>"
#define BROWN 0xff32506e
#define DUSK 0xff3c2814
#define SAND 0xff8cc8dc
#define ICE 0xfff0dcbe
#define DEEP_ICE 0xffe6aa6e

static const char *const orientations[] = {"orthogonal", "isometric", "staggered", "hexagonal"};
static const char *const selectors[] = {
    "{'terrain': 'wet'}",
    "{'layer': 'Second'}",
    "{'class': 'Deep'}",
    "{'property': 'boat'}",
    "{'property': 'boat=yes'}",
    "{'tiles': [2]}",
    "{'tileset': 'art'}",
    "{'colors': ['#326ec8', '#3c78d2']}",
    NULL,
};

START_TEST(selectors_are_exact_on_every_orientation) {
    struct sketch sketch = {
        {{"First", LAWN}, {"Second", POOL}},
        orientations[_i],
        .marks = "<terraintypes><terrain name='Wet'/></terraintypes>"
                 "<tile id='1' terrain='0,0,0,0' type='Deep'>"
                 "<properties><property name='boat' value='yes'/></properties></tile>"};
    sketch_add(&sketch);
    const struct image *expected = sketch_water(&sketch);
    for (size_t i = 0; i < COUNT(selectors); i++)
        assert_same_image_at(orientations[_i], (int)i, sketch_mask("map.tmx", selectors[i]),
                             expected);
}
END_TEST

START_TEST(a_property_that_is_false_everywhere_is_called_so) {
    sketch_add(&(struct sketch){{{"One", LAKE}}, .marks = PROPERTY(1, "boat", "false")});
    const char *detail =
        test_render_error("{'tilemap': 'map.tmx', 'water': {'where': {'property': '%s'}}}",
                          _i ? "Boat" : "boat")
            .detail;
    assert_contains(detail, "is false wherever it is set");
    ck_assert_ptr_null(strstr(detail, "Did you mean"));
}
END_TEST

static const struct sketch wet[] = {
    {{{"One", LAKE}}},
    {{{"Grass and Water", LAKE}}},
    {{{"Grass and Water", ISLE}}, .attributes = "backgroundcolor='#326ec8'"},
    {{{"One", LAWN}, {"Water", POOL}}, .water = BROWN},
    {{{"One", LAKE}}, .marks = PROPERTY(1, "surfable", "0"), .water = BROWN},
    {{{"One", LAKE}},
     .marks = PROPERTY(0, "isWater", "false") PROPERTY(1, "isWater", "true"),
     .water = BROWN},
    {{{"One", LAKE}}, .marks = PROPERTY(0, "water", "0") PROPERTY(1, "water", "1"), .water = BROWN},
    {{{"One", LAKE}, {"water_lilies", PADS}}},
    {{{"One", LAKE}, {"Water well", PADS}}},
    {{{"One", LAKE}, {"Above water", PADS}}},
    {{{"One", LAKE}}, .land = SAND},
    {{{"One", LAKE}}, .water = DUSK},
};

START_TEST(water_is_found_and_its_where_pins_it) {
    sketch_add(&wet[_i]);
    const struct image *expected = sketch_water(&wet[_i]);
    assert_same_image(sketch_mask("map.tmx", NULL), expected);

    struct request request = test_request("{'tilemap': 'map.tmx'}");
    json_t *report = inspect(test_scope(), test_catalog(), &request);
    json_t *body = json_array_get(json_object_get(report, "water"), 0);
    char *where = json_dumps(json_object_get(body, "where"), 0);
    ck_assert_ptr_nonnull(where);
    assert_same_image(test_render_still("{'tilemap': 'map.tmx', 'water': {'where': %s}}", where),
                      test_render_still("{'tilemap': 'map.tmx'}"));
    free(where);
}
END_TEST

static const struct image *flipped(const struct image *image) {
    struct image *copy = test_image(image->width, image->height, 0);
    rect_each (x, y, image_rect(image))
        *image_at(copy, x, y) = *image_at(image, image->width - 1 - x, y);
    return copy;
}

/* Each channel moves by up to 12, which leaves room for the crests of ice. */
static pixel shifted(pixel color, uint32_t seed) {
    int channels[3];
    for (int i = 0; i < 3; i++)
        channels[i] = min_int(channel_of(color, i) + (int)(random_at(seed, i, 0) % 25) - 12, 245);
    return rgba(channels[0], channels[1], channels[2], 255);
}

static struct sketch recoloured(struct sketch sketch, uint32_t seed) {
    sketch.water = shifted(sketch.water ? sketch.water : SKETCH_BLUE, 2 * seed);
    sketch.land = shifted(sketch.land ? sketch.land : rgba(70, 160, 60, 255), 2 * seed + 1);
    return sketch;
}

START_TEST(a_lake_is_found_renamed_recoloured_flattened_and_flipped) {
    static const char *const names[] = {"One", "Tile Layer 1", "Ground", "Boden", "bg"};
    struct sketch sketch = {{{names[_i % COUNT(names)], LAKE}}, .land = _i % 3 == 2 ? SAND : 0};
    sketch = _i ? recoloured(sketch, _i) : sketch;
    sketch_add(&sketch);
    const struct image *expected = sketch_water(&sketch);
    assert_same_image(sketch_mask("map.tmx", NULL), expected);
    test_add_image("plain.png", sketch_art());
    assert_same_image(sketch_mask("plain.png", NULL), expected);
    test_add_image("flipped.png", flipped(sketch_art()));
    assert_same_image(sketch_mask("flipped.png", NULL), flipped(expected));
}
END_TEST

static const struct sketch dry[] = {
    {{{"One", LAKE}}, .water = ICE},
    {{{"One", LAKE}}, .water = BROWN},
    {{{"One", SKY_}}},
    {{{"One", LAWN}, {"Two", ROOF}}},
    {{{"One", LAWN}, {"Two", ROOF}}, .land = BROWN},
    {{{"One", LAWN}, {"Two", ELL_}}},
    {{{"One", LAWN}, {"Two", ELL_}}, .land = BROWN},
    {{{"Water", LAWN}}},
    {{{"One", LAWN}}, .marks = PROPERTY(0, "isWater", "false"), .land = BROWN},
    {{{"One", LAWN}}, .marks = PROPERTY(0, "isWater", "0"), .land = BROWN},
    {{{"One", LAWN}, {"Water well", ROOF}}},
    {{{"One", ISLE}}, .attributes = "backgroundcolor='#5c94fc'"},
    {{{"One", LAWN}},
     .objects = "<objectgroup><object name='River' x='9' y='9' width='60' height='60' "
                "type='warp'/></objectgroup>"},
};

START_TEST(land_stays_dry) {
    sketch_add(&dry[_i]);
    assert_same_image(test_render_still("{'tilemap': 'map.tmx'}"), sketch_art());
}
END_TEST

START_TEST(a_picture_of_land_stays_dry) {
    sketch_add(&dry[_i / 2]);
    const struct image *picture = _i % 2 ? flipped(sketch_art()) : sketch_art();
    test_add_image("plain.png", picture);
    assert_same_image(test_render_still("{'tilemap': 'plain.png'}"), picture);
}
END_TEST

START_TEST(recoloured_land_stays_dry) {
    struct sketch sketch = recoloured(dry[_i % COUNT(dry)], _i);
    sketch_add(&sketch);
    assert_same_image(test_render_still("{'tilemap': 'map.tmx'}"), sketch_art());
}
END_TEST

/* Its art is that of a light blue lake, so its picture cannot be told from one. */
START_TEST(deep_ice_is_dry_by_its_name_alone) {
    sketch_add(&(struct sketch){{{"One", LAWN}, {"Ice", POOL}}, .water = DEEP_ICE});
    const struct image *ice = sketch_art();
    assert_same_image(test_render_still("{'tilemap': 'map.tmx'}"), ice);
    struct sketch lake = {{{"One", LAKE}}, .water = DEEP_ICE};
    sketch_add(&lake);
    assert_same_image(sketch_art(), ice);
    assert_same_image(sketch_mask("map.tmx", NULL), sketch_water(&lake));
}
END_TEST

START_TEST(a_backdrop_and_a_fence_in_a_picture_stay_dry) {
    struct image *picture = test_image(128, 96, rgba(70, 160, 60, 255));
    test_fill(picture, (struct rect){0, 70, 128, 26}, SKETCH_BLUE);
    test_fill(picture, (struct rect){10, 10, 60, 4}, rgba(90, 130, 220, 255));
    test_fill(picture, (struct rect){10, 10, 4, 40}, rgba(90, 130, 220, 255));
    test_add_image("plain.png", picture);
    assert_same_image(test_render_still("{'tilemap': 'plain.png'}"), picture);
}
END_TEST

START_TEST(rectangles_over_empty_cells_are_filled) {
    sketch_add(&(struct sketch){{{"One", "..../.  ./...."}},
                                .objects = "<objectgroup><object type='liquid' x='16' y='16' "
                                           "width='32' height='16'/></objectgroup>"});
    struct image *expected = test_image(64, 48, PIXEL_BLACK);
    test_fill(expected, (struct rect){16, 16, 32, 16}, PIXEL_WHITE);
    assert_same_image(sketch_mask("map.tmx", NULL), expected);
    assert_same_image(sketch_mask("map.tmx", "{'objects': 'liquid'}"), expected);
    assert_same_image(sketch_mask("map.tmx", "{'polygon': [[16,16], [48,16], [48,32], [16,32]]}"),
                      expected);
}
END_TEST

START_TEST(the_shore_moves_with_animated_banks) {
    struct sketch sketch = {{{"One", ".~~]./.~~]."}}};
    sketch_add(&sketch);
    const struct image *ebb = sketch_water(&sketch);
    sketch.layers[0].cells = ".~~~./.~~~.";
    sketch_add(&sketch);
    const struct image *flood = sketch_water(&sketch);
    sketch_add(&(struct sketch){{{"One", ".~~]./.~~]."}},
                                .marks = "<tile id='1' type='water'/><tile id='3'><animation>"
                                         "<frame tileid='3' duration='500'/>"
                                         "<frame tileid='1' duration='500'/></animation></tile>"});
    struct frames frames =
        test_render("{'tilemap': 'map.tmx', 'output': {'show': 'mask', 'frames': 2, 'fps': 2}}");
    ck_assert_int_eq(frames.count, 2);
    assert_same_image(&frames.images[0], ebb);
    assert_same_image(&frames.images[1], flood);
}
END_TEST

START_TEST(a_tree_shaded_with_the_waters_colour_is_dry) {
    struct sketch sketch = {{{"One", LAKE}}};
    sketch_add(&sketch);
    const struct image *expected = sketch_water(&sketch);
    sketch.layers[1].name = "Two";
    sketch.layers[1].cells =
        "          /          / T        / |        /          /          /          ";
    sketch_add(&sketch);
    assert_same_image(sketch_mask("map.tmx", NULL), expected);
}
END_TEST

START_TEST(a_point_selects_its_pond_on_every_orientation) {
    struct sketch sketch = {{{"One", "......./.~~..../.~~..../.~~..../......./......./......."}},
                            orientations[_i]};
    sketch_add(&sketch);
    const struct image *expected = sketch_water(&sketch);
    struct rect pond = test_bounds_of(expected, PIXEL_WHITE);
    sketch.layers[0].cells = "......./.~~..../.~~..../.~~..../......./.....~./.......";
    sketch_add(&sketch);
    assert_same_image(
        sketch_mask("map.tmx", scope_format(test_scope(), "{'at': [%d, %d]}",
                                            pond.x + pond.width / 2, pond.y + pond.height / 2)),
        expected);
}
END_TEST

/* An object lies on the slanted grid, and a scene's polygon on the picture. */
START_TEST(outlines_select_on_an_isometric_map) {
    sketch_add(&(struct sketch){{{"One", "..../..../..../...."}},
                                "isometric",
                                .objects = "<objectgroup><object name='liquid' x='16' y='16' "
                                           "width='32' height='32'/></objectgroup>"});
    const char *const wheres[] = {"{'objects': 'liquid'}",
                                  "{'polygon': [[32,16], [48,32], [32,48], [16,32]]}"};
    const struct image *mask = sketch_mask("map.tmx", wheres[_i]);
    ck_assert_int_eq(mask->width, 64);
    rect_each (x, y, image_rect(mask)) {
        double distance = fabs(x - 31.5) + fabs(y - 31.5);
        if (distance != 16)
            ck_assert_uint_eq(*image_at(mask, x, y), distance < 16 ? PIXEL_WHITE : PIXEL_BLACK);
    }
}
END_TEST

START_TEST(flat_blue_is_water_only_amid_grass) {
    sketch_add(
        &(struct sketch){{{"Ground", "......../..~~..../.~~~~~../..~~~~~./....~.../........"}}});
    struct image *tiles = test_image(2 * SKETCH_TILE, SKETCH_TILE, SKETCH_BLUE);
    test_fill(tiles, (struct rect){0, 0, SKETCH_TILE, SKETCH_TILE},
              _i ? BROWN : rgba(70, 160, 60, 255));
    test_add_image("tiles.png", tiles);
    if (_i)
        assert_same_image(test_render_still("{'tilemap': 'map.tmx'}"), sketch_art());
    else
        assert_same_image(sketch_mask("map.tmx", NULL), sketch_water(&wet[0]));
}
END_TEST

START_TEST(a_refusal_names_the_real_cause) {
    sketch_add(&wet[0]);
    const char *const cases[][2] = {{"{'at': [9000, 1]}", "outside the map"},
                                    {"{'layer': 'x'}", "There is no layer \"x\""}};
    assert_contains(
        test_render_error("{'tilemap': 'map.tmx', 'water': {'where': %s}}", cases[_i][0]).detail,
        cases[_i][1]);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("traps");
    tcase_add_loop_test(tests, a_property_that_is_false_everywhere_is_called_so, 0, 2);
    tcase_add_loop_test(tests, selectors_are_exact_on_every_orientation, 0, COUNT(orientations));
    tcase_add_loop_test(tests, water_is_found_and_its_where_pins_it, 0, COUNT(wet));
    tcase_add_loop_test(tests, a_lake_is_found_renamed_recoloured_flattened_and_flipped, 0, 12);
    tcase_add_loop_test(tests, land_stays_dry, 0, COUNT(dry));
    tcase_add_loop_test(tests, a_picture_of_land_stays_dry, 0, 2 * COUNT(dry));
    tcase_add_loop_test(tests, recoloured_land_stays_dry, 0, 2 * COUNT(dry));
    tcase_add_test(tests, deep_ice_is_dry_by_its_name_alone);
    tcase_add_test(tests, a_backdrop_and_a_fence_in_a_picture_stay_dry);
    tcase_add_test(tests, rectangles_over_empty_cells_are_filled);
    tcase_add_test(tests, the_shore_moves_with_animated_banks);
    tcase_add_test(tests, a_tree_shaded_with_the_waters_colour_is_dry);
    tcase_add_loop_test(tests, a_point_selects_its_pond_on_every_orientation, 0,
                        COUNT(orientations));
    tcase_add_loop_test(tests, outlines_select_on_an_isometric_map, 0, 2);
    tcase_add_loop_test(tests, flat_blue_is_water_only_amid_grass, 0, 2);
    tcase_add_loop_test(tests, a_refusal_names_the_real_cause, 0, 2);
    Suite *suite = suite_create("traps");
    suite_add_tcase(suite, tests);
    return suite;
}
