/* Tints, lava and swamps, on a picture with a pond in the middle of a field. */
#include "tests/support/frames.h"

#define GRASS rgba(64, 176, 96, 255)
#define POND rgba(61, 106, 179, 255)
#define RIM rgba(80, 104, 208, 255)
#define STONE rgba(120, 70, 60, 255)
#define ORANGE rgba(255, 74, 0, 255)
#define SCENE(water, rest)                                                                         \
    "{'tilemap': {'file': 'map.png', 'view': 'top'}, "                                             \
    "'water': {'where': {'mask': 'mask.png'}, " water "}" rest "}"

static const struct rect pond = {32, 32, 96, 64};

static struct image *add_pond(void) {
    struct image *map = test_image(160, 128, GRASS), *mask = test_image(160, 128, PIXEL_BLACK);
    test_fill(map, pond, POND);
    test_fill(mask, pond, PIXEL_WHITE);
    test_add_image("map.png", map);
    test_add_image("mask.png", mask);
    return map;
}

static int count_of(const struct image *image, struct rect area, pixel color) {
    int count = 0;
    rect_each (x, y, area)
        count += *image_at(image, x, y) == color;
    return count;
}

static void assert_no_blue(const struct image *image) {
    int blue = 0;
    rect_each (x, y, image_rect(image)) {
        const pixel color = *image_at(image, x, y);
        blue += color != GRASS && channel_of(color, 2) > channel_of(color, 0);
    }
    ck_assert_int_eq(blue, 0);
}

static void add_pond_with_rim(int width) {
    struct image *map = add_pond();
    test_fill(map, rect_grow(pond, width), RIM);
    test_fill(map, pond, POND);
    test_add_image("map.png", map);
}

START_TEST(a_tint_leaves_no_blue_in_any_style) {
    add_pond_with_rim(3);
    test_each_style (style) {
        test_override("water.style", style);
        test_override("water.opacity", _i ? "{\"amount\": 0.3, \"edge\": 9}" : "false");
        assert_no_blue(test_render_still(SCENE("'tint': {'color': '#ff4a00', 'detail': 1}, "
                                               "'glow': false, 'duckweed': false, "
                                               "'foam': false, 'contact': false",
                                               "")));
    }
}
END_TEST

START_TEST(a_rim_is_water_only_if_it_is_narrow_and_tinted) {
    for (int width = 1; width < 12; width++)
        for (int tinted = 0; tinted < 2; tinted++) {
            add_pond_with_rim(width);
            test_override("water.tint.color", tinted ? "#f00" : "auto");
            const struct image *mask =
                test_render_still(SCENE("'style': 'pixel'", ", 'output': {'show': 'mask'}"));
            const struct rect water = tinted && width <= 4 ? rect_grow(pond, width) : pond;
            ck_assert_int_eq(count_of(mask, image_rect(mask), PIXEL_WHITE), rect_area(water));
        }
}
END_TEST

START_TEST(a_tint_keeps_the_light_of_the_waters_art_and_the_hue_of_a_stone) {
    struct image *map = add_pond();
    test_fill(map, (struct rect){40, 40, 4, 4}, rgba(90, 170, 230, 255));
    test_fill(map, (struct rect){60, 40, 4, 4}, STONE);
    test_add_image("map.png", map);
    test_only_effects("tint opacity");
    const struct image *image =
        test_render_still(SCENE("'tint': {'color': '#606060'}, 'opacity': {'amount': 0.01}", ""));
    const pixel crest = *image_at(image, 41, 41);
    ck_assert_int_eq(channel_of(crest, 0), channel_of(crest, 2));
    ck_assert_int_gt(channel_of(crest, 0), 0x60 + 30);
    ck_assert_int_le(abs(channel_of(*image_at(image, 61, 41), 0) - channel_of(STONE, 0)), 1);
}
END_TEST

START_TEST(a_blue_sky_in_an_orange_liquid_is_orange) {
    struct image *map = add_pond();
    test_fill(map, (struct rect){0, 0, 160, pond.y}, rgba(85, 210, 235, 255));
    test_add_image("map.png", map);
    test_only_effects("tint mirror");
    const struct image *image = test_render_still(
        SCENE("'style': 'side', 'mirror': true, 'tint': {'color': '#ff4a00'}", ""));
    const pixel mirrored = *image_at(image, 80, pond.y + 8);
    ck_assert_int_gt(channel_of(mirrored, 1), channel_of(ORANGE, 1) + 20);
    ck_assert_int_gt(channel_of(mirrored, 0), channel_of(mirrored, 2) + 120);
}
END_TEST

START_TEST(the_glow_fades_over_its_reach) {
    add_pond();
    const struct image *image =
        test_render_still(SCENE("'style': 'lava', 'glow': {'reach': 10}", ""));
    for (int away = 1; away <= 20; away++) {
        const pixel here = *image_at(image, 80, pond.y - away);
        ck_assert_int_eq(here != GRASS, away <= 10);
        ck_assert_int_ge(channel_of(here, 0),
                         channel_of(*image_at(image, 80, pond.y - away - 1), 0));
        ck_assert_uint_eq(here, *image_at(image, pond.x + pond.width - 1 + away, 60));
    }
}
END_TEST

START_TEST(at_night_lava_stays_bright_and_lights_its_banks) {
    add_pond();
    const struct image *day = test_render_still(SCENE("'style': 'lava'", ""));
    const struct image *night =
        test_render_still(SCENE("'style': 'lava'", ", 'light': {'time': 'night'}"));
    assert_same_image(test_crop(night, pond), test_crop(day, pond));
    ck_assert_int_gt(channel_of(*image_at(night, 80, pond.y - 1), 0), 120);
    ck_assert_int_lt(channel_of(*image_at(night, 80, 0), 0), 60);
}
END_TEST

