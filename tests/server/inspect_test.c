#include "tests/server/harness.h"
#include "tests/support/frames.h"
#include "tests/support/png_file.h"

#define MAP                                                                                        \
    "<map orientation='orthogonal' width='2' height='1' tilewidth='8' tileheight='8'>"             \
    "<tileset firstgid='1' name='t' tilewidth='8' tileheight='8'>"                                 \
    "<image source='..\\Art\\tiles.png'/></tileset>"                                               \
    "<layer name='Ground' width='2' height='1'><data encoding='csv'>1,1</data></layer>"            \
    "<layer name='Notes' visible='0' width='2' height='1'><data encoding='csv'>0,1</data></layer>" \
    "</map>"
#define POOL "water.where.rect=[2,1,5,4]"

static void enter_folder(void) {
    ck_assert_int_eq(chdir(test_folder()), 0);
    test_write_text(".", "game/maps/a.tmx", MAP);
    test_write(".", "game/art/tiles.png", test_png_of_positions(8, 8));
    test_write_text(".", "game/notes.txt", "unused");
    ck_assert_int_eq(TEST_RUN("zip", "-r", "game.zip", "game").status, 0);
}

static json_t *report_of(struct test_outcome outcome) {
    ck_assert_msg(outcome.status == 0, "%s", outcome.err);
    return json_owned(test_scope(), json_loads(outcome.out, 0, NULL));
}

static const char *member_text(const json_t *json, const char *key) {
    char *text = json_dumps(json_object_get(json, key), JSON_COMPACT | JSON_ENCODE_ANY);
    ck_assert_ptr_nonnull(text);
    scope_defer(test_scope(), free, text);
    return text;
}

static json_t *first_water(const json_t *report) {
    return json_array_get(json_object_get(report, "water"), 0);
}

START_TEST(the_report_holds_the_map_its_files_and_its_water) {
    setenv("TARN_DEVICE", "99", true);
    json_t *report = report_of(TARN("inspect", "game.zip", "--set", POOL));
    ck_assert_str_eq(member_text(report, "size"), "[16,8]");
    assert_contains(member_text(report, "layers"),
                    "{\"name\":\"Notes\",\"kind\":\"tiles\",\"hidden\":true}]");
    assert_contains(member_text(json_object_get(report, "names"), "layer"), "\"Notes\"]");
    const char *files = member_text(report, "files");
    ck_assert(strstr(files, "\"maps/a.tmx\"") && strstr(files, "\"art/tiles.png\"") &&
              !strstr(files, "notes"));
    ck_assert_str_eq(string_in(first_water(report), "rule"), "given");
    ck_assert_str_eq(member_text(first_water(report), "pixels"), "20");
    ck_assert_str_eq(member_text(first_water(report), "share"), "0.15625");
    ck_assert_str_eq(member_text(first_water(report), "bounds"), "[2,1,5,4]");
}
END_TEST

static const char *const scenes[] = {
    "{'tilemap': {'rows': ['..~~', '.~d~']}, 'output': {'frames': 2, 'time': 0.30000000000000004}}",
    "{'tilemap': {'rows': ['.~~~', '~~~~']}, 'output': {'frames': 2}, 'sky': {'clouds': 0.9},"
    " 'water': {'style': 'river', 'rain': true, 'glints': false}, 'sprites': ["
    " {'image': 'tarn:duck', 'x': 60, 'y': 40}, {'image': 'game/art/tiles.png', 'x': 90, 'y': "
    "30}]}",
    ("{'tilemap': 'game/maps/a.tmx', 'output': {'frames': 2}, 'water': ["
     " {'style': 'shimmer', 'where': {'rect': [0, 0, 8, 8]}}, {'where': {'rect': [8, 0, 8, 8]}}]}"),
    "{'tilemap': 'game/maps/a.tmx', 'water': false, 'output': {'frames': 2}}",
};

static void write_scene(const char *scene) {
    char *text = FORMAT("%s", scene);
    for (char *at = text; (at = strchr(at, '\''));)
        *at = '"';
    test_write_text(".", "scene.json", text);
}

static void assert_filled_renders_alike(const char *const *options) {
    json_t *report =
        report_of(test_run(joined(WORDS(test_program(), "inspect", "scene.json"), options)));
    assert_contains(member_text(report, "scene"), "\"fps\":30");
    test_write_text(".", "filled.json", member_text(report, "scene"));
    ck_assert(same_bytes(rendered("filled.json", NULL), rendered("scene.json", options)));
}

START_TEST(the_filled_scene_renders_the_same_bytes) {
    write_scene(scenes[_i]);
    assert_filled_renders_alike(NULL);
}
END_TEST

