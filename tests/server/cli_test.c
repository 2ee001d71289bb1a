#include "tests/server/harness.h"

#include <sys/resource.h>
#include <sys/stat.h>

static void enter_folder(void) {
    ck_assert_int_eq(chdir(test_folder()), 0);
    test_write_text(".", "scene.json", SCENE);
}

static mode_t mode_of(const char *path) {
    struct stat status;
    ck_assert_int_eq(lstat(path, &status), 0);
    return status.st_mode;
}

static void assert_outcome(struct test_outcome outcome, int status, const char *words) {
    ck_assert_msg(outcome.status == status, "status %d: %s", outcome.status, outcome.err);
    assert_contains(outcome.err, words);
}

static void render_to(const char *output) {
    assert_outcome(TARN("render", "scene.json", "-o", output), 0, "");
}

START_TEST(help_and_version_go_to_standard_output) {
    struct test_outcome help = TARN("--help");
    ck_assert_int_eq(help.status, 0);
    assert_contains(help.out, "  serve ");
    ck_assert_ptr_null(strstr(help.out, "worker"));
    assert_contains(TARN("serve", "--help").out, "--queue N  (or TARN_QUEUE)");
    assert_contains(TARN("render", "-h").out, "-o, --output OUT");
    assert_contains(TARN("--version").out, "tarn 0.");
}
END_TEST

static const struct {
    const char *words[8];
    const char *message;
} misuses[] = {
    {{NULL}, "A command is missing"},
    {{"paint"}, "no command \"paint\""},
    {{"worker"}, "Only \"tarn serve\""},
    {{"render", "scene.json"}, "one input and an output"},
    {{"render", "-o", "a.png"}, "one input and an output"},
    {{"render", "scene.json", "-o"}, "-o needs a value"},
    {{"render", "scene.json", "-o", "a.jpg"}, "\".png\""},
    {{"render", "scene.json", "-o", "a"}, "does not name a format"},
    {{"render", ".", "-o", "a.png"}, "Give a folder"},
    {{"render", ".", "-o", "-"}, "Give a folder"},
    {{"render", ".", "-o", "scene.json"}, "Not a directory"},
    {{"render", "scene.json", "-o", "-", "--watch"}, "Give a file"},
    {{"render", "scene.json", "-o", "a.png", "--set", "output.format=frames"},
     "a folder or a .zip"},
    {{"render", "scene.json", "-o", "scene.png", "--set", "output.format=sheet"},
     "it is the input"},
    {{"render", "scene.json", "-o", "a.PNG", "--set", "output.format=sheet"}, "lower case"},
    {{"render", "scene.json", "-o", "absent/a.png"}, "No such file"},
    {{"render", "absent.json", "-o", "a.png"}, "absent.json"},
    {{"render", "scene.json", "-o", "a.png", "--fast"}, "no option \"--fast\""},
    {{"render", "scene.json", "-o", "a.png", "--set", "seed"}, "PATH=VALUE"},
    {{"render", "scene.json", "-o", "a.png", "--style", "absent"}, "/water/style"},
    {{"render", "scene.json", "-o", "a.png", "--device", "tpu"}, "not a device"},
    {{"render", "scene.json", "-o", "a.gif", "--set", "output.format=png"}, "does not name"},
    {{"serve", "--listen", "8080"}, "HOST:PORT"},
    {{"serve", "--listen", "127.0.0.1:65536"}, "0 to 65535"},
    {{"serve", "--workers=0"}, "--workers: \"0\""},
    {{"serve", "now"}, "\"now\" is not an option"},
};

START_TEST(misuse_exits_2_and_writes_nothing) {
    assert_outcome(test_run(joined(WORDS(test_program()), misuses[_i].words)), 2,
                   misuses[_i].message);
    ck_assert_str_eq(TEST_RUN("ls", "-A").out, "scene.json\n");
}
END_TEST

START_TEST(an_option_wins_over_its_variable) {
    setenv("TARN_DEVICE", "tpu", true);
    assert_outcome(TARN("render", "scene.json", "-o", "a.png"), 2, "TARN_DEVICE: \"tpu\"");
    rendered("scene.json", WORDS("--device", "cpu"));
    assert_outcome(TARN("render", "scene.json", "-o", "a.png", "--device", "200"), 3, "tarn: ");
}
END_TEST

