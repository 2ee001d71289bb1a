#include "tests/support/suite.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Time-outs only catch hangs, so they allow for sanitizers on a busy machine. */
#define TIMEOUT_SECONDS "300"
/* The longest wait that a test means is the 10 seconds until a hung worker is replaced. */
#define WAIT_SECONDS 30

static char suite_folder[] = "/tmp/tarn-test-XXXXXX";
static struct scope *shared_scope;

void test_add(TCase *tests, const TTest *test, int signal, int start, int end) {
    const char *wanted = getenv("TARN_TEST");
    if (!wanted || !*wanted || strcmp(wanted, test->name) == 0)
        _tcase_add_test(tests, test, signal, 0, start, end);
}

struct scope *test_scope(void) {
    return shared_scope;
}

struct error test_failure(void (*work)(struct scope *, void *), void *context) {
    struct error error = {0};
    ck_assert_msg(!scope_try(test_scope(), work, context, &error), "it did not fail");
    return error;
}

const char *test_program(void) {
    const char *program = getenv("TARN_PROGRAM");
    ck_assert_msg(program, "TARN_PROGRAM is not set: run the tests with `make check`");
    return program;
}

const char *test_folder(void) {
    char *folder = scope_format(test_scope(), "%s/XXXXXX", suite_folder);
    ck_assert_msg(mkdtemp(folder), "cannot make %s: %s", folder, strerror(errno));
    return folder;
}

const char *test_write(const char *folder, const char *name, struct bytes content) {
    char *path = scope_format(test_scope(), "%s/%s", folder, name);
    for (char *slash = path + strlen(folder); (slash = strchr(slash + 1, '/'));) {
        *slash = 0;
        mkdir(path, 0777);
        *slash = '/';
    }
    FILE *file = fopen(path, "wb");
    ck_assert_msg(file, "cannot write %s: %s", path, strerror(errno));
    ck_assert(!content.size || fwrite(content.data, content.size, 1, file) == 1);
    ck_assert_int_eq(fclose(file), 0);
    return path;
}

const char *test_write_text(const char *folder, const char *name, const char *text) {
    return test_write(folder, name, (struct bytes){(const uint8_t *)text, strlen(text)});
}

struct bytes test_read(const char *path) {
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file, "cannot read %s: %s", path, strerror(errno));
    struct stat status;
    ck_assert_int_eq(fstat(fileno(file), &status), 0);
    uint8_t *data = NEW(test_scope(), uint8_t, (size_t)status.st_size + 1);
    size_t size = fread(data, 1, (size_t)status.st_size, file);
    ck_assert_uint_eq(size, status.st_size);
    fclose(file);
    return (struct bytes){data, size};
}

struct test_outcome test_run(const char *const *arguments) {
    const char *folder = test_folder();
    const char *out_path = test_write_text(folder, "out", "");
    const char *err_path = test_write_text(folder, "err", "");
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, out_path, O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, err_path, O_WRONLY, 0);
    pid_t child = 0;
    int problem =
        posix_spawnp(&child, arguments[0], &streams, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&streams);
    ck_assert_msg(!problem, "cannot run %s: %s", arguments[0], strerror(problem));
    int status = 0;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    struct bytes out = test_read(out_path);
    return (struct test_outcome){
        .status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
        .out = (const char *)out.data,
        .out_size = out.size,
        .err = (const char *)test_read(err_path).data,
    };
}

void test_keep_waiting(double since, const char *file, int line, const char *condition) {
    if (seconds_now() - since > WAIT_SECONDS)
        ck_abort_msg("%s:%d: waited %d seconds for %s", file, line, WAIT_SECONDS, condition);
    usleep(5000);
}

void assert_contains_at(const char *file, int line, const char *text, const char *part) {
    ck_assert_msg(text && strstr(text, part), "%s:%d: no \"%.500s\" in \"%.2000s\"", file, line,
                  part, text ? text : "(null)");
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int main(void) {
    if (!mkdtemp(suite_folder)) {
        perror(suite_folder);
        return EXIT_FAILURE;
    }
    setenv("CK_DEFAULT_TIMEOUT", TIMEOUT_SECONDS, false);
    shared_scope = scope_create();
    SRunner *runner = srunner_create(test_suite());
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    scope_destroy(shared_scope);
    nftw(suite_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
