/* The scripts that set up a machine and judge a change, shown to fail when they should. */
#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const struct {
    const char *file, *line;
    int status;
} includes[] = {
    {"server/a.c", "#include \"api/engine.h\"\n#include <microhttpd.h>", 0},
    {"api/a.c", "#include \"render/base/scope.h\"\n#include <jansson.h>", 0},
    {"render/gl/a.h", "#include <EGL/egl.h>", 0},
    {"render/gl/a.h", "#include \"api/engine.h\"", 1},
    {"render/base/a.c", "#include \"server/pool.h\"", 1},
    {"render/base/a.c", "  #  include <jansson.h>", 1},
    {"render/base/a.c", "#include \"../api/engine.h\"", 1},
    {"render/base/a.c", "#include \"render/../api/engine.h\"", 1},
    {"api/a.c", "#include \"server/pool.h\"", 1},
    {"api/a.c", "#include <microhttpd.h>", 1},
    {"api/a.c", "#include <GLES3/gl3.h>", 1},
    {"server/cli/a.c", "#include \"server/batch/uses.h\"", 1},
    {"server/a.c", "#include <EGL/egl.h>", 1},
    {"render/flow/a.c", "#include \"render/water/a.h\"\n#include \"render/flow/a.h\"", 0},
    {"render/water/a.c", "#include \"render/flow/a.h\"", 1},
    {"render/water/a.c", " # include <render/flow/a.h>", 1},
    {"render/find/a.c", "#include \"render/flow/a.h\"", 1},
    {"api/export/a.c", "#include \"api/output/a.h\"", 0},
    {"api/scene/a.c", "#include \"api/engine.h\"", 1},
    {"server/main.c", "#include \"server/cli/a.h\"", 0},
    {"server/a.c", "#include \"server/cli/a.h\"", 1},
    {"api/unlisted/a.c", "", 1},
    {"api/a.c", "#include \"api/unlisted/a.h\"", 1},
    {"server/a.c", "#include \"tests/support/suite.h\"", 1},
};

START_TEST(includes_point_one_way) {
    const char *root = test_folder();
    test_write_text(root, "server/cli/a.c", "");
    test_write_text(root, "api/a.c", "");
    test_write_text(root, "render/base/a.c", "");
    test_write_text(root, includes[_i].file, includes[_i].line);
    struct test_outcome outcome = TEST_RUN("tools/check-includes.sh", root);
    ck_assert_int_eq(outcome.status, includes[_i].status);
    if (outcome.status)
        assert_contains(outcome.out, includes[_i].file);
}
END_TEST

static const char *write_script(const char *folder, const char *name, const char *body) {
    const char *path =
        test_write_text(folder, name, scope_format(test_scope(), "#!/bin/sh\n%s\n", body));
    ck_assert_int_eq(chmod(path, 0755), 0);
    return path;
}

#define PASSING "echo '100%: Checks: 3, Failures: 0, Errors: 0'"

static const struct {
    const char *body, *total;
    int status;
} suites[] = {
    {PASSING, "\n6 passed, 0 failed\n", 0},
    {"echo '40%: Checks: 5, Failures: 2, Errors: 1'; exit 1", "\n5 passed, 3 failed\n", 1},
    {"exit 139", "\n3 passed, 1 failed\n", 1},
    {PASSING "; exit 23", "\n6 passed, 1 failed\n", 1},
};

START_TEST(the_runner_totals_its_suites) {
    unsetenv("TEST_TIMES");
    const char *folder = test_folder();
    struct test_outcome outcome = TEST_RUN("tools/run-tests.sh", write_script(folder, "a", PASSING),
                                           write_script(folder, "b", suites[_i].body));
    assert_contains(outcome.out, suites[_i].total);
    ck_assert_int_eq(outcome.status, suites[_i].status);
}
END_TEST

/* With one core, the suites' output is in the order in which they started. */
START_TEST(the_slowest_suites_start_first) {
    const char *folder = test_folder();
    const char *times = test_write_text(folder, "times", "2 quick\n50 slow\n7 other\n");
    write_script(folder, "nproc", "echo 1");
    setenv("PATH", scope_format(test_scope(), "%s:%s", folder, getenv("PATH")), true);
    setenv("TEST_TIMES", times, true);
    unsetenv("TARN_TEST");
    struct test_outcome outcome =
        TEST_RUN("tools/run-tests.sh", write_script(folder, "tests/quick", "echo quick"),
                 write_script(folder, "tests/slow", "echo slow"),
                 write_script(folder, "tests/new", "echo new"));
    assert_contains(outcome.out, "new\nslow\nquick\n");
    const char *after = (const char *)test_read(times).data;
    assert_contains(after, "7 other\n");
    assert_contains(after, " new\n");
    ck_assert_ptr_null(strstr(after, "50 slow"));
}
END_TEST

/* Installs the group `run` with stand-ins for the system's commands, which only print. */
static struct test_outcome install_with(const char *user, const char *dpkg_query, const char *apt) {
    const char *folder = test_folder();
    write_script(folder, "id", scope_format(test_scope(), "echo %s", user));
    write_script(folder, "dpkg-query", dpkg_query);
    write_script(folder, "apt-get", apt);
    write_script(folder, "sudo", "echo sudo; \"$@\"");
    setenv("PATH", scope_format(test_scope(), "%s:%s", folder, getenv("PATH")), true);
    return TEST_RUN("tools/packages.sh", "install", "run");
}

START_TEST(only_missing_packages_are_installed) {
    struct test_outcome outcome = install_with(
        _i ? "1000" : "0", "case $* in *libegl-mesa0) echo not-installed;; *) echo installed; esac",
        "echo apt-get \"$@\"");
    ck_assert_int_eq(outcome.status, 0);
    assert_contains(outcome.out, "missing packages: libegl-mesa0\n");
    assert_contains(outcome.out, " update\n");
    assert_contains(outcome.out, " install -y --no-install-recommends libegl-mesa0\n");
    ck_assert_int_eq(strstr(outcome.out, "sudo") != NULL, _i);
}
END_TEST

START_TEST(a_complete_machine_is_left_alone) {
    struct test_outcome outcome = install_with("1000", "echo installed", "echo apt-get");
    ck_assert_int_eq(outcome.status, 0);
    ck_assert_str_eq(outcome.out, "");
}
END_TEST

START_TEST(a_failed_install_fails) {
    ck_assert_int_eq(install_with("0", "exit 1", "exit 100").status, 100);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("scripts");
    TCase *tests = tcase_create("scripts");
    tcase_add_loop_test(tests, includes_point_one_way, 0, COUNT(includes));
    tcase_add_loop_test(tests, the_runner_totals_its_suites, 0, COUNT(suites));
    tcase_add_test(tests, the_slowest_suites_start_first);
    tcase_add_loop_test(tests, only_missing_packages_are_installed, 0, 2);
    tcase_add_test(tests, a_complete_machine_is_left_alone);
    tcase_add_test(tests, a_failed_install_fails);
    suite_add_tcase(suite, tests);
    return suite;
}