START_TEST(only_water_needs_gl) {
    const char *dry = new_file("dry.json", "{\"tilemap\": {\"rows\": [\".T\"]}}");
    struct bytes expected = rendered(dry, NULL);
    setenv("__EGL_VENDOR_LIBRARY_FILENAMES", "absent.json", true);
    ck_assert(same_bytes(rendered(dry, NULL), expected));
    assert_outcome(TARN("render", "scene.json", "-o", "a.png"), 3, "no software renderer");
}
END_TEST

START_TEST(style_is_an_override_in_its_turn) {
    struct bytes expected = rendered("scene.json", NULL);
    ck_assert(
        same_bytes(rendered("scene.json", WORDS("--set", "water.style=absent", "--style", "pixel")),
                   expected));
}
END_TEST

START_TEST(a_file_is_replaced_and_keeps_its_permissions) {
    umask(027);
    render_to("new.PNG");
    ck_assert_uint_eq(mode_of("new.PNG") & 0777, 0640);
    chmod(test_write_text(".", "old.apng", FORMAT("%*s", 1 << 20, "")), 0604);
    render_to("old.apng");
    ck_assert_uint_eq(mode_of("old.apng") & 0777, 0604);
    ck_assert(same_bytes(test_read("old.apng"), rendered("scene.json", NULL)));
}
END_TEST

START_TEST(a_failed_write_leaves_the_old_file_and_no_draft) {
    test_write_text(".", "out.png", "as it was");
    const char *log = new_file("log", ""), *program = test_program();
    setenv("MESA_SHADER_CACHE_DISABLE", "true", true);
    pid_t child = fork();
    if (child == 0) {
        dup2(open(log, O_WRONLY), STDERR_FILENO);
        signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){200, 200});
        execl(program, "tarn", "render", "scene.json", "-o", "out.png", NULL);
        _exit(127);
    }
    ck_assert_int_eq(exit_status(child), 3);
    assert_contains(text_of(log), "Cannot write \"out.png\"");
    ck_assert_str_eq(text_of("out.png"), "as it was");
    ck_assert_str_eq(TEST_RUN("ls", "-A").out, "out.png\nscene.json\n");
}
END_TEST

START_TEST(a_link_is_written_through) {
    ck_assert_int_eq(mkdir("links", 0777), 0);
    ck_assert_int_eq(symlink("../real.png", "links/out.png"), 0);
    for (int round = 0; round < 2; round++) {
        render_to("links/out.png");
        ck_assert(S_ISLNK(mode_of("links/out.png")));
        ck_assert(is_png(test_read("real.png")));
        test_write_text(".", "real.png", "old");
    }
}
END_TEST

START_TEST(devices_and_pipes_stay_what_they_are) {
    ck_assert_int_eq(mkfifo("pipe", 0600), 0);
    pid_t reader = background(WORDS("dd", "if=pipe", "of=copy.png"), "/dev/null");
    render_to("pipe");
    ck_assert(S_ISFIFO(mode_of("pipe")));
    ck_assert_int_eq(exit_status(reader), 0);
    ck_assert(is_png(test_read("copy.png")));

    render_to("/dev/null");
    ck_assert(S_ISCHR(mode_of("/dev/null")));
    ck_assert_uint_eq(TARN("render", "scene.json", "-o", "/dev/stdout").out_size,
                      test_read("copy.png").size);
    assert_outcome(TARN("render", "scene.json", "-o", "/dev/full"), 3, "No space left");
}
END_TEST

START_TEST(an_input_is_never_overwritten) {
    struct bytes boat = rendered("scene.json", WORDS("--set", "output.format=png"));
    test_write(".", "art/boat.png", boat);
    test_write_text(".", "art/scene.json",
                    "{\"tilemap\":{\"rows\":[\".~~\"]},\"output\":{\"frames\":1},"
                    "\"sprites\":[{\"image\":\"boat.png\",\"x\":9,\"y\":9}]}");
    ck_assert_int_eq(symlink("art/boat.png", "link.png"), 0);
    assert_outcome(TARN("render", "art/boat.png", "-o", "./art/boat.png"), 2, "it is the input");
    assert_outcome(TARN("render", "art/scene.json", "-o", "link.png"), 2, "it is the input");
    ck_assert(same_bytes(test_read("art/boat.png"), boat));
}
END_TEST

#define TMX(inner) "<map width='1' height='1' tilewidth='8' tileheight='8'>" inner "</map>"
#define TILESET(head, image)                                                                       \
    "<tileset " head " tilewidth='8' tileheight='8'><image source='" image "'/></tileset>"
#define LEVEL(name, rest) "{\"identifier\":\"" name "\",\"pxWid\":8,\"pxHei\":8," rest "}"
#define LDTK(second)                                                                               \
    "{\"jsonVersion\":\"1.5.3\",\"defs\":{},\"levels\":[" LEVEL(                                   \
        "A", "\"layerInstances\":[]") "," LEVEL("B", second) "]}"

