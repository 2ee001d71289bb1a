#include "tests/server/harness.h"

static long number_after(const char *text, const char *start) {
    assert_contains(text, start);
    return strtol(strstr(text, start) + strlen(start), NULL, 10);
}

/* In mebibytes, by the rule in docs/service.md. */
START_TEST(all_workers_fit_the_pod_at_once) {
    const char *pod = text_of(FORMAT("docker/kubernetes/%s/deployment.yaml", _i ? "gpu" : "cpu"));
    long memory = number_after(strstr(pod, "limits: "), "memory: ") * 1024;
    long workers = number_after(pod, "TARN_WORKERS, value: \"") + 1;
    long each = number_after(pod, "TARN_WORKER_MEMORY, value: \"") + 128;
    ck_assert_int_le(256 + memory / 4 + workers * each, memory);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("kubernetes");
    TCase *tests = tcase_create("manifests");
    tcase_add_loop_test(tests, all_workers_fit_the_pod_at_once, 0, 2);
    suite_add_tcase(suite, tests);
    return suite;
}
