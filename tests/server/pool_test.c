#include "tests/server/workers.h"

#include <sys/prctl.h>

START_TEST(bytes_depend_on_neither_workers_nor_history) {
    struct service one = service_start(NULL), two = service_start(WORDS("--workers", "2"));
    struct bytes expected = picture_of(post(&one, "", SCENE));
    picture_of(post(&one, "?seed=9&sky=false&output.scale=2", SCENE));
    problem_of(post(&one, "?water.style=absent", SCENE), 422, "bad_value");
    ck_assert(same_bytes(picture_of(post(&one, "", SCENE)), expected));

    service_worker(&two, 1);
    struct call calls[6];
    for (size_t i = 0; i < COUNT(calls); i++)
        calls[i] = post_start(&two, i % 3 ? "" : "?seed=5&output.frames=40", SCENE);
    for (size_t i = 0; i < COUNT(calls); i++)
        ck_assert(same_bytes(picture_of(call_finish(calls[i])), expected) == (i % 3 != 0));
    WAIT_UNTIL(files_held(&one) + files_held(&two) == 0);
    service_stop(&one, SIGTERM);
    service_stop(&two, SIGINT);
}
END_TEST

START_TEST(the_worker_used_last_is_used_next) {
    struct service service = service_start(WORDS("--workers", "2"));
    pid_t first = service_worker(&service, 0), second = service_worker(&service, 1);
    struct call doomed = post_start(&service, LONG_JOB, SCENE);
    WAIT_UNTIL(is_rendering(first) || is_rendering(second));
    pid_t busy = is_rendering(first) ? first : second, warm = busy == first ? second : first;
    picture_of(post(&service, "", SCENE));
    kill(busy, SIGKILL);
    problem_of(call_finish(doomed), 500, "worker_died");

    pid_t fresh = service_worker(&service, 2);
    WAIT_UNTIL(!is_rendering(warm));
    struct call next = post_start(&service, LONG_JOB, SCENE);
    WAIT_UNTIL(is_rendering(warm) || is_rendering(fresh));
    ck_assert(is_rendering(warm));
    call_abandon(next);
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(a_killed_worker_costs_only_its_own_request) {
    struct service service = service_start(NULL);
    struct bytes expected = picture_of(post(&service, "", SCENE));
    pid_t worker = service_worker(&service, 0);
    WAIT_UNTIL(!is_rendering(worker));
    struct call doomed = post_start(&service, LONG_JOB, SCENE);
    WAIT_UNTIL(is_rendering(worker));
    struct call waiting = post_start(&service, "", SCENE);
    WAIT_UNTIL(files_held(&service) == 2 || has_ended(waiting.id));
    kill(worker, SIGKILL);
    problem_of(call_finish(doomed), 500, "worker_died");
    ck_assert(same_bytes(picture_of(call_finish(waiting)), expected));
    ck_assert_int_ne(service_worker(&service, 1), worker);
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(a_request_that_a_dead_worker_never_read_goes_to_the_next) {
    struct service service = service_start(NULL);
    pid_t worker = service_worker(&service, 0);
    kill(worker, SIGSTOP);
    struct call call = post_start(&service, "", SCENE);
    WAIT_UNTIL(files_held(&service) == 1 || has_ended(call.id));
    catch_up(&service);
    kill(worker, SIGKILL);
    picture_of(call_finish(call));
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(a_full_queue_refuses_and_recovers) {
    struct service service = service_start(WORDS("--queue", "1"));
    service_worker(&service, 0);
    struct call calls[3];
    for (size_t i = 0; i < COUNT(calls); i++)
        calls[i] = post_start(&service, LONG_JOB, SCENE);
    size_t refused = 0;
    WAIT_UNTIL(has_ended(calls[refused = (refused + 1) % COUNT(calls)].id));
    struct answer answer = call_finish(calls[refused]);
    problem_of(answer, 503, "queue_full");
    assert_contains(answer.headers, "Retry-After: 1\r\n");
    ck_assert_int_eq(ask(&service, "/healthz", NULL).status, 200);

    for (size_t i = 0; i < COUNT(calls); i++)
        if (i != refused)
            call_abandon(calls[i]);
    WAIT_UNTIL(files_held(&service) == 0);
    picture_of(post(&service, "", SCENE));
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(ready_means_that_a_worker_is_warm) {
    struct service service = service_start(NULL);
    for (struct answer answer; (answer = ask(&service, "/readyz", NULL)).status != 200;)
        problem_of(answer, 503, "not_ready");
    assert_contains(text_of(service.log), " is ready on ");
    ck_assert_int_eq(ask(&service, "/readyz", WORDS("--head")).status, 200);
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(a_second_signal_answers_everyone_and_leaves_no_worker) {
    struct service service = service_start(NULL);
    pid_t worker = service_worker(&service, 0);
    struct call running = post_start(&service, LONG_JOB, SCENE);
    WAIT_UNTIL(is_rendering(worker));
    struct call waiting = post_start(&service, LONG_JOB, SCENE);
    WAIT_UNTIL(files_held(&service) == 2);
    catch_up(&service);
    kill(service.id, SIGTERM);
    service_line(&service, "stopping", 0);
    service_stop(&service, _i ? SIGINT : SIGTERM);
    problem_of(call_finish(running), 503, "not_ready");
    problem_of(call_finish(waiting), 503, "not_ready");
    ck_assert_int_eq(kill(worker, 0), -1);
}
END_TEST

START_TEST(a_busy_worker_dies_with_a_killed_front) {
    prctl(PR_SET_CHILD_SUBREAPER, 1); /* so that the orphan becomes this test's child */
    struct service service = service_start(NULL);
    pid_t worker = service_worker(&service, 0);
    struct call call = post_start(&service, LONG_JOB, SCENE);
    WAIT_UNTIL(is_rendering(worker));
    kill(service.id, SIGKILL);
    exit_status(service.id);
    ck_assert_int_eq(exit_status(worker), 128 + SIGKILL);
    ck_assert_int_ne(exit_status(call.id), 0);
}
END_TEST

START_TEST(a_service_that_cannot_start_says_why) {
    struct test_outcome outcome =
        TARN("serve", "--listen", "127.0.0.1:0", "--workers", "2", "--device", "200");
    ck_assert_int_eq(outcome.status, 3);
    assert_contains(outcome.err, "No worker can start. ");

    struct service service = service_start(NULL);
    outcome = TARN("serve", "--listen", service.url + strlen("http://"));
    ck_assert_int_eq(outcome.status, 3);
    assert_contains(outcome.err, "Address already in use");
    service_stop(&service, SIGTERM);
}
END_TEST

Suite *test_suite(void) {
    setenv("TARN_CACHE", "0", true); /* every request is to reach a worker */
    allow_long_jobs();
    Suite *suite = suite_create("pool");
    TCase *tests = tcase_create("pool");
    tcase_add_test(tests, bytes_depend_on_neither_workers_nor_history);
    tcase_add_test(tests, the_worker_used_last_is_used_next);
    tcase_add_test(tests, a_killed_worker_costs_only_its_own_request);
    tcase_add_test(tests, a_request_that_a_dead_worker_never_read_goes_to_the_next);
    tcase_add_test(tests, a_full_queue_refuses_and_recovers);
    tcase_add_test(tests, ready_means_that_a_worker_is_warm);
    tcase_add_loop_test(tests, a_second_signal_answers_everyone_and_leaves_no_worker, 0, 2);
    tcase_add_test(tests, a_busy_worker_dies_with_a_killed_front);
    tcase_add_test(tests, a_service_that_cannot_start_says_why);
    suite_add_tcase(suite, tests);
    return suite;
}