static const char *const maps_that_name_a_file[] = {
    TMX(TILESET("firstgid='1'", "../art/lake.png")),
    TMX(TILESET("firstgid='1'", "..\\Art\\LAKE.png")),
    TMX("<tileset firstgid='1' source='../art/set.tsx'/>"),
    LDTK("\"layerInstances\":[],\"bgRelPath\":\"..\\/art\\/lake.png\""),
    LDTK("\"externalRelPath\":\"levels/B.ldtkl\""),
};

START_TEST(a_file_that_is_named_but_not_drawn_is_kept) {
    test_write_text(".", "art/lake.png", "art");
    test_write_text(".", "art/other.png", "old");
    test_write_text(".", "art/set.tsx", TILESET("name='other.png'", "lake.png"));
    test_write_text(".", "maps/levels/B.ldtkl",
                    LEVEL("B", "\"layerInstances\":[],\"bgRelPath\":\"../art/lake.png\""));
    const char *map = test_write_text(".", "maps/map", maps_that_name_a_file[_i]);
    if (*maps_that_name_a_file[_i] == '{')
        map =
            test_write_text(".", "a.json", "{\"tilemap\":{\"file\":\"maps/map\",\"level\":\"A\"}}");
    assert_outcome(TARN("render", map, "-o", "art/lake.png", "--set", "water=false"), 2,
                   "it is the input");
    ck_assert_str_eq(text_of("art/lake.png"), "art");
    assert_outcome(TARN("render", map, "-o", "art/other.png", "--set", "water=false"), 0, "");
}
END_TEST

START_TEST(several_scenes_in_an_archive_are_not_passed_over) {
    test_write(".", "map.png", rendered("scene.json", WORDS("--set", "output.format=png")));
    test_write_text(".", "day.json", SCENE);
    test_write_text(".", "night.json", SCENE);
    ck_assert_int_eq(TEST_RUN("tar", "cf", "a.tar", "day.json", "night.json", "map.png").status, 0);
    assert_outcome(TARN("render", "a.tar", "-o", "a.png"), 2, "\"day.json\", \"night.json\"");
    ck_assert_int_eq(TARN("inspect", "a.tar", "--set", "tilemap=map.png").status, 0);
}
END_TEST

START_TEST(an_edited_sheet_is_not_replaced) {
#define SHEET(setting)                                                                             \
    TARN("render", "scene.json", "-o", "s.png", "--set=output.format=sheet", "--set", setting)
    assert_outcome(SHEET("output.frames=2"), 0, "");
    ck_assert_int_eq(unlink(".tarn-files"), 0);
    assert_outcome(SHEET("output.frames=3"), 0, "");
    assert_outcome(SHEET("output.frames=4"), 0, "");
    ck_assert_int_eq(TEST_RUN("sed", "-i", "s/forward/reverse/", "s.json").status, 0);
    struct bytes image = test_read("s.png");
    assert_outcome(SHEET("output.frames=2"), 2, "has been edited");
    ck_assert(same_bytes(image, test_read("s.png")));
    assert_outcome(SHEET("water.style=toon"), 0, "so it stays");
    ck_assert(!same_bytes(image, test_read("s.png")));
    assert_contains(text_of("s.json"), "reverse");
}
END_TEST

START_TEST(an_archive_is_not_replaced_by_its_own_render) {
    ck_assert_int_eq(TEST_RUN("tar", "cf", "game.zip", "scene.json").status, 0);
    assert_outcome(TARN("render", "GAME.zip", "-o", "game.zip", "--set", "output.format=sheet"), 2,
                   "it is the input");
}
END_TEST

