#include "tests/server/harness.h"

#include <sys/stat.h>

#define SKETCH(rows) "{\"tilemap\":{\"rows\":[\"" rows "\"]},\"output\":{\"frames\":2}}"
#define OVER(image) "{\"tilemap\":\"" image "\",\"water\":false,\"output\":{\"format\":\"png\"}}"
#define MAP                                                                                        \
    "<map width='1' height='1' tilewidth='8' tileheight='8'>"                                      \
    "<tileset firstgid='1' source='../art/set.tsx'/><layer><data "                                 \
    "encoding='csv'>1</data></layer></map>"
#define TILESET "<tileset tilewidth='8' tileheight='8'><image source='tiles.png'/></tileset>"
#define RENDER(...) TARN("render", "maps", "-o", "out", ##__VA_ARGS__)

static const char *repository;

static struct bytes picture(const char *rows) {
    return rendered(new_file("scene.json", FORMAT(SKETCH("%s"), rows)),
                    WORDS("--set", "output.format=png"));
}

static void enter_project(void) {
    repository = FORMAT("%s", getcwd((char[4096]){0}, 4096));
    ck_assert_int_eq(chdir(test_folder()), 0);
    test_write_text(".", "maps/a.json", SKETCH(".~"));
    test_write_text(".", "maps/b.tmx", MAP);
    test_write_text(".", "art/set.tsx", TILESET);
    test_write(".", "art/tiles.png", picture(".."));
}

static const char *expect(int status, struct test_outcome outcome) {
    ck_assert_msg(outcome.status == status, "status %d: %s", outcome.status, outcome.err);
    return outcome.err;
}

static const char *listing(const char *folder) {
    return TEST_RUN("sh", "-c",
                    "cd \"$0\" && find . -type f | LC_ALL=C sort | cut -c3- | tr '\\n' ' '", folder)
        .out;
}

static const char *query(const char *filter) {
    return TEST_RUN("jq", "-j", filter, "out/manifest.json").out;
}

