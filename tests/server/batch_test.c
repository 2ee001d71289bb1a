#include "api/files/bytes.h"
#include "tests/server/project.h"

#include <sys/stat.h>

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

START_TEST(another_build_renders_again_but_a_copy_does_not) {
    expect(0, RENDER());
    expect(0, TEST_RUN("cp", test_program(), "copy"));
    ck_assert_str_eq(expect(0, TEST_RUN("./copy", "render", "maps", "-o", "out")), "");
    expect(0, TEST_RUN("sh", "-c", "echo >>copy"));
    assert_contains(expect(0, TEST_RUN("./copy", "render", "maps", "-o", "out")), "[2/2]");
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
    test_write_text(".", "maps/z.json", OVER("a.json.png"));
    assert_contains(expect(2, TARN("render", "maps", "-o", "maps", "-j", "1")), "would be lost");
    ck_assert(same_bytes(test_read("maps/a.json.png"), art));
    ck_assert(is_png(test_read("maps/b.tmx.png")));
}
END_TEST

START_TEST(formats_have_their_own_files) {
    unlink("maps/b.tmx");
    expect(0, RENDER("--set", "output.format=gif"));
    expect(0, RENDER("--set", "output.format=sheet"));
    ck_assert_str_eq(listing("out"), "a.json.json a.json.png index.html manifest.json ");
    expect(0, RENDER("--set", "output.format=frames", "--set", "output.frames=5"));
    test_write_text(".", FORMAT("out/%s", query(".entries[0].outputs[4].path")), "retouched");
    expect(0, RENDER("--set", "output.format=frames"));
    ck_assert_int_eq(count_of(listing("out/a.json.frames"), ".png"), 3);
    expect(0, RENDER("--set", "output.format=webp"));
    ck_assert_str_eq(listing("out"),
                     "a.json.frames/a.json-0005.png a.json.webp index.html manifest.json ");
}
END_TEST

