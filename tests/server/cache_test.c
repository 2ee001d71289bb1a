#include "tests/server/workers.h"

#include <sys/resource.h>

static const char *header_of(struct answer answer, const char *name) {
    const char *value = strstr(answer.headers, FORMAT("\n%s: ", name));
    if (!value)
        fail(test_scope(), ERROR_INTERNAL, "no %s in %s", name, answer.headers);
    value += strlen(name) + strlen("\n: ");
    return FORMAT("%.*s", (int)strcspn(value, "\r"), value);
}

static struct answer post_with(const struct service *service, const char *header) {
    return ask(service, "/v1/render", WORDS("-H", JSON_TYPE, "-H", header, "-d", SCENE));
}

#define assert_cache(answer, outcome) ck_assert_str_eq(header_of(answer, "Tarn-Cache"), outcome)

START_TEST(a_repeated_upload_hits_and_any_change_misses) {
    struct service service = service_start(NULL);
    const char *const *form = WORDS("-F", FORMAT("scene=@%s", new_file("a.json", SCENE)));
    struct answer first = ask(&service, "/v1/render", form),
                  again = ask(&service, "/v1/render", form);
    assert_cache(first, "miss");
    assert_cache(again, "hit");
    ck_assert(same_bytes(picture_of(first), picture_of(again)));
    ck_assert_str_eq(header_of(first, "ETag"), header_of(again, "ETag"));
    ck_assert_str_eq(header_of(first, "Tarn-Water"), header_of(again, "Tarn-Water"));
    for (const char *const *stage = WORDS("queue", "read", "prepare", "render", "total"); *stage;
         stage++)
        assert_contains(header_of(first, "Server-Timing"), FORMAT("%s;dur=", *stage));
    ck_assert_ptr_null(strstr(header_of(again, "Server-Timing"), "render"));

    assert_cache(ask(&service, "/v1/inspect", form), "miss");
    assert_cache(ask(&service, "/v1/render?seed=1&seed=2", form), "miss");
    assert_cache(ask(&service, "/v1/render?seed=2&seed=1", form), "miss");
    for (int i = 0; i < 2; i++) {
        struct answer refused = ask(&service, "/v1/render?sed=1", form);
        problem_of(refused, 422, "unknown_key");
        assert_cache(refused, "miss");
    }
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(a_tag_outlives_the_service_but_not_its_plugins) {
    struct service service = service_start(NULL);
    const char *held =
        FORMAT("If-None-Match: \"a\", W/%s", header_of(post(&service, "", SCENE), "ETag"));
    ck_assert_int_eq(post_with(&service, held).status, 304);
    picture_of(post_with(&service, "If-None-Match: \"a\""));
    service_stop(&service, SIGTERM);

    service = service_start(WORDS("--cache", "0"));
    struct answer answer = post_with(&service, held);
    ck_assert_int_eq(answer.status, 304);
    ck_assert_uint_eq(answer.body.size, 0);
    assert_cache(post(&service, "", SCENE), "bypass");
    service_stop(&service, SIGTERM);

    service = service_start(WORDS("--effects", "examples/plugins"));
    picture_of(post_with(&service, held));
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(a_client_can_decline_the_cache) {
    struct service service = service_start(NULL);
    assert_cache(post_with(&service, "Cache-Control: no-store"), "bypass");
    assert_cache(post(&service, "", SCENE), "miss");
    assert_cache(post_with(&service, "Cache-Control: max-age=0, No-Cache"), "bypass");
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(identical_requests_render_once) {
    struct service service = service_start(NULL);
    pid_t worker = service_worker(&service, 0);
    kill(worker, SIGSTOP);
    struct call calls[4];
    for (size_t i = 0; i < COUNT(calls); i++)
        calls[i] = post_start(&service, "", SCENE);
    WAIT_UNTIL(files_held(&service) == COUNT(calls) || has_ended(calls[0].id));
    kill(worker, SIGCONT);
    struct bytes expected = rendered(new_file("scene.json", SCENE), NULL);
    int renders = 0;
    for (size_t i = 0; i < COUNT(calls); i++) {
        struct answer answer = call_finish(calls[i]);
        ck_assert(same_bytes(picture_of(answer), expected));
        renders += strcmp(header_of(answer, "Tarn-Cache"), "miss") == 0;
    }
    ck_assert_int_eq(renders, 1);
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(identical_requests_need_no_room_in_the_queue) {
    allow_long_jobs();
    struct service service = service_start(WORDS("--queue", "0"));
    service_worker(&service, 0);
    struct call calls[4];
    for (size_t i = 0; i < COUNT(calls); i++)
        calls[i] = post_start(&service, LONG_JOB, SCENE);
    WAIT_UNTIL(files_held(&service) == COUNT(calls));
    catch_up(&service);
    kill(service.id, SIGINT); /* with a second signal, nothing is finished */
    service_stop(&service, SIGTERM);
    for (size_t i = 0; i < COUNT(calls); i++)
        problem_of(call_finish(calls[i]), 503, "not_ready");
}
END_TEST

/* The first result is used again and again, so the second is the one to go. */
static void overfill(const struct service *service, const char *query, int count) {
    for (int seed = 0; seed < count; seed++) {
        assert_cache(post(service, FORMAT("?%s&seed=%d", query, seed), SCENE), "miss");
        assert_cache(post(service, FORMAT("?%s&seed=0", query), SCENE), "hit");
    }
    assert_cache(post(service, FORMAT("?%s&seed=1", query), SCENE), "miss");
    service_stop(service, SIGTERM);
}

START_TEST(bytes_are_bounded) {
    struct service service = service_start(WORDS("--cache", "1"));
    const char *query = "water.style=shimmer&output.frames=60&output.scale=2";
    size_t size = picture_of(post(&service, FORMAT("?%s", query), SCENE)).size;
    ck_assert(size > 20000 && size < 450000);
    overfill(&service, query, (int)((1 << 20) / size * 5 / 4) + 2);
}
END_TEST

START_TEST(open_files_are_bounded) {
    ck_assert_int_eq(setrlimit(RLIMIT_NOFILE, &(struct rlimit){48, 48}), 0);
    struct service service = service_start(NULL);
    overfill(&service, "output.frames=1", 48 / 4 + 1);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("cache");
    TCase *tests = tcase_create("cache");
    tcase_set_timeout(tests, 120);
    tcase_add_test(tests, a_repeated_upload_hits_and_any_change_misses);
    tcase_add_test(tests, a_tag_outlives_the_service_but_not_its_plugins);
    tcase_add_test(tests, a_client_can_decline_the_cache);
    tcase_add_test(tests, identical_requests_render_once);
    tcase_add_test(tests, identical_requests_need_no_room_in_the_queue);
    tcase_add_test(tests, bytes_are_bounded);
    tcase_add_test(tests, open_files_are_bounded);
    suite_add_tcase(suite, tests);
    return suite;
}
