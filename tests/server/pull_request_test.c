#include "tests/server/project.h"

#include <limits.h>

static const char *script;

static void enter_repository(void) {
    enter_project();
    script = FORMAT("%s/examples/ci/water-previews.sh", repository);
    setenv("TARN", test_program(), true);
    setenv("GIT_CONFIG_GLOBAL", "/dev/null", true);
    expect(0, TEST_RUN("git", "init", "-qb", "main"));
}

static void commit(void) {
    expect(0, TEST_RUN("git", "add", "maps", "art"));
    expect(0, TEST_RUN("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid",
                       "commit", "-qm", "Change"));
}

START_TEST(the_ci_script_shows_what_a_branch_changed) {
    test_write_text(".", "maps/gone.json", SKETCH("~"));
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

#define LAKE(corner)                                                                               \
    "{\"tilemap\":{\"rows\":[\"" corner ".....\",\"......\",\"~~~~~~\"],\"tile_size\":32},"        \
    "\"output\":{\"frames\":7}}"

START_TEST(a_budget_does_not_change_the_report) {
    test_write_text(".", "maps/it's $a.json", LAKE("."));
    commit();
    test_write_text(".", "maps/it's $a.json", LAKE("T"));
    expect(0, TEST_RUN(script, "main", "maps", "full"));
    assert_contains(text_of("full/summary.md"), "changed pixels");
    assert_contains(
        expect(0, TEST_RUN(script, "main", "maps", "out", "--set", "output.max_bytes=4000", "--set",
                           _i ? "output.format=gif" : "output.format=apng")),
        "$a.json: Reduced");
    ck_assert_str_eq(text_of("out/summary.md"), text_of("full/summary.md"));
    const char *render = FORMAT("out/after/it's $a.json.%s", _i ? "gif" : "png");
    ck_assert_uint_le(test_read(render).size, 4000);
}
END_TEST

START_TEST(the_ci_script_follows_the_project_file) {
    test_write_text(".", "tarn.json", "{\"defaults\":{\"seed\":2}}");
    expect(0, TEST_RUN("git", "add", "tarn.json"));
    commit();
    expect(0, TEST_RUN(script, "main", "maps", "out"));
    ck_assert_int_eq(link("out/summary.md", "first.md"), 0);
    ck_assert_str_eq(expect(0, TEST_RUN(script, "main", "maps", "out")), "");
    expect(0, TEST_RUN("test", "out/summary.md", "-ef", "first.md")); /* nothing was replaced */

    test_write_text(".", "tarn.json",
                    "{\"defaults\":{\"seed\":2},\"maps\":[{\"match\":\"maps/a.json\","
                    "\"scene\":{\"water\":{\"style\":\"lava\"}}}]}");
    assert_contains(expect(0, TEST_RUN(script, "main", "maps", "out")), "[1/1] a.json");
    ck_assert_str_eq(listing("out/changes"), "a.json.png.diff.png ");

    test_write_text(".", "tarn.json", "{\"default\":{}}");
    expect(2, TEST_RUN(script, "main", "maps", "out"));
    assert_contains(text_of("out/summary.md"), "could not be rendered");
}
END_TEST

START_TEST(the_ci_script_keeps_what_is_not_its_own) {
    static const char *const paths[] = {"changes/notes.txt", "before/a.json.png", "summary.md"};
    commit();
    for (int round = 0; round < 2; round++) {
        test_write_text(".", paths[_i], "mine");
        assert_contains(expect(2, TEST_RUN(script, "HEAD", "maps", ".")), paths[_i]);
        ck_assert_str_eq(text_of(paths[_i]), "mine");
        unlink(paths[_i]);
        expect(0, TEST_RUN(script, "HEAD", "maps", "."));
    }
    unlink(".water-previews"); /* which the released script did not write */
    expect(0, TEST_RUN(script, "HEAD", "maps", "."));
}
END_TEST

START_TEST(the_ci_script_uses_no_render_of_another_build) {
    commit();
    expect(0, TEST_RUN(script, "main", "maps", "out"));
    expect(0, TEST_RUN("sh", "-c", "cp \"$TARN\" other && echo >>other"));
    setenv("TARN", realpath("other", (char[PATH_MAX]){0}), true);
    assert_contains(expect(0, TEST_RUN(script, "main", "maps", "out")), "[2/2]");
    assert_contains(text_of("out/summary.md"), "No water has changed");
    ck_assert_str_eq(expect(0, TEST_RUN(script, "main", "maps", "out")), "");
}
END_TEST

static void commit_art(void) {
    expect(0, TEST_RUN("git", "-C", "art", "add", "."));
    expect(0, TEST_RUN("git", "-C", "art", "-c", "user.name=test", "-c",
                       "user.email=test@example.invalid", "commit", "-qm", "Change"));
}

START_TEST(the_ci_script_follows_submodules) {
    expect(0, TEST_RUN("git", "init", "-qb", "main", "art"));
    commit_art();
    commit();
    expect(0, TEST_RUN(script, "main", "maps", "out"));
    assert_contains(text_of("out/summary.md"), "No water has changed");

    test_write(".", "art/tiles.png", picture("~~"));
    commit_art();
    expect(0, TEST_RUN(script, "main", "maps", "out"));
    ck_assert_str_eq(listing("out/changes"), "b.tmx.png.diff.png ");

    expect(0, TEST_RUN("rm", "-rf", "art/.git"));
    assert_contains(expect(2, TEST_RUN(script, "main", "maps", "out")), "Fetch them");
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("pull requests");
    TCase *tests = tcase_create("pull requests");
    tcase_add_checked_fixture(tests, enter_repository, NULL);
    tcase_add_test(tests, the_ci_script_shows_what_a_branch_changed);
    tcase_add_loop_test(tests, a_budget_does_not_change_the_report, 0, 2);
    tcase_add_loop_test(tests, the_ci_script_keeps_what_is_not_its_own, 0, 3);
    tcase_add_test(tests, the_ci_script_follows_the_project_file);
    tcase_add_test(tests, the_ci_script_uses_no_render_of_another_build);
    tcase_add_test(tests, the_ci_script_follows_submodules);
    suite_add_tcase(suite, tests);
    return suite;
}
