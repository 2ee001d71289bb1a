/* tarn.json, on the disk and in uploads. */
#include "api/files/glob.h"
#include "tests/server/project.h"

#include <fnmatch.h>

#define PROJECT(text) test_write_text(".", "tarn.json", text)
#define STYLE(name) "{\"water\":{\"style\":\"" name "\"}}"
#define ENTRY(match, scene) "{\"match\":\"" match "\",\"scene\":" scene "}"

static void enter(void) {
    enter_project();
    test_write_text(".", ".git", "");
}

static const char *report(const char *filter, const char *const *arguments) {
    struct test_outcome outcome = test_run(joined(WORDS(test_program(), "inspect"), arguments));
    expect(0, outcome);
    return TEST_RUN("jq", "-cj", filter, new_file("report.json", outcome.out)).out;
}

static const struct {
    const char *pattern, *path;
    bool matches;
} globs[] = {
    {"*.tmx", "a.tmx", true},
    {"*.tmx", "d/a.tmx", false},
    {"**/*.tmx", "a.tmx", true},
    {"**/*.tmx", "d/e/a.tmx", true},
    {"d", "d/e/a.tmx", true},
    {"d", "de/a.tmx", false},
    {"./d//**", "d/a.tmx", true},
    {"d/**/e/a", "d/e/e/a", true},
    {"d/**/e/a", "d/e/b", false},
    {"a[1].tmx", "a[1].tmx", true},
    {"a\\[1].tmx", "a1.tmx", false},
    {"A.tmx", "a.tmx", false},
    {"?.tmx", "é.tmx", true},
    {"??.tmx", "é.tmx", false},
    {"*??", "水", false},
    {"a?b", "a🌊b", true},
    {"[à-ü]", "é", true},
    {"[à-ü]", "水", false},
    {"[!é]*", "é", false},
    {"[!é]", "è", true},
};

START_TEST(ascii_patterns_match_as_in_the_shell) {
    static const char *const parts[] = {"a",   "b",     "-",    "]",    "*",    "?",
                                        "\\*", "[a-b]", "[!a]", "[]a]", "[a-]", "[\\]b]"};
    unsigned seed = 1;
    for (int round = 0; round < 5000; round++) {
        const char *pattern = "";
        char name[5] = {0};
        for (int i = rand_r(&seed) % 4; i >= 0; i--)
            pattern = scope_format(test_scope(), "%s%s", pattern, parts[rand_r(&seed) % 12]);
        for (int i = rand_r(&seed) % 4; i >= 0; i--)
            name[i] = "ab-]*"[rand_r(&seed) % 5];
        ck_assert_msg(glob_matches(test_scope(), pattern, name) == !fnmatch(pattern, name, 0),
                      "%s on %s", pattern, name);
    }
}
END_TEST

START_TEST(patterns_match_paths) {
    ck_assert_int_eq(glob_matches(test_scope(), globs[_i].pattern, globs[_i].path),
                     globs[_i].matches);
}
END_TEST

START_TEST(an_escaped_name_matches_itself_alone) {
    static const char letters[] = "ab*?[]\\!- ";
    unsigned seed = 1;
    for (int round = 0; round < 2000; round++) {
        char names[2][4] = {0}, pattern[8] = {0}, *end = pattern;
        for (int i = 0; i < 6; i++)
            names[i / 3][i % 3] = letters[(size_t)rand_r(&seed) % strlen(letters)];
        for (const char *at = names[0]; *at; *end++ = *at++)
            if (strchr("*?[\\", *at))
                *end++ = '\\';
        ck_assert_str_eq(glob_literal(test_scope(), pattern), names[0]);
        ck_assert(glob_matches(test_scope(), pattern, names[0]));
        ck_assert_int_eq(glob_matches(test_scope(), pattern, names[1]),
                         strcmp(names[0], names[1]) == 0);
    }
}
END_TEST

