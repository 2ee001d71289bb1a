#include "render/base/random.h"
#include "tests/server/silent_server.h"

static struct service service;

static void start(void) {
    service = service_start(NULL);
    service_worker(&service, 0);
}

static void stop(void) {
    service_stop(&service, SIGTERM);
}

static const char *id_of(struct answer answer) {
    assert_contains(answer.headers, "X-Request-Id: ");
    const char *id = strstr(answer.headers, "X-Request-Id: ") + strlen("X-Request-Id: ");
    return FORMAT("%.*s", (int)strcspn(id, "\r"), id);
}

static json_t *logged(struct answer answer) {
    json_t *line = json_loads(service_line(&service, FORMAT("\"%s\"", id_of(answer)), 0), 0, NULL);
    ck_assert_ptr_nonnull(line);
    scope_defer(test_scope(), release_problem, line);
    return line;
}

START_TEST(a_request_has_one_id_in_its_header_its_problem_and_the_log) {
    struct answer probe = ask(&service, "/readyz", NULL);
    json_t *line = logged(post(&service, "", SCENE));
    ck_assert_int_eq(json_integer_value(json_object_get(line, "status")), 200);
    ck_assert_pstr_eq(string_in(line, "cache"), "miss");
    ck_assert(json_real_value(json_object_get(json_object_get(line, "ms"), "render")) > 0);
    ck_assert_ptr_null(strstr(text_of(service.log), id_of(probe)));

    struct answer bad = post(&service, "", "{");
    ck_assert_pstr_eq(string_in(problem_of(bad, 400, "bad_json"), "request_id"), id_of(bad));
    ck_assert_pstr_eq(string_in(logged(bad), "code"), "bad_json");
    ck_assert_str_eq(id_of(ask(&service, "/v1/styles", WORDS("-H", "X-Request-Id: job-7"))),
                     "job-7");
}
END_TEST

START_TEST(a_clients_text_stays_text) {
    struct answer answer =
        ask(&service, "/%0d%0aForged:%20%22%1b%ff", WORDS("-H", "X-Request-Id: a\"Forged"));
    ck_assert_ptr_null(strstr(answer.headers, "Forged"));
    ck_assert_pstr_eq(string_in(logged(answer), "path"), "/%0D%0AForged:%20\"%1B%FF");
    answer = post(&service, "?water.where.layer=%0d%0aForged:%201", SCENE);
    ck_assert_ptr_null(strstr(answer.headers, "Forged"));
    logged(answer);
    for (uint32_t round = 0; round < 20; round++) {
        struct text path = {.scope = test_scope()};
        for (uint32_t i = 0; i < 20 * round + 1; i++)
            text_add(&path, "/%%%02x", 1 + random_mix(round, i) % 255);
        answer = ask(&service, text_string(&path), NULL);
        problem_of(answer, 404, "no_route");
        ck_assert_pstr_eq(string_in(logged(answer), "code"), "no_route");
    }
    ck_assert_ptr_null(strstr(text_of(service.log), "\nForged"));
}
END_TEST

START_TEST(metrics_count_what_happened) {
    picture_of(post(&service, "", SCENE));
    picture_of(post(&service, "", SCENE));
    ask(&service, "/one", NULL);
    ask(&service, "/two", NULL);
    ck_assert_int_eq(kill(service_worker(&service, 0), SIGKILL), 0);
    service_worker(&service, 1);
    const char *text = (const char *)ask(&service, "/metrics", NULL).body.data;
    const char *samples[] = {
        "requests_total{route=\"/v1/render\",status=\"200\"} 2",
        "requests_total{route=\"other\",status=\"404\"} 2",
        "stage_seconds_count{route=\"/v1/render\",stage=\"total\"} 2",
        "stage_seconds_bucket{route=\"/v1/render\",stage=\"render\",le=\"300\"} 1",
        "stage_seconds_bucket{route=\"/v1/render\",stage=\"render\",le=\"+Inf\"} 1",
        "result_cache_requests_total{outcome=\"hit\"} 1",
        "result_cache_requests_total{outcome=\"miss\"} 1",
        "result_cache_entries 1",
        "shader_cache_lookups_total{outcome=\"hit\"} 1",
        "worker_restarts_total{cause=\"died\"} 1",
        "workers_ready 1",
        "queue_length 0",
    };
    for (size_t i = 0; i < COUNT(samples); i++)
        assert_contains(text, FORMAT("\ntarn_%s\n", samples[i]));
    const char *manual = text_of("docs/operation.md");
    for (const char *name = text; (name = strstr(name, "# TYPE "));) {
        name += strlen("# TYPE ");
        assert_contains(manual, FORMAT("`%.*s`", (int)strcspn(name, " "), name));
    }
}
END_TEST

START_TEST(health_is_zero_only_for_a_ready_service) {
    ck_assert_int_eq(TARN("health", "--server", service.url).status, 0);
    struct test_outcome outcome = TARN("health", "--server", FORMAT("%s/elsewhere", service.url));
    ck_assert_int_eq(outcome.status, 3);
    assert_contains(outcome.err, "status 404");

    struct silent_server silent = silent_server_start();
    setenv("TARN_LISTEN", FORMAT("0.0.0.0%s", strrchr(service.url, ':')), true);
    setenv("http_proxy", silent.url, true);
    setenv("no_proxy", "none.example", true);
    setenv("PATH", test_folder(), true);
    ck_assert_int_eq(TARN("health").status, 0);
    ck_assert(!silent_server_was_called(silent));
    outcome = TARN("health", "--listen", silent.url + strlen("http://"));
    ck_assert_int_eq(outcome.status, 3);
    ck_assert_ptr_null(strstr(outcome.err, "--server"));
    ck_assert(silent_server_was_called(silent));
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("operation");
    TCase *tests = tcase_create("operation");
    tcase_add_checked_fixture(tests, start, stop);
    tcase_add_test(tests, a_request_has_one_id_in_its_header_its_problem_and_the_log);
    tcase_add_test(tests, a_clients_text_stays_text);
    tcase_add_test(tests, metrics_count_what_happened);
    tcase_add_test(tests, health_is_zero_only_for_a_ready_service);
    suite_add_tcase(suite, tests);
    return suite;
}
