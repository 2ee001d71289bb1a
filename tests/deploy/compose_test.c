#include "tests/server/harness.h"

START_TEST(the_proxy_is_handed_every_variable_that_it_reads) {
    const char *proxy = strstr(text_of("docker/compose.yaml"), "\n  proxy:");
    const char *list = strstr(proxy, "environment: [");
    ck_assert_ptr_nonnull(list);
    list = FORMAT("%.*s", (int)strcspn(list, "]"), list);
    int count = 0;
    for (const char *at = text_of("docker/haproxy.cfg"); (at = strstr(at, "${")); count++) {
        at += strlen("${");
        assert_contains(list, FORMAT("%.*s", (int)strcspn(at, "-}"), at));
    }
    ck_assert_int_gt(count, 0);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("compose");
    TCase *tests = tcase_create("compose");
    tcase_add_test(tests, the_proxy_is_handed_every_variable_that_it_reads);
    suite_add_tcase(suite, tests);
    return suite;
}