START_TEST(later_sources_win) {
    PROJECT("{\"defaults\":{\"seed\":2,\"sky\":false,\"output\":{\"frames\":9,\"fps\":5},"
            "\"water\":{\"style\":\"toon\"}},\"maps\":[" ENTRY("maps", "{\"seed\":3}") "," ENTRY(
                "**/a.json", "{\"seed\":4}") "]}");
    const char *const *words = WORDS("maps/a.json", "--style", "lava");
    ck_assert_str_eq(report(".scene | [.seed, .output.frames, .output.fps, .water.style]", words),
                     "[4,2,5,\"lava\"]");
    ck_assert_str_eq(
        report(".sources | [.seed, .sky.pointer, .[\"output.frames\", \"water.style\"]]", words),
        "[{\"file\":\"tarn.json\",\"pointer\":\"/maps/1/scene/seed\"},\"/defaults/sky\","
        "{\"file\":\"maps/a.json\"},{\"override\":\"water.style\"}]");
    ck_assert_str_eq(report(".scene.seed", WORDS("maps/b.tmx")), "3");
    test_write_text(".", "maps/.git", "");
    ck_assert_str_eq(report(".scene.seed", WORDS("maps/b.tmx")), "1");
}
END_TEST

START_TEST(lists_replace_and_bodies_inherit) {
    PROJECT("{\"defaults\":{\"tilemap\":{\"hide\":[\"x\",\"y\"]},"
            "\"water\":{\"style\":\"toon\",\"where\":{\"layer\":\"x\"}}},\"maps\":[" ENTRY(
                "*", "{\"tilemap\":{\"hide\":[\"z\"]},\"water\":[{\"where\":{\"rect\":[0,0,4,4]}},"
                     "{\"style\":\"lava\"}]}") "]}");
    ck_assert_str_eq(report("[.scene.tilemap.hide, (.scene.water[] | .style, .where), "
                            ".water[1].pixels]",
                            WORDS("maps/a.json")),
                     "[[\"z\"],\"toon\",{\"rect\":[0,0,4,4]},\"lava\",{\"layer\":\"x\"},0]");
}
END_TEST

START_TEST(a_default_that_does_not_fit_is_skipped) {
    struct bytes sketch = rendered("maps/a.json", NULL), map = rendered("maps/b.tmx", NULL);
    PROJECT("{\"defaults\":{\"tilemap\":{\"hide\":[\"Collision\"],\"level\":\"Pit\"},"
            "\"water\":{\"where\":{\"layer\":\"Lake\"}},\"output\":{\"region\":[0,0,999,999]}}}");
    ck_assert(same_bytes(rendered("maps/a.json", NULL), sketch));
    ck_assert(same_bytes(rendered("maps/b.tmx", NULL), map));
    expect(2, TARN("inspect", "maps/b.tmx", "--set", "tilemap.hide=Collision"));
    PROJECT("{\"maps\":[\n" ENTRY("maps/b.tmx", "{\"tilemap\":{\"hide\":[\"Fog\"]}}") "]}");
    assert_contains(expect(2, TARN("inspect", "maps/b.tmx")),
                    "tarn.json:2: /maps/0/scene/tilemap/hide/0: There is no layer \"Fog\"");
    PROJECT("{\"defaults\":{\"output\":{\"max_bytes\":100000}}}");
    expect(0, TARN("export", "maps/a.json", "--to", "web", "-o", "web"));
}
END_TEST

START_TEST(mistakes_are_reported_with_their_place) {
    expect(0, RENDER());
    PROJECT("{\"maps\":[\n" ENTRY("none", "{\"sede\":1}") "]}");
    assert_contains(expect(2, RENDER()), "tarn.json:2: /maps/0/scene/sede: There is no key");
    ck_assert_str_eq(listing("out"), "a.json.png b.tmx.png index.html manifest.json ");
    PROJECT("{\n\"default\":{}}");
    assert_contains(expect(2, TARN("inspect", "maps/b.tmx")), "Did you mean \"defaults\"?");
    PROJECT("{\"defaults\":{\"tilemap\":{}},\n\n,}");
    assert_contains(expect(2, RENDER()), "tarn.json:3:");
    PROJECT("{\"version\":2,\"defaults\":{\"new\":1}}");
    assert_contains(expect(2, RENDER()), "Upgrade tarn");
    PROJECT("{\"$schema\":\"x\",\"maps\":[" ENTRY("**/*.tmx", "{}") "],\n\"exclude\":[\"*.tmx\"]}");
    const char *warning = "tarn.json:2: /exclude/0: \"*.tmx\" matches no file";
    const char *log = expect(0, RENDER());
    assert_contains(log, warning);
    ck_assert_int_eq(count_of(log, "\n"), 1);
    assert_contains(report(".project.warnings[]", WORDS("maps/b.tmx")), warning);
}
END_TEST