START_TEST(so_it_does_in_every_style) {
    write_scene(scenes[0]);
    test_each_style (style)
        assert_filled_renders_alike(WORDS("--style", style));
}
END_TEST

START_TEST(the_where_pins_the_water_that_was_found) {
    write_scene(scenes[0]);
    json_t *water = first_water(report_of(TARN("inspect", "scene.json")));
    ck_assert_str_eq(string_in(water, "rule"), "marks");
    const char *pin = FORMAT("water.where=%s", member_text(water, "where"));
    ck_assert(
        same_bytes(rendered("scene.json", WORDS("--set", pin)), rendered("scene.json", NULL)));
}
END_TEST

START_TEST(a_dry_map_renders_with_a_hint) {
    struct test_outcome dry = TARN("render", "game/maps/a.tmx", "-o", "dry.png");
    ck_assert_int_eq(dry.status, 0);
    assert_contains(dry.err, "No water was found");
    ck_assert_str_eq(TARN("render", "game.zip", "-o", "off.png", "--set", "water=false").err, "");
    ck_assert(same_bytes(test_read("dry.png"), test_read("off.png")));
}
END_TEST

START_TEST(several_maps_are_listed) {
    test_write_text(".", "game/maps/b.tmx", MAP);
    ck_assert_int_eq(TEST_RUN("zip", "-r", "game.zip", "game").status, 0);
    assert_contains(TARN("inspect", "game.zip").err, "\"maps/b.tmx\"");
    assert_contains(
        member_text(report_of(TARN("inspect", "game.zip", "--set", "tilemap=maps/b.tmx")), "files"),
        "maps/b.tmx");
}
END_TEST

START_TEST(the_service_answers_as_the_command_does) {
    struct service service = service_start(NULL);
    const char *expected = TARN("inspect", "game.zip", "--set", POOL).out;
    const char *const *bodies[] = {WORDS("--data-binary", "@game.zip"),
                                   WORDS("-F", "file=@game.zip")};
    for (size_t i = 0; i < COUNT(bodies); i++) {
        struct answer answer = ask(&service, "/v1/inspect?" POOL, bodies[i]);
        assert_contains(answer.headers, "Content-Type: application/json\r\n");
        ck_assert_str_eq((const char *)answer.body.data, expected);
    }
    assert_contains(ask(&service, "/v1/render", bodies[0]).headers, "Tarn-Water: none\r\n");
    assert_contains(ask(&service, "/v1/render?" POOL, bodies[0]).headers, "Tarn-Water: given\r\n");
    service_stop(&service, SIGTERM);
}
END_TEST

static const char *missing_in(struct answer answer) {
    return string_in(problem_of(answer, 422, "missing_file"), "missing");
}

START_TEST(a_problem_names_the_file_that_is_absent) {
    struct service service = service_start(NULL);
    const char *map = "maps/a.tmx=@game/maps/a.tmx";
    ck_assert_pstr_eq(missing_in(ask(&service, "/v1/inspect", WORDS("-F", map))), "Art/tiles.png");
    ck_assert_int_eq(
        ask(&service, "/v1/inspect", WORDS("-F", map, "-F", "Art/tiles.png=@game/art/tiles.png"))
            .status,
        200);
    ck_assert_pstr_eq(missing_in(post(&service, "", "{\"tilemap\": \"x/../gone.tmx\"}")),
                      "gone.tmx");
    ck_assert_ptr_null(missing_in(post(&service, FORMAT("?tilemap=x%02000d", 0), "{}")));
    ck_assert_ptr_null(missing_in(ask(&service, "/v1/inspect?tilemap=a.tmx",
                                      WORDS("-F", map, "-F", "old/a.tmx=@game/maps/a.tmx"))));
    service_stop(&service, SIGTERM);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("inspect");
    tcase_add_checked_fixture(tests, enter_folder, NULL);
    tcase_add_test(tests, the_report_holds_the_map_its_files_and_its_water);
    tcase_add_loop_test(tests, the_filled_scene_renders_the_same_bytes, 0, COUNT(scenes));
    tcase_add_test(tests, so_it_does_in_every_style);
    tcase_add_test(tests, the_where_pins_the_water_that_was_found);
    tcase_add_test(tests, a_dry_map_renders_with_a_hint);
    tcase_add_test(tests, several_maps_are_listed);
    tcase_add_test(tests, the_service_answers_as_the_command_does);
    tcase_add_test(tests, a_problem_names_the_file_that_is_absent);
    Suite *suite = suite_create("inspect");
    suite_add_tcase(suite, tests);
    return suite;
}
