/* Finding water among many tiles, names, objects and ponds. */
#include "api/scene/read.h"
#include "render/find/find.h"
#include "render/find/guess.h"
#include "tests/support/sketch.h"

#define GRASS rgba(70, 160, 60, 255)

static const struct scene *scene_of(const char *file) {
    struct request request = test_request("{'tilemap': '%s'}", file);
    return scene_read(test_scope(), test_catalog(), &request);
}

START_TEST(a_small_pond_is_found_in_a_map_of_any_size) {
    int side = _i ? 600 : 40;
    struct text cells = {.scope = test_scope()};
    rect_each (x, y, ((struct rect){0, 0, side, side}))
        text_add(&cells, "%s%c", y && !x ? "/" : "", x / 4 == 3 && y / 4 == 3 ? '~' : '.');
    sketch_add(&(struct sketch){
        {{"One", text_string(&cells)}},
        .marks = "<tile id='1'><animation><frame tileid='1' duration='500'/><frame tileid='6' "
                 "duration='500'/></animation></tile>"});
    ck_assert_int_eq(scene_of("map.tmx")->waters->findings[0].rule, RULE_LOOK);
}
END_TEST

static void add_objects(int count, const char *keys, const char *last) {
    struct text objects = {.scope = test_scope()};
    for (int i = 0; i < count; i++)
        text_add(&objects, "<object name='thing %d' %s/>", i, keys);
    sketch_add(
        &(struct sketch){{{"One", "~~/~~"}},
                         .water = rgba(110, 80, 50, 255),
                         .objects = scope_format(test_scope(), "<objectgroup>%s%s</objectgroup>",
                                                 text_string(&objects), last)});
}

START_TEST(a_mark_is_found_after_thousands_of_names) {
    const char *const lasts[] = {"<object name='Lake' width='16' height='16'/>",
                                 "<object type='Water' gid='2' y='16'/>"};
    add_objects(3000, _i ? "gid='2' x='16' y='16'" : "width='1' height='1'", lasts[_i]);
    ck_assert_int_eq(scene_of("map.tmx")->waters->findings[0].rule, RULE_MARKS);
}
END_TEST

START_TEST(each_of_many_names_for_water_is_taken) {
    static const char *const forms[][2] = {
        {"name='lake", "'>"},
        {"class='lake", "'>"},
        {"><properties><property name='lake", "' value='true'/></properties>"}};
    struct text objects = {.scope = test_scope()};
    for (int i = 0; i < 200; i++)
        text_add(&objects, "<object x='%d' y='%d' width='1' height='1' %s%d%s</object>", i % 15,
                 i / 15, forms[_i][0], i, forms[_i][1]);
    text_add(&objects, "<object name='lake wall' width='1' height='1'><properties>"
                       "<property name='lake199' value='false'/></properties></object>"
                       "<object y='15' width='1' height='1'><properties><property name='lake198' "
                       "value='false'/></properties></object>");
    add_objects(0, "", text_string(&objects));
    const struct map *map = scene_of("map.tmx")->map;
    struct selection selection = {test_scope(), map, .body = 1};
    struct selectors where = guess_water(&selection).where;
    ck_assert_uint_eq(selection.water_stamps.count, 200);
    ck_assert_uint_eq(where.count, 200);
}
END_TEST

START_TEST(named_objects_share_a_mask_that_counts_once) {
    add_objects(100, "gid='3' y='16'", "");
    struct selection selection = {test_scope(), scene_of("map.tmx")->map, .body = 1};
    ck_assert(select_water(
        &selection,
        &(struct selector){.kind = SELECT_TILES, .numbers = (double[]){3}, .count = 1}));
    ck_assert_uint_ge(selection.water_stamps.count, 100);
    ck_assert_double_eq(selection.work, SKETCH_TILE * SKETCH_TILE);
}
END_TEST

START_TEST(each_look_is_charted_once) {
    struct image *picture = test_image(64, 32, GRASS);
    test_fill(picture, (struct rect){0, 0, 20, 32}, SKETCH_BLUE);
    test_fill(picture, (struct rect){40, 0, 20, 32}, rgba(220, 40, 20, 255));
    test_add_image("plain.png", picture);
    struct selection selection = {test_scope(), scene_of("plain.png")->map, .body = 1};
    for (int i = 0; i < 10; i++)
        ck_assert(
            select_water(&selection, &(struct selector){.kind = SELECT_AT,
                                                        .numbers = (double[]){5 + i % 2 * 40, i},
                                                        .count = 2}));
    ck_assert_uint_eq(selection.water_stamps.count, 2);
}
END_TEST

START_TEST(every_pond_of_a_picture_is_found) {
    struct image *picture = test_image(480, 480, GRASS),
                 *expected = test_image(480, 480, PIXEL_BLACK);
    rect_each (x, y, image_rect(picture))
        if (fabs(x % 48 - 23.5) + fabs(y % 48 - 23.5) < 16) {
            *image_at(picture, x, y) = SKETCH_BLUE;
            *image_at(expected, x, y) = PIXEL_WHITE;
        }
    test_add_image("plain.png", picture);
    assert_same_image(sketch_mask("plain.png", NULL), expected);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("scale");
    tcase_add_loop_test(tests, a_small_pond_is_found_in_a_map_of_any_size, 0, 2);
    tcase_add_loop_test(tests, a_mark_is_found_after_thousands_of_names, 0, 2);
    tcase_add_loop_test(tests, each_of_many_names_for_water_is_taken, 0, 3);
    tcase_add_test(tests, named_objects_share_a_mask_that_counts_once);
    tcase_add_test(tests, each_look_is_charted_once);
    tcase_add_test(tests, every_pond_of_a_picture_is_found);
    Suite *suite = suite_create("scale");
    suite_add_tcase(suite, tests);
    return suite;
}