START_TEST(settings_outside_defaults_are_refused) {
    static const char *const texts[] = {
        "{\n\"water\":{\"style\":\"toon\"}}", "{\"version\":1,\n\"seed\":7}",
        "{\n\"tilemap\":{\"hide\":[\"Fog\"]}}", "{\"defaults\":{},\n\"tilemap\":{\"hide\":[]}}"};
    for (size_t i = 0; i < COUNT(texts); i++) {
        PROJECT(texts[i]);
        assert_contains(expect(2, RENDER()), "put it in \"defaults\"");
        assert_contains(expect(2, TARN("inspect", "maps/b.tmx")), "tarn.json:2: /");
    }
    PROJECT("{\"seed\":7}");
    ck_assert_str_eq(report(".scene.seed", WORDS("tarn.json", "--set", "tilemap=maps/b.tmx")), "7");
}
END_TEST

START_TEST(a_backslash_between_folders_is_named) {
    PROJECT("{\"exclude\":[\"maps\\\\b.tmx\",\"maps\\b.tmx\"]}");
    ck_assert_int_eq(count_of(expect(0, RENDER()), "Write / between folders"), 2);
}
END_TEST

START_TEST(a_change_renders_just_the_maps_that_it_affects) {
    expect(0, RENDER());
    PROJECT("{\"maps\":[" ENTRY("**/b.*", STYLE("toon")) "]}");
    assert_contains(expect(0, RENDER()), "[1/1] b.tmx");
    PROJECT("{\"defaults\":{\"output\":{\"frames\":60}},\"maps\":[" ENTRY(
        "maps/a.json", "{}") "," ENTRY("maps/b.tmx", STYLE("toon")) "]}");
    assert_contains(expect(0, RENDER()), "[1/1] b.tmx"); /* a.json has its own frames */
    PROJECT("{\"exclude\":[\"maps/a.json\"],\"defaults\":{\"output\":{\"frames\":60},"
            "\"water\":{\"style\":\"toon\"}}}");
    ck_assert_str_eq(expect(0, RENDER()), "");
    ck_assert_str_eq(listing("out"), "b.tmx.png index.html manifest.json ");
    rendered("maps/a.json", NULL);
}
END_TEST

START_TEST(an_entry_can_be_for_one_level) {
    test_write(".", "maps/w.ldtk",
               test_read(FORMAT("%s/tests/fuzz/seeds/ldtk/worlds.ldtk", repository)));
    expect(0, TEST_RUN("cp", FORMAT("%s/tests/fuzz/files/tiles.png", repository),
                       FORMAT("%s/tests/fuzz/files/level.ldtkl", repository), "maps"));
    expect(0, RENDER());
    const char *level = report(".level", WORDS("maps/w.ldtk"));
    const char *other =
        report(".level as $own | .levels | map(. != $own) | index(true)", WORDS("maps/w.ldtk"));
    PROJECT(FORMAT("{\"maps\":[{\"match\":\"maps/w.ldtk\",\"level\":\"%s\",\"scene\":{\"seed\":7}},"
                   "\n{\"match\":\"**\",\"level\":\"Nowhere\"}]}",
                   level));
    ck_assert_str_eq(report(".scene.seed", WORDS("maps/w.ldtk")), "7");
    ck_assert_str_eq(
        report(".scene.seed", WORDS("maps/w.ldtk", "--set", FORMAT("tilemap.level=%s", other))),
        "1");
    const char *log = expect(0, RENDER());
    assert_contains(log, "[1/1] w.ldtk");
    assert_contains(log, "tarn.json:2: /maps/1/level: \"**\" has no level \"Nowhere\"");
}
END_TEST

START_TEST(other_files_may_have_the_name) {
    PROJECT("{\"defaults\":{\"seed\":5}}");
    test_write_text(".", "maps/tarn.json", SKETCH("~."));
    ck_assert_str_eq(report(".scene.seed", WORDS("maps/tarn.json")), "5");
    expect(0, RENDER());
    assert_contains(listing("out"), "tarn.json.png");
    test_write_text(".", "maps/tarn.json", "{\"frames\":[],\"meta\":{}}");
    ck_assert_str_eq(report(".scene.seed", WORDS("maps/b.tmx")), "5");
    expect(2, TARN("render", "maps/a.json", "--set", "output.format=sheet", "-o", "tarn.json"));
    assert_contains(text_of("tarn.json"), "defaults");
}
END_TEST

