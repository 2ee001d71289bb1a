#include "api/scene/parts.h"

#include "tests/support/frames.h"

#include <stdlib.h>

static json_t *parsed(const char *text) {
    return json_read(test_scope(), test_request("%s", text).scene);
}

static const struct change {
    const char *before;
    struct override override;
    const char *after;
} changes[] = {
    {"{}", {"water.shore.reach", "20"}, "{'water': {'shore': {'reach': 20}}}"},
    {"{'seed': 1}", {"seed", "2"}, "{'seed': 2}"},
    {"{'sky': {'clouds': 1}}", {"sky.color", "#abc"}, "{'sky': {'clouds': 1, 'color': '#abc'}}"},
    {"{'sky': {'clouds': 1}}", {"sky", "false"}, "{'sky': false}"},
    {"{'sky': false}", {"sky.clouds", "0.5"}, "{'sky': {'clouds': 0.5}}"},
    {"{}", {"tilemap", "maps/lake.tmx"}, "{'tilemap': 'maps/lake.tmx'}"},
    {"{}", {"tilemap", "\"12\""}, "{'tilemap': '12'}"},
    {"{}", {"tilemap", ""}, "{'tilemap': ''}"},
    {"{'tilemap': 'a'}", {"tilemap.level", "b"}, "{'tilemap': {'file': 'a', 'level': 'b'}}"},
    {"{}", {"output.region", "[1, 2, 3, 4]"}, "{'output': {'region': [1, 2, 3, 4]}}"},
    {"{}", {"sprites.0.x", "3"}, "{'sprites': [{'x': 3}]}"},
    {"{'sprites': [{}, {}]}", {"sprites.1.x", "3"}, "{'sprites': [{}, {'x': 3}]}"},
    {"{'sprites': [{}]}", {"sprites.1.x", "3"}, "{'sprites': [{}, {'x': 3}]}"},
    {"{'sprites': [{}, {}]}", {"sprites.x", "3"}, "{'sprites': [{'x': 3}, {'x': 3}]}"},
    {"{'water': {}}", {"water.1.tint", "true"}, "{'water': [{}, {'tint': true}]}"},
    {"{}", {"files.art/a.png", "data:,"}, "{'files': {'art/a.png': 'data:,'}}"},
};

START_TEST(an_override_sets_its_path) {
    json_t *scene = parsed(changes[_i].before);
    override_apply(test_scope(), scene, &changes[_i].override, &(double){0});
    char *got = json_dumps(scene, 0);
    scope_defer(test_scope(), free, got);
    ck_assert_msg(json_equal(scene, parsed(changes[_i].after)), "it gave %s", got);
}
END_TEST

#define POND "{'tilemap': {'rows': ['.~']}, 'sprites': [], 'output': {'frames': 2}%s}"

static const struct {
    struct override override;
    enum error_code code;
    const char *words;
} refusals[] = {
    {{"water..reach", "1"}, ERROR_BAD_VALUE, "is empty"},
    {{"", "1"}, ERROR_BAD_VALUE, "is empty"},
    {{"sprites.1.x", "1"}, ERROR_BAD_VALUE, "skips an item"},
    {{"sprites.x", "1"}, ERROR_BAD_VALUE, "an empty list"},
    {{"tilemap.rows.x", "1"}, ERROR_BAD_VALUE, "by its number"},
    {{"tilemap", "\xff"}, ERROR_BAD_VALUE, "UTF-8"},
    {{"output.frame", "1"}, ERROR_UNKNOWN_KEY, "mean \"frames\""},
    {{"output.fps", "fast"}, ERROR_WRONG_TYPE, "output.fps must be a number"},
};

START_TEST(a_bad_override_is_refused) {
    for (size_t i = 0; i < COUNT(refusals); i++) {
        test_override(refusals[i].override.path, refusals[i].override.value);
        struct error error = test_render_error(POND, "");
        assert_contains(error.detail, refusals[i].words);
        ck_assert_int_eq(error.code, refusals[i].code);
    }
}
END_TEST

START_TEST(overrides_render_as_if_written_and_the_last_wins) {
    struct bytes written = test_render_file(POND, ", 'water': {'tint': {'color': '#f80'}}");
    test_override("water.tint.color", "#00f");
    test_override("water.tint.color", "#f80");
    ck_assert(test_same_bytes(test_render_file(POND, ""), written));
    ck_assert(!test_same_bytes(test_render_file(POND, ""), written));
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("overrides");
    tcase_add_loop_test(tests, an_override_sets_its_path, 0, COUNT(changes));
    tcase_add_test(tests, a_bad_override_is_refused);
    tcase_add_test(tests, overrides_render_as_if_written_and_the_last_wins);
    Suite *suite = suite_create("overrides");
    suite_add_tcase(suite, tests);
    return suite;
}
