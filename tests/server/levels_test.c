#include "api/files/bytes.h"
#include "tests/server/project.h"

#include <signal.h>

static const char *level(const char *name, const char *color) {
    return FORMAT("{\"identifier\":\"%s\",\"pxWid\":8,\"pxHei\":8,\"__bgColor\":\"%s\","
                  "\"layerInstances\":[]}",
                  name, color);
}

static void write_project(const char *levels) {
    test_write_text(".", "game/w.ldtk",
                    FORMAT("{\"jsonVersion\":\"1.5.3\",\"defs\":{},\"levels\":[%s]}", levels));
}

#define RENDER_GAME(...)                                                                           \
    TARN("render", "game", "-o", "out", "--set", "output.format=png", ##__VA_ARGS__)

START_TEST(each_level_is_rendered_skipped_and_fails_alone) {
    const char *hill = level("Hill", "#805020");
    write_project(FORMAT("%s,%s,%s", level("Bad", "red"), hill, level("Cave", "#202020")));
    assert_contains(expect(2, RENDER_GAME()), "1 of 3 inputs failed");
    ck_assert_str_eq(query(".entries[] | .project + \" \" + .level + \" \" + .status + \",\""),
                     "w.ldtk Bad failed,w.ldtk Cave ok,w.ldtk Hill ok,");
    ck_assert(same_bytes(test_read("out/w.ldtk.Cave.png"),
                         rendered("game/w.ldtk", WORDS("--set", "tilemap.level=Cave", "--set",
                                                       "output.format=png"))));
    write_project(FORMAT("%s,%s", hill, level("Cave", "#303030")));
    assert_contains(expect(0, RENDER_GAME()), "[1/1] w.ldtk.Cave");
    ck_assert_str_eq(expect(0, RENDER_GAME()), "");
    write_project(hill);
    ck_assert_str_eq(expect(0, RENDER_GAME()), "");
    ck_assert_str_eq(listing("out"), "index.html manifest.json w.ldtk.Hill.png ");
    expect(0, RENDER_GAME("--set", "tilemap.level=0"));
    ck_assert_str_eq(listing("out"), "index.html manifest.json w.ldtk.png ");
}
END_TEST

START_TEST(a_worker_tells_one_project_from_the_next) {
    write_project(FORMAT("%s,%s", level("A", "#805020"), level("B", "#202020")));
    ck_assert_int_eq(rename("game/w.ldtk", "game/v.ldtk"), 0);
    write_project(FORMAT("%s,%s", level("A", "#205080"), level("B", "#404040")));
    expect(0, RENDER_GAME("-j", "1"));
    for (const char *name = "vw"; *name; name++)
        ck_assert(
            same_bytes(test_read(FORMAT("out/%c.ldtk.B.png", *name)),
                       rendered(FORMAT("game/%c.ldtk", *name),
                                WORDS("--set", "tilemap.level=B", "--set", "output.format=png"))));
    ck_assert_str_eq(expect(0, RENDER_GAME()), "");
}
END_TEST

/* A slow scene comes first, so that the project is whole again before its own job starts. */
START_TEST(watching_outlasts_a_save_that_is_half_done_at_the_listing) {
    const char *levels = FORMAT("%s,%s", level("A", "#805020"), level("B", "#202020"));
    write_project(levels);
    expect(0, RENDER_GAME());
    test_write_text(".", "game/w.ldtk", _i ? "{\"jsonVersion\":\"1.5.3\",\"defs\":{},\"le" : "");
    test_write_text(".", "game/a.json", "{\"tilemap\": {\"rows\": [\"~\"], \"tile_size\": 8}}");
    test_write_text(".", "game/b.json",
                    "{\"tilemap\": {\"rows\": [\"~~~~\", \"~~~~\"], \"tile_size\": 128}, "
                    "\"output\": {\"scale\": 7.5}}");
    const char *log = new_file("log", "");
    pid_t run = background(WORDS(test_program(), "render", "game", "-o", "out", "--set",
                                 "output.format=png", "-j", "1", "--watch"),
                           log);
    WAIT_UNTIL(strstr(text_of(log), "[1/3]"));
    write_project(levels);
    WAIT_UNTIL(count_of(text_of(log), "Watching") == 2);
    ck_assert_str_eq(query(".entries[] | .name + \" \""), "a.json b.json w.ldtk.A w.ldtk.B ");
    ck_assert_str_eq(listing("out"),
                     "a.json.png b.json.png index.html manifest.json w.ldtk.A.png w.ldtk.B.png ");
    kill(run, SIGTERM);
    exit_status(run);
}
END_TEST

START_TEST(each_level_is_exported_unless_one_is_chosen) {
    write_project(FORMAT("%s,%s", level("Hill", "#805020"), level("Cave", "#202020")));
    const char *wet = "water.where.rect=[0,0,4,4]";
    expect(0, TARN("export", "game/w.ldtk", "--to", "web", "-o", "out", "--set", wet));
    assert_contains(text_of("out/index.html"), "\"w_cave w_hill\"");
    assert_contains(listing("out/water/levels"), "w_hill/level.json");
    expect(0, TARN("export", "game/w.ldtk", "--to", "web", "-o", "one", "--set", wet, "--set",
                   "tilemap.level=Hill"));
    assert_contains(text_of("one/index.html"), "\"w_hill\"");
}
END_TEST

START_TEST(any_level_gets_a_file_of_its_own) {
    static const char *const names[] = {"a", "A", "a", "../../x", "", "*", "0", "<b>", "\\u00e9"};
    struct text levels = {test_scope()};
    unsigned seed = (unsigned)_i + 1;
    for (int i = 0; i < 12; i++)
        text_add(&levels, "%s%s", i ? "," : "",
                 level(names[rand_r(&seed) % COUNT(names)], FORMAT("#80%02x00", i * 8)));
    write_project(levels.data);
    expect(0, RENDER_GAME());
    ck_assert_str_eq(query("[.entries[].outputs[].sha256] | unique | length"), "12");
    ck_assert_str_eq(query("[.entries[].outputs[].path | ascii_downcase | "
                           "select(test(\"^[a-z0-9_.~]+$\"))] | unique | length"),
                     "12");
}
END_TEST

START_TEST(a_project_file_reaches_one_level) {
    write_project(FORMAT("%s,%s", level("Hill", "#805020"), level("Cave", "#202020")));
    expect(0, RENDER_GAME());
    struct bytes before = test_read("out/w.ldtk.Cave.png");
    test_write_text(".", "game/tarn.json",
                    "{\"maps\":[{\"match\":\"w.ldtk\",\"level\":\"Cave\","
                    "\"scene\":{\"output\":{\"scale\":2}}}]}");
    assert_contains(expect(0, RENDER_GAME()), "[1/1] w.ldtk.Cave");
    ck_assert(!same_bytes(test_read("out/w.ldtk.Cave.png"), before));
    test_write_text(".", "game/tarn.json", "{\"defaults\":{\"tilemap\":{\"level\":\"*\"}}}");
    expect(0, RENDER_GAME());
    ck_assert_str_eq(listing("out"), "index.html manifest.json w.ldtk.png ");
    test_write_text(".", "game/a.tmx", MAP);
    test_write_text(".", "game/tarn.json", "{\"exclude\":[\"*.ldtk\"]}");
    expect(0, RENDER_GAME());
    ck_assert_str_eq(listing("out"), "a.tmx.png index.html manifest.json ");
}
END_TEST

START_TEST(a_world_follows_the_maps_that_match) {
    struct service service = service_start(NULL);
    const char *way[] = {_i ? "--server" : "--jobs", _i ? service.url : "2"};
    test_write_text(".", "game/all.world",
                    "{\"patterns\":[{\"regexp\":\"m_(\\\\d+)_([^/.]+)\",\"multiplierX\":8}]}");
    test_write_text(".", "game/m_0_0.tmx", MAP);
    test_write_text(".", "game/m_0_0.tmx.bak", "not a map");
    test_write_text(".", "game/other.tmx", MAP);
    assert_contains(expect(0, RENDER_GAME(way[0], way[1])), "[3/3]");
    struct bytes one = test_read("out/all.world.png");
    test_write_text(".", "game/other.tmx", MAP " ");
    assert_contains(expect(0, RENDER_GAME(way[0], way[1])), "[1/1] other.tmx");
    test_write_text(".", "game/m_1_0.tmx", MAP);
    assert_contains(expect(0, RENDER_GAME(way[0], way[1])), "] all.world");
    ck_assert(!same_bytes(test_read("out/all.world.png"), one));
    ck_assert_int_eq(TEST_RUN("tar", "cf", "game.tar", "game", "art").status, 0);
    ck_assert(same_bytes(test_read("out/all.world.png"),
                         rendered("game.tar", WORDS("--set", "output.format=png"))));
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(baking_a_folder_passes_over_its_world) {
    test_write_text(".", "game/a.tmx", MAP);
    test_write_text(".", "game/all.world", "{\"maps\":[{\"fileName\":\"a.tmx\"}]}");
    expect(0, TARN("export", "game", "--to", "tiled", "-o", "out"));
    ck_assert_str_eq(query(".entries[].name"), "a.tmx");
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("levels");
    TCase *tests = tcase_create("levels");
    tcase_add_checked_fixture(tests, enter_project, NULL);
    tcase_add_test(tests, each_level_is_rendered_skipped_and_fails_alone);
    tcase_add_test(tests, a_worker_tells_one_project_from_the_next);
    tcase_add_loop_test(tests, watching_outlasts_a_save_that_is_half_done_at_the_listing, 0, 2);
    tcase_add_test(tests, each_level_is_exported_unless_one_is_chosen);
    tcase_add_loop_test(tests, any_level_gets_a_file_of_its_own, 0, 2);
    tcase_add_test(tests, a_project_file_reaches_one_level);
    tcase_add_loop_test(tests, a_world_follows_the_maps_that_match, 0, 2);
    tcase_add_test(tests, baking_a_folder_passes_over_its_world);
    suite_add_tcase(suite, tests);
    return suite;
}
