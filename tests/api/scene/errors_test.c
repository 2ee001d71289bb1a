/* A bad scene is refused with a code, a place, the cause and the fix. */
#include "tests/support/frames.h"

#include <string.h>

#define POND(more) "{'tilemap': {'rows': ['.~'], 'tile_size': 16}, " more "}"
#define GRID(layers) "{'tilemap': {'tileset': 'tiles.png', 'tile_size': 4, 'layers': " layers "}}"

static const struct mistake {
    const char *scene;
    enum error_code code;
    const char *pointer, *words;
} mistakes[] = {
    {"[]", ERROR_WRONG_TYPE, "", "must be an object"},
    {"{}", ERROR_MISSING_KEY, "", "\"tilemap\" is missing"},
    {"{'tilemap': 3}", ERROR_WRONG_TYPE, "/tilemap", "a path"},
    {"{'tilemap': ''}", ERROR_BAD_VALUE, "/tilemap", "a path"},
    {"{'tilemap': 'gone.tmx'}", ERROR_MISSING_FILE, "/tilemap", "gone.tmx"},
    {"{'tilemap': {'row': ['~']}}", ERROR_UNKNOWN_KEY, "/tilemap/row", "mean \"rows\""},
    {"{'tilemap': {'rows': []}}", ERROR_OUT_OF_RANGE, "/tilemap/rows", "a list of 0"},
    {"{'tilemap': {'rows': ['~', 4]}}", ERROR_WRONG_TYPE, "/tilemap/rows/1", "a string, not 4"},
    {"{'tilemap': {'tileset': 'tiles.png'}}", ERROR_MISSING_KEY, "/tilemap", "\"tile_size\""},
    {GRID("[[[1, 3]]]"), ERROR_OUT_OF_RANGE, "/tilemap/layers/0/0/1", "holds 2 tiles"},
    {GRID("[{'tiles': [[1, 2], [1]]}]"), ERROR_BAD_VALUE, "/tilemap/layers/0/tiles/1", "has 2"},
    {POND("'watr': false"), ERROR_UNKNOWN_KEY, "/watr", "mean \"water\""},
    {POND("'a/b~': 1"), ERROR_UNKNOWN_KEY, "/a~1b~0", "\"a/b~\""},
    {POND("'seed': 1.5"), ERROR_WRONG_TYPE, "/seed", "a whole number"},
    {POND("'seed': -1"), ERROR_OUT_OF_RANGE, "/seed", "from 0 to 4294967295, not -1"},
    {POND("'seed': null"), ERROR_WRONG_TYPE, "/seed", "not null"},
    {POND("'sky': {'color': 'blue'}"), ERROR_BAD_VALUE, "/sky/color", "#rrggbb"},
    {POND("'sky': {'clouds': 2}"), ERROR_OUT_OF_RANGE, "/sky/clouds", "from 0 to 1"},
    {POND("'sky': {'image': 'gone.png'}"), ERROR_MISSING_FILE, "/sky/image", "gone.png"},
    {POND("'water': 'yes'"), ERROR_WRONG_TYPE, "/water", "true or false"},
    {POND("'water': {'style': 'pixle'}"), ERROR_BAD_VALUE, "/water/style", "mean \"pixel\""},
    {POND("'water': {'shor': true}"), ERROR_UNKNOWN_KEY, "/water/shor", "mean \"shore\""},
    {POND("'water': [{}, {'shore': {'raech': 3}}]"), ERROR_UNKNOWN_KEY, "/water/1/shore/raech",
     "mean \"reach\""},
    {POND("'water': {'shore': {'reach': '3'}}"), ERROR_WRONG_TYPE, "/water/shore/reach",
     "water.shore.reach must be a number"},
    {POND("'water': [{'noise': {'image': 'gone.png'}}]"), ERROR_MISSING_FILE,
     "/water/0/noise/image", "gone.png"},
    {POND("'water': {'where': {'layer': 'a', 'at': [1, 1]}}"), ERROR_BAD_VALUE, "/water/where",
     "exactly one"},
    {POND("'water': {'where': {'at': [1]}}"), ERROR_OUT_OF_RANGE, "/water/where/at", "list of 2"},
    {POND("'water': {'where': {'at': [99, 1]}}"), ERROR_NO_WATER, "/water/where/at", "32x16"},
    {POND("'water': {'where': {'layer': 'Watr'}}"), ERROR_NO_WATER, "/water/where/layer",
     "mean \"Water\""},
    {POND("'water': {'where': [{'rect': [40, 0, 4, 4]}]}"), ERROR_NO_WATER, "/water/where/0/rect",
     "covers none"},
    {POND("'water': {'where': {'mask': 'tiles.png'}}"), ERROR_NO_WATER, "/water/where/mask",
     "Paint the water white"},
    {POND("'sprites': [{'x': 1}]"), ERROR_MISSING_KEY, "/sprites/0", "\"image\" is missing"},
    {POND("'sprites': [{'image': 'tarn:dragon'}]"), ERROR_BAD_VALUE, "/sprites/0/image",
     "\"duck\""},
    {POND("'sprites': [{'image': 'tiles.png', 'frames': 3}]"), ERROR_BAD_VALUE, "/sprites/0/image",
     "8x4 pixels"},
    {POND("'sprites': [{'image': 'tiles.png', 'tint': 'auto'}]"), ERROR_BAD_VALUE,
     "/sprites/0/tint", "a colour"},
    {POND("'sprites': [{'image': 'tiles.png', 'children': [{'image': 'tiles.png', 'scale': 0}]}]"),
     ERROR_OUT_OF_RANGE, "/sprites/0/children/0/scale", "not 0"},
    {POND("'output': {'format': 'jpeg'}"), ERROR_BAD_VALUE, "/output/format", "\"apng\""},
    {POND("'output': {'frames': 0}"), ERROR_OUT_OF_RANGE, "/output/frames", "from 1"},
    {POND("'output': {'frames': 100000}"), ERROR_TOO_LARGE, "/output/frames", "frames"},
    {POND("'output': {'region': [30, 0, 3, 3]}"), ERROR_OUT_OF_RANGE, "/output/region", "32x16"},
    {POND("'output': {'region': [0, 0, 0, 3]}"), ERROR_OUT_OF_RANGE, "/output/region", "width"},
    {POND("'sprites': {}"), ERROR_WRONG_TYPE, "/sprites", "a list"},
    {"{'tilemap': {'rows': ['.~~', '~~~']}, 'output': {'scale': 64, 'frames': 3600}}",
     ERROR_TOO_LARGE, "/output", "all frames"},
};

