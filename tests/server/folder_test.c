#include "api/files/bytes.h"
#include "server/cli/folder.h"
#include "tests/server/harness.h"

#include <sys/resource.h>

struct export {
    struct output_files files;
    bool is_killed; /* before it can finish */
};

static void add(struct export *export, const char *path, const char *text) {
    struct bytes bytes = bytes_of(text);
    vector_push(test_scope(), &export->files,
                {path, {scope_copy(test_scope(), &bytes, sizeof bytes), 1}});
}

static void write_group(struct scope *scope, void *context) {
    const struct export *export = context;
    struct folder *folder = folder_open(scope, "out");
    folder_write(scope, folder, "a group", &export->files);
    if (!export->is_killed)
        folder_finish(scope, folder);
}

static bool try_export(struct export *export) {
    struct scope *scope = scope_create();
    struct error error;
    bool done = scope_try(scope, write_group, export, &error);
    scope_destroy(scope);
    return done;
}

static const char *snapshot(void) {
    return TEST_RUN("sh", "-c", "find . | sort; find . -type f -exec cksum {} + | sort").out;
}

static void enter_folder(void) {
    ck_assert_int_eq(chdir(test_folder()), 0);
}

static bool same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* Whatever the order of writes and edits: the user's text stays, and tarn's is up to date. */
START_TEST(nothing_of_the_users_is_lost) {
    static const char *const paths[] = {"a", "b c", "d/%41", "d/e/\n", "f/\xff"};
    const char *mine[COUNT(paths)] = {0}, *written[COUNT(paths)] = {0};
    unsigned seed = (unsigned)_i + 1;
    for (int step = 0; step < 60; step++) {
        size_t at = (size_t)rand_r(&seed) % COUNT(paths);
        if (mine[at]) {
            unlink(FORMAT("out/%s", paths[at]));
            mine[at] = written[at] = NULL;
        } else if (rand_r(&seed) % 4 == 0) {
            test_write_text(".", FORMAT("out/%s", paths[at]), mine[at] = FORMAT("mine %d", step));
        }
        struct export export = {0};
        const char *wanted[COUNT(paths)] = {0};
        bool is_blocked = false;
        for (size_t i = 0; i < COUNT(paths); i++) {
            if (rand_r(&seed) % 3)
                add(&export, paths[i], wanted[i] = FORMAT("tarn %d", rand_r(&seed) % 2));
            is_blocked |= mine[i] && wanted[i] && !written[i];
        }
        bool done = try_export(&export);
        ck_assert(!(done && is_blocked));
        for (size_t i = 0; i < COUNT(paths); i++) {
            const char *path = FORMAT("out/%s", paths[i]);
            is_blocked |= mine[i] && wanted[i] && !same_text(wanted[i], written[i]);
            written[i] = done ? wanted[i] : written[i];
            ck_assert(same_text(access(path, F_OK) == 0 ? text_of(path) : NULL,
                                mine[i] ? mine[i] : written[i]));
        }
        ck_assert(done != is_blocked);
        /* The record may outlast a file that the user deletes, so both start afresh. */
        if (!done) {
            TEST_RUN("rm", "-rf", "out");
            memset(mine, 0, sizeof mine);
            memset(written, 0, sizeof written);
        }
    }
}
END_TEST

START_TEST(a_full_disk_changes_nothing) {
    struct export first = {0}, second = {0};
    add(&first, "a", "old");
    add(&first, "stale", "old");
    if (_i)
        ck_assert(try_export(&first));
    const char *before = snapshot();
    add(&second, "a", "new");
    add(&second, "new/b", "new");
    add(&second, "c", FORMAT("%*s", 1 << 20, ""));
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 19, limit.rlim_max});
    bool done = try_export(&second);
    setrlimit(RLIMIT_FSIZE, &limit);
    ck_assert(!done);
    ck_assert_str_eq(snapshot(), before);
}
END_TEST

START_TEST(a_run_that_was_killed_still_owns_its_files) {
    struct export killed = {.is_killed = true}, next = {0};
    add(&killed, "a", "one");
    add(&killed, "deep/b", "one");
    ck_assert(try_export(&killed));
    add(&next, "a", "two");
    ck_assert(try_export(&next));
    ck_assert_str_eq(TEST_RUN("ls", "out").out, "a\n");
    ck_assert_str_eq(text_of("out/a"), "two");
}
END_TEST

/* Each was killed after it had added to the record, and before it replaced the file. */
START_TEST(many_killed_runs_disown_nothing) {
    for (int run = 0; run < 4; run++) {
        struct export killed = {.is_killed = true};
        add(&killed, "a", FORMAT("run %d", run));
        ck_assert(try_export(&killed));
        test_write_text("out", "a", "run 0");
    }
}
END_TEST

START_TEST(no_path_leads_out) {
    static const char *const paths[] = {"../a", "b/../../a", "", FOLDER_RECORD};
    struct export export = {0};
    add(&export, paths[_i], "text");
    ck_assert(!try_export(&export));
    ck_assert_str_eq(TEST_RUN("ls", "-A").out, "");
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("output folders");
    TCase *tests = tcase_create("output folders");
    tcase_add_checked_fixture(tests, enter_folder, NULL);
    tcase_add_loop_test(tests, nothing_of_the_users_is_lost, 0, 4);
    tcase_add_loop_test(tests, a_full_disk_changes_nothing, 0, 2);
    tcase_add_test(tests, a_run_that_was_killed_still_owns_its_files);
    tcase_add_test(tests, many_killed_runs_disown_nothing);
    tcase_add_loop_test(tests, no_path_leads_out, 0, 4);
    suite_add_tcase(suite, tests);
    return suite;
}