START_TEST(a_sheet_and_frames_are_unpacked_unless_a_zip_is_asked_for) {
    assert_outcome(TARN("render", "scene.json", "-o", "1.png", "--set", "output.format=sheet"), 0,
                   "");
    ck_assert(is_png(test_read("1.png")));
    assert_contains(text_of("1.json"), "\"1.png\"");
    assert_outcome(TARN("render", "scene.json", "-o", "1.png", "--set", "output.format=sheet"), 0,
                   "");
    test_write_text(".", "lake.json", SCENE);
    assert_outcome(TARN("render", "scene.json", "-o", "lake.png", "--set", "output.format=sheet"),
                   2, "would be lost");
    ck_assert_str_eq(text_of("lake.json"), SCENE);
    ck_assert_int_ne(access("lake.png", F_OK), 0);
    assert_outcome(TARN("render", "scene.json", "-o", "run", "--set", "output.format=frames"), 0,
                   "");
    ck_assert_str_eq(TEST_RUN("sh", "-c", "ls run/run*.png | wc -l").out, "4\n");
    assert_outcome(TARN("render", "scene.json", "-o", "run/", "--set", "output.format=frames",
                        "--set", "output.frames=3"),
                   0, "");
    ck_assert_str_eq(TEST_RUN("sh", "-c", "ls run/run*.png | wc -l").out, "3\n");
    test_write_text(".", "scene-0002.png", "mine");
    assert_outcome(TARN("render", "scene.json", "-o", ".", "--set", "output.format=frames"), 2,
                   "would be lost");
    ck_assert_str_eq(TEST_RUN("sh", "-c", "cat scene-*").out, "mine");
    assert_outcome(TARN("render", "scene.json", "-o", "a.zip", "--set", "output.format=sheet"), 0,
                   "");
    ck_assert_mem_eq(test_read("a.zip").data, "PK", 2);
    ck_assert_mem_eq(TARN("render", "scene.json", "-o", "-", "--set", "output.format=frames").out,
                     "PK", 2);
}
END_TEST

START_TEST(what_a_budget_gave_up_is_said) {
    const char *budget =
        FORMAT("output.max_bytes=%zu",
               rendered("scene.json", WORDS("--set", "output.compression=small")).size * 3 / 4);
    assert_outcome(TARN("render", "scene.json", "-o", "a.png", "--set", budget), 0,
                   "Reduced to fit");
    ck_assert_str_eq(TARN("render", "scene.json", "-o", "a.png").err, "");
}
END_TEST

START_TEST(every_command_has_examples_and_completes) {
    const char *script = new_file("tarn.bash", TARN("describe", "bash").out);
    const char *complete =
        "source \"$0\"; COMP_WORDS=(tarn \"$@\"); COMP_CWORD=$#; "
        "_tarn tarn \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"; echo \"${COMPREPLY[*]}\"";
    ck_assert_str_eq(TEST_RUN("bash", "-c", complete, script, "render", "--wa").out, "--watch\n");
    ck_assert_str_eq(TEST_RUN("bash", "-c", complete, script, "render", "--device", "").out,
                     "auto cpu gpu\n");
    ck_assert_str_eq(TEST_RUN("bash", "-c", complete, script, "render", "-o", "").out, "\n");
    char *names = FORMAT("%s", TEST_RUN("bash", "-c", complete, script, "").out);
    assert_contains(names, "--version render ");
    const char *page = TARN("describe", "man").out;
    for (const char *name; (name = strsep(&names, " \n"));)
        if (*name && *name != '-') {
            assert_contains(TARN(name, "--help").out, "\nExamples:\n  tarn ");
            assert_contains(page, FORMAT(".SS tarn %s\n", name));
        }
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("command line");
    TCase *tests = tcase_create("command line");
    tcase_add_checked_fixture(tests, enter_folder, NULL);
    tcase_add_test(tests, help_and_version_go_to_standard_output);
    tcase_add_loop_test(tests, misuse_exits_2_and_writes_nothing, 0, COUNT(misuses));
    tcase_add_test(tests, an_option_wins_over_its_variable);
    tcase_add_test(tests, only_water_needs_gl);
    tcase_add_test(tests, style_is_an_override_in_its_turn);
    tcase_add_test(tests, a_file_is_replaced_and_keeps_its_permissions);
    tcase_add_test(tests, a_failed_write_leaves_the_old_file_and_no_draft);
    tcase_add_test(tests, a_link_is_written_through);
    tcase_add_test(tests, devices_and_pipes_stay_what_they_are);
    tcase_add_test(tests, an_input_is_never_overwritten);
    tcase_add_test(tests, a_sheet_and_frames_are_unpacked_unless_a_zip_is_asked_for);
    tcase_add_test(tests, what_a_budget_gave_up_is_said);
    tcase_add_test(tests, every_command_has_examples_and_completes);
    tcase_add_loop_test(tests, a_file_that_is_named_but_not_drawn_is_kept, 0,
                        COUNT(maps_that_name_a_file));
    tcase_add_test(tests, several_scenes_in_an_archive_are_not_passed_over);
    tcase_add_test(tests, an_edited_sheet_is_not_replaced);
    tcase_add_test(tests, an_archive_is_not_replaced_by_its_own_render);
    suite_add_tcase(suite, tests);
    return suite;
}