START_TEST(a_mistake_is_named_and_placed) {
    test_add_image("tiles.png", test_image(8, 4, PIXEL_BLACK));
    for (const struct mistake *at = mistakes; at < mistakes + COUNT(mistakes); at++) {
        struct error error = test_render_error("%s", at->scene);
        ck_assert_msg(error.code == at->code && !strcmp(error.pointer, at->pointer) &&
                          strstr(error.detail, at->words),
                      "%s gave %s at \"%s\": %s", at->scene, error_name(error.code), error.pointer,
                      error.detail);
    }
    ck_assert_int_eq(test_render_still(POND("'$schema': 'schema.json'"))->width, 32);
}
END_TEST

START_TEST(broken_json_is_placed_by_its_line) {
    struct error broken = test_render_error("{\n'seed': 1,\n'tilemap' 'a.png'}");
    ck_assert_int_eq(broken.code, ERROR_BAD_JSON);
    ck_assert_str_eq(broken.file, "scene.json");
    ck_assert_int_eq(broken.line, 3);
    struct error repeated = test_render_error("{'seed': 1,\n'seed': 2}");
    ck_assert_int_eq(repeated.code, ERROR_REPEATED_KEY);
    ck_assert_int_eq(repeated.line, 2);
    assert_contains(repeated.detail, "seed");
}
END_TEST

START_TEST(a_file_that_is_no_image_is_named) {
    test_add_text("lfs.png", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n");
    test_add_text("notes.png", "some notes");
    struct error pointer = test_render_error(POND("'sprites': [{'image': 'lfs.png'}]"));
    ck_assert_int_eq(pointer.code, ERROR_LFS_POINTER);
    assert_contains(pointer.detail, "git lfs pull");
    struct error notes = test_render_error(POND("'sprites': [{'image': 'notes.png'}]"));
    ck_assert_int_eq(notes.code, ERROR_BAD_IMAGE);
    ck_assert_str_eq(notes.file, "notes.png");
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("errors");
    tcase_add_test(tests, a_mistake_is_named_and_placed);
    tcase_add_test(tests, broken_json_is_placed_by_its_line);
    tcase_add_test(tests, a_file_that_is_no_image_is_named);
    Suite *suite = suite_create("errors");
    suite_add_tcase(suite, tests);
    return suite;
}
