/*
 * Each NAME_test.c under tests/ is a program of its own: it defines `test_suite`, and suite.c runs
 * it from the root of the repository, each test in a process of its own. The helpers fail the test
 * when they cannot do their job, and what they return lasts until the test ends.
 */
#pragma once

#include "render/base/log.h"
#include "render/base/scope.h"

/* Check has a deprecated macro of this name too. */
#pragma push_macro("fail")
#undef fail
#include <check.h>
#pragma pop_macro("fail")

Suite *test_suite(void);

/* Check cannot pick a single test, so those that TARN_TEST does not name are never added. */
void test_add(TCase *tests, const TTest *test, int signal, int start, int end);
#undef tcase_add_test
#undef tcase_add_loop_test
#undef tcase_add_test_raise_signal
#define tcase_add_test(tests, test) test_add(tests, test, 0, 0, 1)
#define tcase_add_loop_test(tests, test, start, end) test_add(tests, test, 0, start, end)
#define tcase_add_test_raise_signal(tests, test, signal) test_add(tests, test, signal, 0, 1)

/* A scope that the test need not destroy. A `fail` in it outside `scope_try` ends the test. */
struct scope *test_scope(void);
/* Runs `work` in the test's scope, asserts that it fails, and returns the error. */
struct error test_failure(void (*work)(struct scope *, void *), void *context);

/* The absolute path of the built program. */
const char *test_program(void);

/* A new empty folder, removed when the suite ends. */
const char *test_folder(void);
/* Writes `folder`/`name`, making the folders in `name`, and returns that path. */
const char *test_write(const char *folder, const char *name, struct bytes content);
const char *test_write_text(const char *folder, const char *name, const char *text);
/* A zero byte follows the content. */
struct bytes test_read(const char *path);

struct test_outcome {
    int status;      /* the exit status, or 128 plus the signal */
    const char *out; /* standard output, followed by a zero byte */
    size_t out_size;
    const char *err;
};

/* Runs a command from PATH, with no shell and no input. `arguments` ends with NULL. */
struct test_outcome test_run(const char *const *arguments);
#define TEST_RUN(...) test_run((const char *const[]){__VA_ARGS__, NULL})

/* Polls until the condition holds, and fails the test if that takes too long. */
#define WAIT_UNTIL(condition)                                                                      \
    for (double since_ = seconds_now(); !(condition);)                                             \
    test_keep_waiting(since_, __FILE__, __LINE__, #condition)
void test_keep_waiting(double since, const char *file, int line, const char *condition);

#define assert_contains(text, part) assert_contains_at(__FILE__, __LINE__, text, part)
void assert_contains_at(const char *file, int line, const char *text, const char *part);
