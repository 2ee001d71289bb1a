#include "render/base/random.h"
#include "tests/server/harness.h"

#define TOKEN "open-sesame"

/* It listens on every address, and is asked on loopback. */
static struct service start_everywhere(const char *const *options) {
    struct service service = {.log = new_file("log", "")};
    service.id = background(
        joined(WORDS(test_program(), "serve", "--workers", "1", "--listen", "0.0.0.0:0"), options),
        service.log);
    service.url = FORMAT("http://127.0.0.1%s",
                         strrchr(service_line(&service, "listening on http://0.0.0.0:", 0), ':'));
    return service;
}

static struct answer ask_with(const struct service *service, const char *header) {
    return ask(service, "/v1/styles", WORDS("-H", header));
}

static struct answer ask_as(const struct service *service, const char *token) {
    return ask_with(service, FORMAT("Authorization: Bearer %s", token));
}

START_TEST(off_loopback_each_run_makes_its_own_token) {
    const char *earlier = "none";
    setenv("TARN_NO_TOKEN", "0", true);
    for (int run = 0; run < 2; run++) {
        struct service service = start_everywhere(NULL);
        const char *token = FORMAT("%.48s", strrchr(service_line(&service, "Bearer", 0), ' ') + 1);
        problem_of(post(&service, "", SCENE), 401, "unauthorized");
        problem_of(ask_as(&service, earlier), 401, "unauthorized");
        ck_assert_int_eq(ask_as(&service, token).status, 200);
        service_stop(&service, SIGTERM);
        earlier = token;
    }
}
END_TEST

START_TEST(no_token_opens_it_to_all_but_foreign_pages) {
    struct service service = start_everywhere(WORDS("--no-token"));
    ck_assert_int_eq(ask_with(&service, "Host: render.example").status, 200);
    problem_of(ask_with(&service, "Origin: http://other.example"), 403, "forbidden");
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(doubtful_settings_are_refused) {
    setenv("TARN_NO_TOKEN", "maybe", true);
    ck_assert_int_eq(TARN("serve", "--listen", "127.0.0.1:0").status, 2);
    setenv("TARN_TOKEN", TOKEN, true);
    ck_assert_int_eq(TARN("serve", "--listen", "127.0.0.1:0", "--no-token").status, 2);
}
END_TEST

START_TEST(a_given_token_guards_all_but_the_health_routes) {
    setenv("TARN_TOKEN", TOKEN, true);
    struct service service = service_start(NULL);
    service_worker(&service, 0);
    const char *closed[] = {"/v1/render", "/metrics", "/openapi.json", "/absent"};
    for (size_t i = 0; i < COUNT(closed); i++) {
        struct answer answer = ask(&service, closed[i], NULL);
        problem_of(answer, 401, "unauthorized");
        assert_contains(answer.headers, "WWW-Authenticate: Bearer");
    }
    ck_assert_int_eq(ask(&service, "/healthz", NULL).status, 200);
    ck_assert_int_eq(ask(&service, "/readyz", NULL).status, 200);
    ck_assert_int_eq(ask_with(&service, "authorization: bearer " TOKEN).status, 200);
    ck_assert_int_eq(ask_with(&service, "Authorization: Basic " TOKEN).status, 401);
    ck_assert_int_eq(ask_as(&service, TOKEN "x").status, 401);
    for (uint32_t i = 0; i < strlen(TOKEN); i++) {
        char wrong[] = TOKEN;
        wrong[i] = (char)('A' + random_mix(1, i) % 26);
        ck_assert_int_eq(ask_as(&service, wrong).status, 401);
        ck_assert_int_eq(ask_as(&service, FORMAT("%.*s", (int)i, TOKEN)).status, 401);
    }
    rendered(new_file("scene.json", SCENE), WORDS("--server", service.url));
    service_stop(&service, SIGTERM);
    ck_assert_ptr_null(strstr(text_of(service.log), TOKEN));
}
END_TEST

START_TEST(the_refusal_does_not_wait_for_the_body) {
    setenv("TARN_TOKEN", TOKEN, true);
    struct service service = service_start(NULL);
    problem_of(ask(&service, "/v1/render",
                   WORDS("-H", "Content-Length: 1000000", "-H", "Expect: 100-continue", "-d", "")),
               401, "unauthorized");
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(without_a_token_only_its_own_pages_are_served) {
    static const struct {
        const char *header;
        int status;
    } cases[] = {
        {"Host: localhost:1", 200},
        {"Host: LOCALHOST", 200},
        {"Host: [::1]:8080", 200},
        {"Host: 127.3.2.1", 200},
        {"Host: other.example", 403},
        {"Host: localhost.other.example", 403},
        {"Host: 127.0.0.1.example", 403},
        {"Host: [::2]", 403},
        {"Origin: null", 403},
        {"Origin: http://other.example", 403},
        {"Origin: http://127.0.0.1:1", 403},
    };
    struct service service = service_start(NULL);
    for (size_t i = 0; i < COUNT(cases); i++)
        ck_assert_msg(ask_with(&service, cases[i].header).status == cases[i].status, "%s",
                      cases[i].header);
    picture_of(
        ask(&service, "/v1/render", WORDS("-H", FORMAT("Origin: %s", service.url), "-d", SCENE)));
    problem_of(
        ask(&service, "/v1/render",
            WORDS("-H", "Host: other.example", "-H", "Origin: http://other.example", "-d", SCENE)),
        403, "forbidden");
    ck_assert_int_eq(ask(&service, "/healthz", WORDS("-H", "Host: probe.example")).status, 200);
    service_stop(&service, SIGTERM);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("access");
    TCase *tests = tcase_create("access");
    tcase_add_test(tests, off_loopback_each_run_makes_its_own_token);
    tcase_add_test(tests, no_token_opens_it_to_all_but_foreign_pages);
    tcase_add_test(tests, doubtful_settings_are_refused);
    tcase_add_test(tests, a_given_token_guards_all_but_the_health_routes);
    tcase_add_test(tests, the_refusal_does_not_wait_for_the_body);
    tcase_add_test(tests, without_a_token_only_its_own_pages_are_served);
    suite_add_tcase(suite, tests);
    return suite;
}
