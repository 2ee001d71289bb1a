/* `tarn export` and POST /v1/export. */
#include "api/files/path.h"
#include "tests/server/project.h"

#include <glob.h>

#define EXPORT(input, target, ...) TARN("export", input, "--to", target, "-o", "out", ##__VA_ARGS__)
#define WET "--set", "water.where.rect=[0,0,4,4]"
#define PAGE "out/water/levels/a/mask-528-0.png"
#define WIDE SKETCH("~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~")
#define NARROW "--set", "tilemap.rows=[\".~\"]"
#define IMPORTED "[remap]\n\nuid=\"uid://b\"\n\n[deps]\n\nsource_file=\"res://a.png\"\n"

static const char *const targets[] = {"godot", "love", "web", "tiled"};

static bool exists(const char *path) {
    return access(path, F_OK) == 0;
}

static size_t matches(const char *pattern) {
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static void assert_same_folders(const char *a, const char *b) {
    struct test_outcome outcome =
        TEST_RUN("diff", "-r", "-x", ".tarn-files", "-x", "manifest.json", a, b);
    ck_assert_msg(outcome.status == 0, "%.2000s%s", outcome.out, outcome.err);
}

START_TEST(every_way_gives_the_same_files) {
    const char *target = targets[_i];
    const char *layer = strstr(MAP, "<layer>");
    test_write_text(".", "maps/b.tmx",
                    FORMAT("%.*s<tileset firstgid='99' source='unused.tsx'/>%s",
                           (int)(strlen(MAP) - strlen(layer)), MAP, layer));
    test_write_text(".", "maps/unused.tsx", TILESET);
    test_write(".", "maps/tiles.png", picture("."));
    struct service service = service_start(NULL);
    ck_assert_str_eq(expect(0, EXPORT("maps/b.tmx", target, WET)), "");
    assert_contains(listing("out"), ".png");
    expect(0, TARN("export", "maps/b.tmx", "--to", target, "-o", "far/", "--server", service.url,
                   WET));
    assert_same_folders("out", "far");

    expect(0, TARN("export", "maps/b.tmx", "--to", target, "-o", "own.zip", WET));
    expect(0, TEST_RUN("unzip", "own.zip", "-d", "unpacked"));
    assert_same_folders("out", "unpacked");
    const char *path = FORMAT("/v1/export?to=%s&water.where.rect=[0,0,4,4]", target);
    const char *const *form =
        WORDS("-F", "maps/b.tmx=@maps/b.tmx", "-F", "art/set.tsx=@art/set.tsx", "-F",
              "art/tiles.png=@art/tiles.png", "-F", "maps/unused.tsx=@maps/unused.tsx", "-F",
              "maps/tiles.png=@maps/tiles.png");
    struct answer answer = ask(&service, path, form);
    assert_contains(answer.headers, "Content-Type: application/zip\r\n");
    assert_contains(answer.headers, "Tarn-Level: b\r\n");
    ck_assert(same_bytes(answer.body, test_read("own.zip")));
    assert_contains(ask(&service, path, form).headers, "Tarn-Cache: hit\r\n");
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(the_route_names_a_sketch_and_refuses_as_the_command_does) {
    struct service service = service_start(NULL);
    const char *const *form = WORDS("-F", "scene=@maps/a.json");
    struct answer love = ask(&service, "/v1/export?to=love", form);
    expect(0, TARN("export", "maps/a.json", "--to", "love", "-o", "own.zip"));
    ck_assert(same_bytes(love.body, test_read("own.zip")));
    ck_assert(!same_bytes(love.body, ask(&service, "/v1/export?to=godot", form).body));
    assert_contains(ask(&service, "/v1/export?to=love", WORDS("-d", SCENE)).headers,
                    "Tarn-Level: water\r\n");
    problem_of(ask(&service, "/v1/export", form), 400, "bad_request");
    problem_of(ask(&service, "/v1/export?to=unity", form), 400, "bad_request");
    problem_of(ask(&service, "/v1/export?to=love&water=false", form), 422, "no_water");
    problem_of(ask(&service, "/v1/render?to=love", form), 422, "unknown_key");
    assert_contains((const char *)ask(&service, "/metrics", NULL).body.data,
                    "route=\"/v1/export\",status=\"200\"} 3");
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(a_refusal_writes_nothing) {
    assert_contains(expect(2, TARN("export", "maps/a.json", "-o", "out")), "needs a target");
    assert_contains(expect(2, EXPORT("maps/a.json", "unity")), "no target \"unity\"");
    assert_contains(expect(2, TARN("export", "maps", "--to", "love", "-o", "out.zip")),
                    "Give a folder");
    assert_contains(expect(2, EXPORT("maps/a.json", "love", "--set", "output.show=mask")),
                    "output.show");
    assert_contains(expect(2, TARN("export", "maps/a.json", "--to", "love", "-o", "out.png")),
                    "Give a folder");
    test_write_text(
        ".", "plugins/bad.glsl",
        "/*{\"format\": 1, \"description\": \"A.\", \"stages\": {}}*/\nfloat f() { x; }");
    assert_contains(expect(2, EXPORT("maps/a.json", "love", "--effects", "plugins")), "bad.glsl");
    ck_assert(!exists("out") && !exists("out.png"));
}
END_TEST

START_TEST(exporting_again_keeps_other_levels_and_the_users_files) {
    test_write_text(".", "maps/a.json", WIDE);
    expect(0, EXPORT("maps/a.json", "love"));
    expect(0, EXPORT("maps/b.tmx", "love", WET));
    ck_assert(exists(PAGE));
    test_write_text(".", "out/water/levels/a/notes.txt", "mine");
    test_write_text(".", "out/main.lua", "mine");
    assert_contains(expect(0, EXPORT("maps/a.json", "love", NARROW)),
                    "main.lua\" has been edited, so it stays");
    ck_assert(!exists(PAGE) && exists("out/water/levels/b/level.lua"));
    ck_assert_str_eq(text_of("out/water/levels/a/notes.txt"), "mine");
    ck_assert_str_eq(text_of("out/main.lua"), "mine");

    test_write_text(".", "out/water/levels/a/level.lua", "mine");
    assert_contains(expect(2, EXPORT("maps/a.json", "love", "--style", "toon")),
                    "level.lua\" has been edited");
    ck_assert_str_eq(text_of("out/water/levels/a/level.lua"), "mine");
    ck_assert(!exists(PAGE));
}
END_TEST

START_TEST(a_shared_tileset_stays_until_no_map_has_it) {
    const char *own =
        "<map width='1' height='1' tilewidth='8' tileheight='8'><tileset firstgid='1' "
        "tilewidth='8' tileheight='8'><image source='../art/tiles.png'/></tileset>"
        "<layer><data encoding='csv'>1</data></layer></map>";
    const char *const maps[] = {"maps/b.tmx", "maps/c.tmx"};
    test_write_text(".", maps[1], MAP);
    expect(0, EXPORT(maps[0], "tiled", WET));
    expect(0, EXPORT(maps[1], "tiled", WET));
    for (int i = 0; i < 2; i++) {
        ck_assert(matches("out/outside/art/set-*.tsx"));
        test_write_text(".", maps[i ^ _i], own);
        expect(0, EXPORT(maps[i ^ _i], "tiled", WET));
    }
    ck_assert(!matches("out/outside/art/set-*.tsx") && matches("out/outside/art/tiles-*.png"));
}
END_TEST

START_TEST(what_godot_writes_is_no_edit) {
    const char *project = "; Engine configuration file.\nconfig_version=5\n";
    test_write_text(".", "maps/a.json", WIDE);
    expect(0, EXPORT("maps/a.json", "godot"));
    ck_assert(exists(PAGE ".import"));
    test_write_text(".", PAGE ".import", IMPORTED);
    test_write_text(".", "out/water/levels/a/index.png.import", IMPORTED);
    test_write_text(".", "out/water/water.gd.uid", "uid://c");
    test_write_text(".", "out/project.godot", project);
    ck_assert_str_eq(expect(0, EXPORT("maps/b.tmx", "godot", WET)), "");
    ck_assert_str_eq(expect(0, EXPORT("maps/a.json", "godot", NARROW)), "");
    ck_assert(!exists(PAGE) && !exists(PAGE ".import"));
    ck_assert_str_eq(text_of("out/water/levels/a/index.png.import"), IMPORTED);
    ck_assert_str_eq(text_of("out/water/water.gd.uid"), "uid://c");
    ck_assert_str_eq(text_of("out/project.godot"), project);
}
END_TEST

START_TEST(watching_exports_each_change) {
    pid_t id = background(
        WORDS(test_program(), "export", "maps/a.json", "--to", "love", "-o", "out", "--watch"),
        new_file("log", ""));
    WAIT_UNTIL(exists("out/water/levels/a/level.lua"));
    ck_assert(!exists(PAGE));
    test_write_text(".", "maps/a.json", WIDE);
    WAIT_UNTIL(exists(PAGE));
    kill(id, SIGTERM);
    exit_status(id);
}
END_TEST

START_TEST(a_folders_levels_share_a_shader_and_stay_apart) {
    const char *target = targets[_i];
    test_write_text(".", "maps/caves/a.json",
                    "{\"tilemap\":{\"rows\":[\"..~~\"]},\"water\":{\"shore\":{\"strength\":0.125}},"
                    "\"output\":{\"frames\":2}}");
    test_write_text(".", "maps/broken.tmx", "<map");
    const char *log = expect(2, EXPORT("maps", target));
    assert_contains(log, "1 of 4 inputs failed");
    assert_contains(log, "b.tmx: It has no water");
    ck_assert_uint_eq(matches("out/water/levels/*"), 2);
    ck_assert_uint_eq(matches("out/water/shaders/????????????.*"), 1);
    const char *values[] = {"caves_a.tscn", "level.lua", "level.json"};
    assert_contains(text_of(FORMAT("out/water/levels/caves_a/%s", values[_i])), " 0.125");

    unlink("maps/broken.tmx");
    struct service service = service_start(NULL);
    expect(0, TARN("export", "maps", "--to", target, "-o", "far", "--server", service.url));
    service_stop(&service, SIGTERM);
    assert_same_folders("out", "far");

    /* What is left is what an export of the remaining map gives. */
    unlink("maps/a.json");
    ck_assert_str_eq(expect(0, EXPORT("maps", target)), "");
    expect(0, TARN("export", "maps", "--to", target, "-o", "fresh"));
    assert_same_folders("out", "fresh");
}
END_TEST

START_TEST(levels_that_want_one_name_get_their_own) {
    const char *const files[] = {"x/y.json", "x y.json", "x_y.scene", "z.json"};
    for (size_t i = 0; i < COUNT(files); i++)
        test_write_text("maps", files[i], SKETCH(".~"));
    test_write_text("maps", "named.json",
                    "{\"tilemap\":{\"rows\":[\"~\"]},\"output\":{\"frames\":2,\"name\":\"Sea\"}}");
    expect(0, EXPORT("maps", "web"));
    assert_contains(text_of("out/index.html"), "\"a sea x_y_json x_y_json_2 x_y_scene z\"");
    ck_assert_uint_eq(matches("out/water/levels/*/level.json"), 6);
}
END_TEST

START_TEST(a_level_is_skipped_until_its_files_are_lost_or_replaced) {
    expect(0, EXPORT("maps", "godot"));
    test_write_text(".", "out/water/levels/a/index.png.import", IMPORTED);
    ck_assert_str_eq(expect(0, EXPORT("maps", "godot")), "");
    unlink("out/water/water.gd");
    assert_contains(expect(0, EXPORT("maps", "godot")), "[1/1] a.json");
    expect(0, EXPORT("maps/a.json", "godot", "--style", "toon"));
    assert_contains(expect(0, EXPORT("maps", "godot")), "[1/1] a.json");
    assert_contains(expect(0, EXPORT("maps", "love")), "[2/2]");
}
END_TEST

/* One at a time, where both name ../art/set.tsx, and as a folder. */
START_TEST(tiled_maps_keep_their_own_files_of_one_name) {
    test_write_text(".", "other/maps/c.tmx", MAP);
    test_write_text(".", "other/art/set.tsx", TILESET);
    test_write(".", "other/art/tiles.png", picture("dd"));
    const char *const maps[] = {"maps/b.tmx", "other/maps/c.tmx"};
    const char *const *land = WORDS("--set", "output.format=png", "--set", "water=false", "--set",
                                    "output.region=[6,6,2,2]");
    ck_assert(!same_bytes(rendered(maps[0], land), rendered(maps[1], land)));
    for (int i = 0; i < 2; i++)
        expect(0, EXPORT(maps[i], "tiled", WET));
    expect(0, TARN("export", maps[0], maps[1], "--to", "tiled", "-o", "both", WET));
    for (int i = 0; i < 2; i++) {
        struct bytes own = rendered(maps[i], land);
        ck_assert(same_bytes(rendered(FORMAT("out/%s", path_name(maps[i])), land), own));
        ck_assert(same_bytes(rendered(FORMAT("both/%s", maps[i]), land), own));
    }
    ck_assert(exists("both/maps/b-water.md") && exists("both/other/maps/c-water.md"));
}
END_TEST

START_TEST(watching_a_folder_follows_its_maps) {
    pid_t id =
        background(WORDS(test_program(), "export", "maps", "--to", "love", "-o", "out", "--watch"),
                   new_file("log", ""));
    WAIT_UNTIL(exists("out/water/levels/a/level.lua"));
    ck_assert_int_eq(rename("maps/a.json", "maps/c.json"), 0);
    WAIT_UNTIL(exists("out/water/levels/c/level.lua") && !exists("out/water/levels/a"));
    kill(id, SIGTERM);
    exit_status(id);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("export");
    tcase_add_checked_fixture(tests, enter_project, NULL);
    tcase_add_loop_test(tests, every_way_gives_the_same_files, 0, COUNT(targets));
    tcase_add_test(tests, the_route_names_a_sketch_and_refuses_as_the_command_does);
    tcase_add_test(tests, a_refusal_writes_nothing);
    tcase_add_test(tests, exporting_again_keeps_other_levels_and_the_users_files);
    tcase_add_loop_test(tests, a_shared_tileset_stays_until_no_map_has_it, 0, 2);
    tcase_add_test(tests, what_godot_writes_is_no_edit);
    tcase_add_test(tests, watching_exports_each_change);
    tcase_add_loop_test(tests, a_folders_levels_share_a_shader_and_stay_apart, 0, 3);
    tcase_add_test(tests, levels_that_want_one_name_get_their_own);
    tcase_add_test(tests, a_level_is_skipped_until_its_files_are_lost_or_replaced);
    tcase_add_test(tests, tiled_maps_keep_their_own_files_of_one_name);
    tcase_add_test(tests, watching_a_folder_follows_its_maps);
    Suite *suite = suite_create("export command");
    suite_add_tcase(suite, tests);
    return suite;
}