START_TEST(a_service_gives_the_same_bytes) {
    struct service service = service_start(NULL);
    test_write(".", "art/mask.png", picture("~~"));
    test_write_text(".", "old/c.tmx", MAP);
    struct bytes last = rendered("maps/b.tmx", WORDS("--set", "output.format=png"));
    for (int i = 0; i < 2; i++) {
        PROJECT(
            FORMAT("{\"exclude\":[\"old\"],\"defaults\":{\"output\":{\"format\":\"png\"},"
                   "\"sprites\":[{\"image\":\"art/mask.png\",\"scale\":0.05,\"y\":2}]},"
                   "\"maps\":[" ENTRY("maps/b.tmx", "{\"water\":{\"where\":{\"rect\":[0,0,8,8]},"
                                                    "\"tint\":{\"color\":\"#%d00\"}}}") "]}",
                   9 * i));
        struct bytes local = rendered("maps/b.tmx", NULL);
        ck_assert(!same_bytes(local, last));
        last = local;
        ck_assert(same_bytes(
            local,
            picture_of(ask(&service, "/v1/render?tilemap=b.tmx",
                           WORDS("-F", "tarn.json=@tarn.json", "-F", "maps/b.tmx=@maps/b.tmx", "-F",
                                 "art/set.tsx=@art/set.tsx", "-F", "art/tiles.png=@art/tiles.png",
                                 "-F", "art/mask.png=@art/mask.png")))));
    }
    expect(0, TEST_RUN("tar", "cf", "all.tar", "tarn.json", "maps/b.tmx", "old", "art"));
    ck_assert(same_bytes(
        last, picture_of(ask(&service, "/v1/render", WORDS("--data-binary", "@all.tar")))));
    ck_assert(same_bytes(last, rendered("all.tar", WORDS("--server", service.url))));
    ck_assert_int_eq(chdir("maps"), 0);
    ck_assert(same_bytes(last, rendered("b.tmx", WORDS("--server", service.url))));
    ck_assert_str_eq(report(".scene.sprites[0].image", WORDS("b.tmx")), "../art/mask.png");
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(watching_sees_the_file_come_break_and_change) {
    static const char *const texts[] = {"{\"defaults\":{\"seed\":2}}",
                                        "{\"defaults\":", "{\"defaults\":" STYLE("toon") "}"};
    const char *log = new_file("log", "");
    pid_t run = background(WORDS(test_program(), "render", _i ? "maps" : "maps/a.json", "-o",
                                 _i ? "out" : "a.png", "--watch"),
                           log);
    for (int i = 0; i <= (int)COUNT(texts); i++) {
        WAIT_UNTIL(count_of(text_of(log), "Watching") > i);
        if (i < (int)COUNT(texts))
            ck_assert_int_eq(rename(test_write_text(".", "next", texts[i]), "tarn.json"), 0);
    }
    assert_contains(text_of(log), "tarn.json:1:");
    ck_assert(
        same_bytes(test_read(_i ? "out/a.json.png" : "a.png"), rendered("maps/a.json", NULL)));
    kill(run, SIGTERM);
    ck_assert_int_eq(exit_status(run), 128 + SIGTERM);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("project");
    TCase *patterns = tcase_create("patterns"), *tests = tcase_create("project");
    tcase_add_loop_test(patterns, patterns_match_paths, 0, COUNT(globs));
    tcase_add_test(patterns, an_escaped_name_matches_itself_alone);
    tcase_add_test(patterns, ascii_patterns_match_as_in_the_shell);
    suite_add_tcase(suite, patterns);
    tcase_add_checked_fixture(tests, enter, NULL);
    tcase_add_test(tests, later_sources_win);
    tcase_add_test(tests, lists_replace_and_bodies_inherit);
    tcase_add_test(tests, a_default_that_does_not_fit_is_skipped);
    tcase_add_test(tests, mistakes_are_reported_with_their_place);
    tcase_add_test(tests, settings_outside_defaults_are_refused);
    tcase_add_test(tests, a_backslash_between_folders_is_named);
    tcase_add_test(tests, a_change_renders_just_the_maps_that_it_affects);
    tcase_add_test(tests, an_entry_can_be_for_one_level);
    tcase_add_test(tests, other_files_may_have_the_name);
    tcase_add_test(tests, a_service_gives_the_same_bytes);
    tcase_add_loop_test(tests, watching_sees_the_file_come_break_and_change, 0, 2);
    suite_add_tcase(suite, tests);
    return suite;
}