static int count_of(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

START_TEST(scenes_and_maps_are_found_by_content) {
    test_write_text(".", "maps/deep/level.dat", SKETCH("~."));
    test_write_text(".", "maps/.hidden/c.json", SKETCH("~."));
    test_write_text(".", "maps/out/c.json", SKETCH("~."));
    test_write_text(".", "maps/a.json~", SKETCH("~."));
    test_write_text(".", "maps/set.tsx", TILESET);
    test_write_text(".", "maps/sheet.json", "{\"frames\":[],\"meta\":{\"image\":\"plain.png\"}}");
    test_write(".", "maps/plain.png", picture("~"));
    ck_assert_int_eq(mkfifo("maps/pipe", 0600), 0);
    ck_assert_int_eq(symlink("..", "maps/deep/loop"), 0);
    assert_contains(expect(0, TARN("render", "maps/", "-o", "maps/out")), "[3/3] ");
    ck_assert_str_eq(listing("maps/out"),
                     "a.json.png b.tmx.png c.json deep/level.dat.png index.html manifest.json ");
    ck_assert(same_bytes(test_read("maps/out/a.json.png"), rendered("maps/a.json", NULL)));
}
END_TEST

START_TEST(only_what_changed_is_rendered_again) {
    test_write_text(".", "effects/own.json",
                    text_of(FORMAT("%s/shaders/styles/toon.json", repository)));
    expect(0, RENDER());
    test_write_text(".", "art/set.tsx", TILESET);
    setenv("__EGL_VENDOR_LIBRARY_FILENAMES", "absent.json", true);
    ck_assert_str_eq(expect(0, RENDER()), "");
    unsetenv("__EGL_VENDOR_LIBRARY_FILENAMES");

    test_write(".", "art/tiles.png", picture("~~"));
    assert_contains(expect(0, RENDER()), "[1/1] b.tmx");
    ck_assert_int_eq(unlink("out/a.json.png"), 0);
    assert_contains(expect(0, RENDER()), "[1/1] a.json");
    assert_contains(expect(0, RENDER("--force")), "[2/2]");
    assert_contains(expect(0, RENDER("--set", "seed=2")), "[2/2]");
    assert_contains(expect(0, RENDER("--set", "seed=2", "--effects", "effects")), "[2/2]");
    ck_assert_str_eq(expect(0, RENDER("--set", "seed=2", "--effects", "effects")), "");
    test_write_text(".", "effects/own.json", FORMAT("%s ", text_of("effects/own.json")));
    assert_contains(expect(0, RENDER("--set", "seed=2", "--effects", "effects")), "[2/2]");
}
END_TEST

START_TEST(a_bad_map_fails_the_run_but_not_the_rest) {
    test_write_text(".", "maps/0.tmx", "");
    test_write_text(".", "maps/1.json", "{\"tilemap\": ");
    for (int run = 0; run < 2; run++)
        assert_contains(expect(2, RENDER("-j", "1")), "2 of 4 inputs failed");
    ck_assert_str_eq(query(".version, (.entries[] | \" \" + .status)"), "1 failed failed ok ok");
    ck_assert_str_eq(query(".entries[1].error.code"), "bad_json");
    ck_assert_str_eq(listing("out"), "a.json.png b.tmx.png index.html manifest.json ");
    ck_assert_int_eq(count_of(expect(3, RENDER("--device", "200")), "\n"), 1);
}
END_TEST

START_TEST(any_names_get_outputs_of_their_own_and_stay_text) {
    static const char *const parts[] = {"a", "A",    "<i>",  "\"",       "&", "#",
                                        "%", "\xff", "\xfe", "\xc3\xa9", " "};
    struct names names = {0};
    unsigned seed = (unsigned)_i + 1;
    for (int i = 0; i < 24; i++) {
        const char *folder = rand_r(&seed) % 2 ? "x" : "y",
                   *first = parts[rand_r(&seed) % COUNT(parts)];
        names_add(test_scope(), &names, FORMAT("%s/%s%s", folder, first, parts[rand_r(&seed) % 2]));
        test_write_text(".", names.items[names.count - 1], SKETCH("~"));
    }
    expect(0, TARN("render", "x", "y", "./x/", "-o", "out"));
    ck_assert_str_eq(query("[.entries[].outputs[].path | ascii_downcase] | unique | length"),
                     FORMAT("%zu", names.count));
    ck_assert_int_eq(count_of(listing("out"), ".png "), (int)names.count);
    const char *page = text_of("out/index.html");
    ck_assert_int_eq(count_of(page, "<i>"), 0);
    ck_assert_int_eq(count_of(strstr(page, "<main>"), "\""), 6 * (int)names.count);
}
END_TEST

START_TEST(files_of_the_user_are_kept) {
    static const char *const names[] = {"out/index.html", "out/manifest.json"};
    for (size_t i = 0; i < COUNT(names); i++) {
        test_write_text(".", names[i], "{}");
        assert_contains(expect(2, RENDER()), "would be lost");
        ck_assert_str_eq(text_of(names[i]), "{}");
        unlink(names[i]);
    }
    struct bytes art = picture("~.~");
    test_write(".", "maps/a.json.png", art);
    test_write_text(".", "maps/b.tmx.png", "in the way");
    test_write_text(".", "maps/z.json", OVER("a.json.png"));
    assert_contains(expect(2, TARN("render", "maps", "-o", "maps", "-j", "1")), "it is the input");
    ck_assert(same_bytes(test_read("maps/a.json.png"), art));
    ck_assert(is_png(test_read("maps/b.tmx.png")));
}
END_TEST

START_TEST(formats_have_their_own_files) {
    unlink("maps/b.tmx");
    expect(0, RENDER("--set", "output.format=gif"));
    expect(0, RENDER("--set", "output.format=sheet"));
    ck_assert_str_eq(listing("out"), "a.json.gif a.json.json a.json.png index.html manifest.json ");
    expect(0, RENDER("--set", "output.format=frames", "--set", "output.frames=5"));
    test_write_text(".", FORMAT("out/%s", query(".entries[0].outputs[4].path")), "retouched");
    expect(0, RENDER("--set", "output.format=frames"));
    ck_assert_int_eq(count_of(listing("out/a.json.frames"), ".png"), 3);
}
END_TEST

START_TEST(outputs_go_with_their_inputs) {
    test_write_text(".", "maps/A.json", SKETCH("~"));
    test_write_text(".", "maps/c.json", SKETCH("~"));
    expect(0, RENDER());
    test_write_text(".", "out/c.json.png", "retouched");
    unlink("maps/A.json");
    unlink("maps/c.json");
    expect(0, RENDER());
    const char *left = "a.json.png b.tmx.png c.json.png index.html manifest.json ";
    ck_assert_str_eq(listing("out"), left);
    expect(0, TARN("render", "maps/a.json", "-o", "out"));
    ck_assert_str_eq(listing("out"), left);
}
END_TEST

START_TEST(a_file_that_displaces_a_loose_match_is_seen) {
    ck_assert_int_eq(rename("art/tiles.png", "art/Tiles.png"), 0);
    expect(0, RENDER());
    ck_assert_str_eq(expect(0, RENDER()), "");
    test_write(".", "art/tiles.png", picture("~~"));
    assert_contains(expect(0, RENDER()), "[1/1] b.tmx");
}
END_TEST

START_TEST(a_damaged_tmx_is_not_called_json) {
    static const char *const texts[] = {"<?xml version='1.0'?><map", "<<<<<<< HEAD\n<map/>", "\n"};
    test_write_text(".", "maps/b.tmx", texts[_i]);
    expect(2, RENDER());
    ck_assert_str_ne(query(".entries[1].error.code"), "bad_json");
}
END_TEST

static pid_t start_long_run(const char *log) {
    test_write_text(
        ".", "maps/a2.json",
        "{\"tilemap\":{\"rows\":[\"~~~~\"],\"tile_size\":128},\"output\":{\"frames\":3000}}");
    pid_t run = background(WORDS(test_program(), "render", "maps", "-o", "out", "-j", "1"), log);
    WAIT_UNTIL(strstr(text_of(log), "[1/3]"));
    return run;
}

START_TEST(an_interrupted_run_keeps_what_it_finished) {
    pid_t run = start_long_run(new_file("log", ""));
    kill(run, SIGTERM);
    ck_assert_int_eq(exit_status(run), 128 + SIGTERM);
    ck_assert_str_eq(listing("out"), "a.json.png index.html manifest.json ");
    unlink("maps/a2.json");
    assert_contains(expect(0, RENDER()), "[1/1] b.tmx");
}
END_TEST

START_TEST(a_crash_costs_one_map) {
    pid_t run = start_long_run(new_file("log", ""));
    pid_t hand =
        (pid_t)strtol(TEST_RUN("cat", FORMAT("/proc/%d/task/%d/children", run, run)).out, NULL, 10);
    ck_assert_int_gt(hand, 1);
    kill(hand, SIGKILL);
    ck_assert_int_eq(exit_status(run), 3);
    ck_assert_str_eq(query(".entries[] | (.error.code // .status) + \" \""), "ok worker_died ok ");
}
END_TEST

static void save(const char *path, struct bytes bytes, const char *log) {
    int rounds = count_of(text_of(log), "Watching");
    ck_assert_int_eq(rename(test_write(".", "draft", bytes), path), 0);
    WAIT_UNTIL(count_of(text_of(log), "Watching") > rounds);
}

START_TEST(watching_survives_errors_and_renames) {
    const char *log = new_file("log", ""), *output = _i ? "out/b.tmx.png" : "b.png";
    struct bytes tiles = test_read("art/tiles.png");
    unlink("art/tiles.png");
    pid_t run = background(WORDS(test_program(), "render", _i ? "maps" : "maps/b.tmx", "-o",
                                 _i ? "out" : output, "--watch"),
                           log);
    WAIT_UNTIL(strstr(text_of(log), "Watching"));
    assert_contains(text_of(log), "tiles.png");
    save("art/tiles.png", tiles, log);
    struct bytes first = test_read(output);
    save("art/set.tsx", (struct bytes){(const uint8_t *)"<", 1}, log);
    test_write(".", "art/tiles.png", picture("~~"));
    save("art/set.tsx", test_read(new_file("set.tsx", TILESET)), log);
    ck_assert(!same_bytes(test_read(output), first));
    ck_assert(same_bytes(test_read(output), rendered("maps/b.tmx", NULL)));
    if (_i) {
        save("maps/new.json", test_read("maps/a.json"), log);
        ck_assert(is_png(test_read("out/new.json.png")));
    }
    kill(run, SIGTERM);
    ck_assert_int_eq(exit_status(run), 128 + SIGTERM);
}
END_TEST

START_TEST(a_terminal_gets_a_bar) {
    const char *command = FORMAT("'%s' render maps -o out --force", test_program());
    setenv("TERM", "xterm", true);
    unsetenv("NO_COLOR");
    assert_contains(TEST_RUN("script", "-qec", command, "/dev/null").out, "\033[36m#");
    setenv("NO_COLOR", "1", true);
    assert_contains(TEST_RUN("script", "-qec", command, "/dev/null").out, "##] 2/2");
    ck_assert_str_eq(expect(0, RENDER("--force", "--quiet")), "");
}
END_TEST

START_TEST(a_service_renders_a_folder_alike) {
    struct service service = service_start(NULL);
    expect(0, RENDER("--server", service.url));
    ck_assert(same_bytes(test_read("out/b.tmx.png"), rendered("maps/b.tmx", NULL)));
    test_write(".", "art/tiles.png", picture("~~"));
    assert_contains(expect(0, RENDER("--server", service.url)), "[1/1] b.tmx");
    service_stop(&service, SIGTERM);
}
END_TEST

static void commit(void) {
    expect(0, TEST_RUN("git", "add", "maps", "art"));
    expect(0, TEST_RUN("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid",
                       "commit", "-qm", "Change"));
}

START_TEST(the_ci_script_shows_what_a_branch_changed) {
    const char *script = FORMAT("%s/examples/ci/water-previews.sh", repository);
    setenv("TARN", test_program(), true);
    setenv("GIT_CONFIG_GLOBAL", "/dev/null", true);
    test_write_text(".", "maps/gone.json", SKETCH("~"));
    expect(0, TEST_RUN("git", "init", "-qb", "main"));
    commit();
    expect(0, TEST_RUN(script, "main", "maps", "out"));
    assert_contains(text_of("out/summary.md"), "No water has changed");

    expect(0, TEST_RUN("git", "switch", "-qc", "flood"));
    test_write_text(".", "maps/a.json", SKETCH("~~"));
    unlink("maps/gone.json");
    commit();
    assert_contains(expect(0, TEST_RUN(script, "main", "maps", "out")), "[1/1] a.json");
    assert_contains(text_of("out/summary.md"), "The water has changed");
    assert_contains(text_of("out/summary.md"), "gone.json.png");
    assert_contains(listing("out/changes"), "a.json.png");
    ck_assert_ptr_null(strstr(listing("out/changes"), "b.tmx"));
    ck_assert_str_eq(TEST_RUN("git", "status", "--short").out, "?? out/\n");

    test_write_text(".", "maps/b.tmx", "<map");
    expect(2, TEST_RUN(script, "main", "maps", "out"));
    assert_contains(text_of("out/summary.md"), "b.tmx failed");
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("folders");
    TCase *tests = tcase_create("folders");
    tcase_add_checked_fixture(tests, enter_project, NULL);
    tcase_add_test(tests, scenes_and_maps_are_found_by_content);
    tcase_add_test(tests, only_what_changed_is_rendered_again);
    tcase_add_test(tests, a_bad_map_fails_the_run_but_not_the_rest);
    tcase_add_loop_test(tests, any_names_get_outputs_of_their_own_and_stay_text, 0, 2);
    tcase_add_test(tests, files_of_the_user_are_kept);
    tcase_add_test(tests, formats_have_their_own_files);
    tcase_add_test(tests, outputs_go_with_their_inputs);
    tcase_add_test(tests, a_file_that_displaces_a_loose_match_is_seen);
    tcase_add_loop_test(tests, a_damaged_tmx_is_not_called_json, 0, 3);
    tcase_add_test(tests, an_interrupted_run_keeps_what_it_finished);
    tcase_add_test(tests, a_crash_costs_one_map);
    tcase_add_loop_test(tests, watching_survives_errors_and_renames, 0, 2);
    tcase_add_test(tests, a_terminal_gets_a_bar);
    tcase_add_test(tests, a_service_renders_a_folder_alike);
    tcase_add_test(tests, the_ci_script_shows_what_a_branch_changed);
    suite_add_tcase(suite, tests);
    return suite;
}