START_TEST(a_heavy_apng_is_named_and_shown_as_a_video) {
    unlink("maps/b.tmx");
    test_write_text(".", "maps/a.json",
                    "{\"tilemap\": {\"rows\": [\"~~~~\", \"~~~~\"], \"tile_size\": 128}, "
                    "\"water\": {\"style\": \"river\"}}");
    assert_contains(expect(0, RENDER("--set", "output.frames=480")),
                    "MB. For a smaller file, use webm");
    ck_assert_str_eq(listing("out"), "a.json.gallery.webm a.json.png index.html manifest.json ");
    ck_assert_str_eq(query(".entries[0].outputs[0].path"), "a.json.png");
    assert_contains(text_of("out/index.html"), "<a href=\"a.json.png\"><video autoplay loop muted "
                                               "playsinline src=\"a.json.gallery.webm\"");
    ck_assert_str_eq(expect(0, RENDER("--set", "output.frames=480")), "");
    expect(0, RENDER("--set", "output.frames=2"));
    ck_assert_str_eq(listing("out"), "a.json.png index.html manifest.json ");
    expect(0, RENDER("--set", "output.frames=2", "--set", "output.format=webm"));
    assert_contains(text_of("out/index.html"), "playsinline src=\"a.json.webm\"");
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

START_TEST(strangers_and_edits_are_never_replaced) {
    test_write_text(".", "out/b.tmx.png", "mine");
    assert_contains(expect(2, RENDER("--force")), "is not a file that tarn wrote");
    ck_assert_str_eq(text_of("out/b.tmx.png"), "mine");
    test_write_text(".", "out/a.json.png", "retouched");
    unlink("out/b.tmx.png");
    assert_contains(expect(0, RENDER()), "has been edited, so it stays");
    assert_contains(expect(2, RENDER("--set", "seed=2")), "has been edited since");
    ck_assert_str_eq(text_of("out/a.json.png"), "retouched");
}
END_TEST

START_TEST(the_working_folder_does_not_decide_what_is_removed) {
    test_write_text(".", "maps/deep/c.json", SKETCH("~"));
    test_write_text(".", "maps/gone.json", SKETCH("~"));
    expect(0, RENDER());
    unlink("maps/gone.json");
    ck_assert_int_eq(chdir("art"), 0);
    expect(0, TARN("render", "../maps/a.json", "-o", "../out"));
    ck_assert_str_eq(listing("../out"),
                     "a.json.png b.tmx.png deep/c.json.png index.html manifest.json ");
    /* What was left out is still tarn's own. */
    expect(0, TARN("render", "../maps", "-o", "../out", "--set", "seed=2"));
}
END_TEST

/* tests/server/released holds what version 0.1.0 wrote for these maps. */
START_TEST(a_released_folder_is_taken_over) {
    expect(0, TEST_RUN("cp", "-R", FORMAT("%s/tests/server/released/previews", repository), "out"));
    test_write_text(".", "maps/a.json", SKETCH("~~"));
    test_write_text(".", "maps/c.json", SKETCH("~"));
    unlink("maps/b.tmx");
    if (_i) {
        ck_assert_int_eq(chdir("art"), 0);
        expect(0, TARN("render", "../maps/a.json", "-o", "../out"));
        ck_assert_int_eq(chdir(".."), 0);
        assert_contains(listing("out"), "c.json.png");
    }
    expect(0, RENDER("--set", "output.format=gif"));
    /* From another working folder, that manifest could not show which maps are gone. */
    ck_assert_str_eq(listing("out"), FORMAT("a.json.gif c.json.gif %sindex.html manifest.json ",
                                            _i ? "gone.json.png " : ""));
}
END_TEST

START_TEST(released_frames_are_taken_over) {
    expect(0, TEST_RUN("cp", "-R", FORMAT("%s/tests/server/released/run", repository), "run"));
    expect(0, TARN("render", "maps/a.json", "-o", "run", "--set", "output.format=frames"));
    ck_assert_str_eq(listing("run"), "run-0001.png run-0002.png ");
    ck_assert(
        !same_bytes(test_read("run/run-0001.png"),
                    test_read(FORMAT("%s/tests/server/released/run/run-0001.png", repository))));
}
END_TEST

static const struct bytes broken_scenes[] = {
    BYTES("// The lake\n" SKETCH("~")),
    BYTES("{'tilemap': {'rows': ['~']}}"),
    BYTES("{tilemap: 'b.tmx'}"),
    BYTES("{\xe2\x80\x9c"
          "tilemap\xe2\x80\x9d: 1}"),
    BYTES("\xff\xfe{\0\"\0t\0i\0l\0e\0m\0a\0p\0\"\0:\0 \0[\0]\0}\0"),
    BYTES("{\"water\": {"),
    BYTES(""),
};

START_TEST(a_broken_scene_fails_and_loses_its_preview) {
    test_write_text(".", "maps/tsconfig.json", "// Paths\n{\"src/tilemap\": [\"tilemap\"],}");
    expect(0, RENDER());
    test_write(".", "maps/a.json", broken_scenes[_i]);
    assert_contains(expect(2, RENDER()), "1 of 2 inputs failed");
    ck_assert_str_eq(listing("out"), "b.tmx.png index.html manifest.json ");
    expect(0, TEST_RUN("tar", "cf", "game.tar", "maps", "art"));
    assert_contains(expect(2, TARN("render", "game.tar", "-o", "a.png")), "maps/a.json:");
}
END_TEST

START_TEST(a_scene_that_git_lfs_has_not_fetched_fails) {
    test_write_text(".", "maps/a.json", "version https://git-lfs.github.com/spec/v1\n");
    expect(2, RENDER());
    ck_assert_str_eq(query(".entries[0].error.code"), "lfs_pointer");
}
END_TEST

START_TEST(a_scene_past_a_limit_fails) {
    test_write_text(".", "maps/a.json", FORMAT("%70000s%s", "", SKETCH("~")));
    expect(2, RENDER("--limit", _i ? "body=64K" : "text=64K"));
    ck_assert_str_eq(query(".entries[0].error.code"), "too_large");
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
    pid_t worker =
        (pid_t)strtol(TEST_RUN("cat", FORMAT("/proc/%d/task/%d/children", run, run)).out, NULL, 10);
    ck_assert_int_gt(worker, 1);
    kill(worker, SIGKILL);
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

/* Each fits the path better than the one before. */
static const char *const arrivals[][2] = {
    {"maps/T.png", ".."}, {"GFX/t.png", "~~"}, {"art/gfx/t.png", ".~"}};

START_TEST(a_sheets_image_is_noticed_in_a_new_folder) {
    const char *log = new_file("log", "");
    test_write_text(".", "lib/data/d.json",
                    "{\"frames\":[{\"frame\":{\"x\":0,\"y\":0,\"w\":4,\"h\":4}}]}");
    test_write_text(".", "maps/c.json",
                    "{\"tilemap\":{\"rows\":[\".~\"]},\"output\":{\"frames\":2},"
                    "\"sprites\":[{\"image\":\"../lib/data/d.json\",\"x\":9,\"y\":9}]}");
    pid_t run =
        background(WORDS(test_program(), "render", "maps/c.json", "-o", "c.png", "--watch"), log);
    WAIT_UNTIL(strstr(text_of(log), "Watching"));
    ck_assert_int_eq(TEST_RUN("mkdir", "lib/img", "lib/new").status, 0);
    save("lib/img/d.png", picture("~."), log);
    assert_contains(text_of(log), "Took \"lib/img/d.png\"");
    expect(0, RENDER());
    ck_assert_str_eq(expect(0, RENDER()), "");
    save("lib/new/d.png", picture(".."), log);
    assert_contains(text_of(log), "could be any of");
    assert_contains(expect(2, RENDER()), "could be any of");
    ck_assert_int_eq(unlink("lib/img/d.png"), 0);
    WAIT_UNTIL(strstr(text_of(log), "Took \"lib/new/d.png\""));
    kill(run, SIGTERM);
    ck_assert_int_eq(exit_status(run), 128 + SIGTERM);
}
END_TEST

START_TEST(a_better_file_for_a_guess_is_noticed) {
    const char *log = new_file("log", "");
    test_write_text(".", "maps/c.json", OVER("C:/art/gfx/t.png"));
    test_write(".", "maps/old/t.png", picture("~."));
    assert_contains(expect(2, RENDER()), "Did you mean \"maps/old/t.png\"");
    pid_t run =
        background(WORDS(test_program(), "render", "maps/c.json", "-o", "c.png", "--watch"), log);
    WAIT_UNTIL(strstr(text_of(log), "Watching"));
    ck_assert_int_eq(TEST_RUN("mkdir", "GFX", "art/gfx").status, 0);
    for (size_t i = 0; i < COUNT(arrivals); i++) {
        save(arrivals[i][0], picture(arrivals[i][1]), log);
        const char *remark = FORMAT("Took \"%s\" for \"C:/art/gfx/t.png\".", arrivals[i][0]);
        assert_contains(text_of(log), remark);
        assert_contains(expect(0, RENDER()), remark);
        ck_assert_str_eq(expect(0, RENDER()), "");
    }
    ck_assert_int_eq(count_of(text_of(log), "Watching"), 1 + COUNT(arrivals));
    assert_contains(TARN("inspect", "maps/c.json").out, "\"file\": \"art/gfx/t.png\"");
    kill(run, SIGTERM);
    ck_assert_int_eq(exit_status(run), 128 + SIGTERM);
}
END_TEST

START_TEST(a_project_that_arrives_is_noticed) {
    test_write_text(".", "maps/c.tmx",
                    "<map width='1' height='1' tilewidth='8' tileheight='8'><objectgroup "
                    "class='Pool'/></map>");
    expect(0, RENDER());
    for (int i = 0; i < 2; i++) {
        ck_assert_str_eq(expect(0, RENDER()), "");
        test_write_text(".", i ? "maps/near.tiled-project" : "far.tiled-project", "{}");
        assert_contains(expect(0, RENDER()), "[1/1] c.tmx");
    }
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

START_TEST(a_change_of_the_services_plugins_is_seen) {
    const char *style = text_of(FORMAT("%s/shaders/styles/toon.json", repository));
    test_write_text(".", "effects/own.json", style);
    struct service service = service_start(WORDS("--effects", "effects"));
    const char *url = service.url;
    expect(0, RENDER("--server", url));
    for (int changed = 0; changed < 2; changed++) {
        service_stop(&service, SIGTERM);
        test_write_text(".", "effects/own.json", FORMAT("%s%*s", style, changed, ""));
        service = service_start(WORDS("--effects", "effects", "--listen", strrchr(url, '/') + 1));
        ck_assert_int_eq(count_of(expect(0, RENDER("--server", url)), "[2/2]"), changed);
    }
    service_stop(&service, SIGTERM);
    expect(3, RENDER("--server", url));
    ck_assert_str_eq(listing("out"), "a.json.png b.tmx.png index.html manifest.json ");
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("folders");
    TCase *tests = tcase_create("folders");
    tcase_add_checked_fixture(tests, enter_project, NULL);
    tcase_add_test(tests, scenes_and_maps_are_found_by_content);
    tcase_add_test(tests, only_what_changed_is_rendered_again);
    tcase_add_test(tests, another_build_renders_again_but_a_copy_does_not);
    tcase_add_test(tests, a_bad_map_fails_the_run_but_not_the_rest);
    tcase_add_loop_test(tests, any_names_get_outputs_of_their_own_and_stay_text, 0, 2);
    tcase_add_test(tests, files_of_the_user_are_kept);
    tcase_add_test(tests, formats_have_their_own_files);
    tcase_add_test(tests, a_heavy_apng_is_named_and_shown_as_a_video);
    tcase_add_test(tests, outputs_go_with_their_inputs);
    tcase_add_test(tests, a_file_that_displaces_a_loose_match_is_seen);
    tcase_add_loop_test(tests, a_damaged_tmx_is_not_called_json, 0, 3);
    tcase_add_test(tests, an_interrupted_run_keeps_what_it_finished);
    tcase_add_test(tests, a_crash_costs_one_map);
    tcase_add_loop_test(tests, watching_survives_errors_and_renames, 0, 2);
    tcase_add_test(tests, a_sheets_image_is_noticed_in_a_new_folder);
    tcase_add_test(tests, a_scene_that_git_lfs_has_not_fetched_fails);
    tcase_add_test(tests, a_better_file_for_a_guess_is_noticed);
    tcase_add_test(tests, a_project_that_arrives_is_noticed);
    tcase_add_test(tests, a_terminal_gets_a_bar);
    tcase_add_test(tests, a_service_renders_a_folder_alike);
    tcase_add_test(tests, strangers_and_edits_are_never_replaced);
    tcase_add_test(tests, the_working_folder_does_not_decide_what_is_removed);
    tcase_add_loop_test(tests, a_released_folder_is_taken_over, 0, 2);
    tcase_add_test(tests, released_frames_are_taken_over);
    tcase_add_loop_test(tests, a_broken_scene_fails_and_loses_its_preview, 0, COUNT(broken_scenes));
    tcase_add_loop_test(tests, a_scene_past_a_limit_fails, 0, 2);
    tcase_add_test(tests, a_change_of_the_services_plugins_is_seen);
    suite_add_tcase(suite, tests);
    return suite;
}