START_TEST(a_region_has_the_rim_and_the_glow_of_the_whole) {
    add_pond_with_rim(2);
    const struct image *whole = test_render_still(SCENE("'style': 'lava'", ""));
    const struct rect parts[] = {{0, 0, 28, 128}, {20, 90, 50, 30}};
    for (const struct rect *part = parts; part < parts + COUNT(parts); part++)
        assert_same_image(
            test_render_still(SCENE("'style': 'lava'", ", 'output': {'region': [%d, %d, %d, %d]}"),
                              part->x, part->y, part->width, part->height),
            test_crop(whole, *part));
}
END_TEST

START_TEST(lava_and_swamp_are_the_same_over_any_art) {
    const pixel arts[] = {ORANGE, rgba(70, 110, 50, 255)};
    test_override("water.style", _i ? "swamp" : "lava");
    struct image *map = add_pond();
    const struct image *over_blue = test_render_still(SCENE("'ramps': false", ""));
    for (size_t i = 0; i < COUNT(arts); i++) {
        test_fill(map, pond, arts[i]);
        test_add_image("map.png", map);
        test_override("water.style", _i ? "swamp" : "lava");
        assert_same_image(test_render_still(SCENE("'ramps': false", "")), over_blue);
    }
}
END_TEST

START_TEST(only_from_the_side_is_there_a_waterline) {
    add_pond();
    for (int side = 0; side < 2; side++) {
        const struct image *images[2];
        for (int off = 0; off < 2; off++) {
            test_override("tilemap.view", side ? "side" : "top");
            test_override("water.style", _i ? "swamp" : "lava");
            if (off)
                test_override("water.waterline", "false");
            images[off] = test_render_still(SCENE("'rain': false", ""));
        }
        ck_assert_int_eq(test_difference(images[0], images[1]).count > 0, side);
    }
}
END_TEST

/* Each of these covers all that it may, with colours that have little blue. */
static const char *const covers[][2] = {
    {"duckweed ripples", "'duckweed': {'amount': 1}"},
    {"crust ripples", "'crust': {'amount': 1, 'color': '#000'}"},
};

static int covered(int cover, const char *sprites, struct rect area) {
    add_pond();
    test_add_image("boat.png", test_image(10, 6, STONE));
    test_only_effects(covers[cover][0]);
    const struct image *image = test_render_still(
        SCENE("%s, 'ripples': {'strength': 0}",
              ", 'sprites': [%s], 'output': {'time': 1, 'frames': 120, 'show': 'water'}"),
        covers[cover][1], sprites);
    int count = 0;
    rect_each (x, y, area)
        count += alpha_of(*image_at(image, x, y)) && channel_of(*image_at(image, x, y), 2) < 75;
    return count;
}

START_TEST(what_floats_parts_round_the_shore_and_sprites) {
    const struct rect beside = {72, 63, 16, 4}, behind = {60, 62, 12, 4}, ahead = {104, 62, 12, 4};
    ck_assert_int_eq(covered(_i, "", (struct rect){pond.x, pond.y, pond.width, 1}), 0);
    ck_assert_int_gt(covered(_i, "", beside), 24);
    ck_assert_int_eq(covered(_i, "{'image': 'boat.png', 'x': 80, 'y': 64}", beside), 0);
    /* By this time it is in the middle, on its way to the right. */
    const char *moving = "{'image': 'boat.png', 'path': [[44, 64], [116, 64]], 'speed': 36}";
    ck_assert_int_gt(covered(_i, "", behind), 16);
    ck_assert_int_eq(covered(_i, moving, behind), 0);
    ck_assert_int_eq(covered(_i, moving, ahead), covered(_i, "", ahead));
}
END_TEST

START_TEST(a_blister_swells_where_it_is_and_then_bursts) {
    add_pond();
    test_only_effects("blisters");
    const struct frames frames =
        test_render(SCENE("'blisters': {'amount': 1, 'size': 8, 'seconds': 2}",
                          ", 'output': {'frames': 24, 'fps': 12, 'region': [56, 48, 56, 48]}"));
    int growing = 0, last = 0;
    for (int i = 0; i <= frames.count; i++) {
        const struct image *frame = &frames.images[i % frames.count];
        int area = (int)rect_area(image_rect(frame)) - count_of(frame, image_rect(frame), POND);
        growing += i && area > last;
        last = area;
    }
    ck_assert_int_gt(growing, frames.count / 2);
    ck_assert_int_lt(growing, frames.count);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("liquids");
    TCase *tests = tcase_create("liquids");
    tcase_add_loop_test(tests, a_tint_leaves_no_blue_in_any_style, 0, 2);
    tcase_add_test(tests, a_rim_is_water_only_if_it_is_narrow_and_tinted);
    tcase_add_test(tests, a_tint_keeps_the_light_of_the_waters_art_and_the_hue_of_a_stone);
    tcase_add_test(tests, a_blue_sky_in_an_orange_liquid_is_orange);
    tcase_add_test(tests, the_glow_fades_over_its_reach);
    tcase_add_test(tests, at_night_lava_stays_bright_and_lights_its_banks);
    tcase_add_test(tests, a_region_has_the_rim_and_the_glow_of_the_whole);
    tcase_add_loop_test(tests, lava_and_swamp_are_the_same_over_any_art, 0, 2);
    tcase_add_loop_test(tests, only_from_the_side_is_there_a_waterline, 0, 2);
    tcase_add_loop_test(tests, what_floats_parts_round_the_shore_and_sprites, 0, COUNT(covers));
    tcase_add_test(tests, a_blister_swells_where_it_is_and_then_bursts);
    suite_add_tcase(suite, tests);
    return suite;
}
