#include "render/gl/compiler_log.h"
#include "tests/support/suite.h"

static const char source[] = "#version 300 es\n#line 1 0\nlibrary\n#line 1 3\nfirst\nsecond\n";

static const char *const logs[] = {
    "0:3(1): warning: unused\n0:6(15): error: `x' undeclared\n0:7(1): error: more\n",
    "0(3) : warning C7050: unused\n0(6) : error C1503: undefined variable \"x\"\n",
    "ERROR: 0:6: 'x' : undeclared identifier\n",
};

START_TEST(each_compilers_wording_gives_the_file_and_line) {
    struct complaint complaint = complaint_read(test_scope(), source, logs[_i]);
    ck_assert_uint_eq(complaint.file, 3);
    ck_assert_int_eq(complaint.line, 2);
    assert_contains(complaint.words, "unde");
}
END_TEST

START_TEST(a_log_with_no_place_is_kept_whole) {
    struct complaint complaint = complaint_read(test_scope(), source, "error: too many samplers");
    ck_assert_uint_eq(complaint.file, 0);
    ck_assert_str_eq(complaint.words, "error: too many samplers");
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("compiler log");
    TCase *tests = tcase_create("compiler log");
    tcase_add_loop_test(tests, each_compilers_wording_gives_the_file_and_line, 0, COUNT(logs));
    tcase_add_test(tests, a_log_with_no_place_is_kept_whole);
    suite_add_tcase(suite, tests);
    return suite;
}
