#include "render/base/cgroup.h"
#include "tests/server/connection.h"
#include "tests/server/workers.h"

#include <math.h>
#include <sys/resource.h>
#include <sys/stat.h>

static const char *about(pid_t process, const char *name) {
    return TEST_RUN("sed", "s/[\\x00 \\t]\\+/ /g", FORMAT("/proc/%d/%s", process, name)).out;
}

static bool has_running_thread(pid_t process) {
    return *TEST_RUN("sh", "-c", FORMAT("grep -sL stopped /proc/%d/task/*/status", process)).out;
}

START_TEST(the_deadline_counts_the_queue_and_ends_the_worker) {
    struct service service = service_start(WORDS("--timeout", "1"));
    pid_t worker = service_worker(&service, 0);
    struct call running = post_start(&service, LONG_JOB, SCENE);
    struct call waiting = post_start(&service, LONG_JOB "&seed=2", SCENE);
    problem_of(call_finish(running), 504, "timeout");
    problem_of(call_finish(waiting), 504, "timeout");
    WAIT_UNTIL(kill(worker, 0) != 0);
    WAIT_UNTIL(ask(&service, "/readyz", NULL).status == 200);
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(a_stopped_worker_is_not_ready_and_is_replaced) {
    struct service service = service_start(NULL);
    pid_t worker = service_worker(&service, 0);
    kill(worker, SIGSTOP);
    WAIT_UNTIL(!has_running_thread(worker));
    ck_assert(ask(&service, "/readyz", NULL).status == 503 ||
              strstr(text_of(service.log), "is replaced"));
    picture_of(post(&service, "", SCENE));
    service_line(&service, FORMAT("worker %d is replaced (stuck)", worker), 0);
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(a_shared_render_lasts_until_its_last_client_leaves) {
    struct service service = service_start(NULL);
    pid_t worker = service_worker(&service, 0);
    struct call first = post_start(&service, LONG_JOB, SCENE);
    WAIT_UNTIL(is_rendering(worker));
    struct call second = post_start(&service, LONG_JOB, SCENE);
    WAIT_UNTIL(files_held(&service) == 2);
    catch_up(&service);
    call_abandon(first);
    WAIT_UNTIL(files_held(&service) == 1);
    ck_assert(is_rendering(worker) && !has_ended(second.id));
    call_abandon(second);
    service_line(&service, "is replaced (cancelled)", 0);
    picture_of(post(&service, "", SCENE));
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(a_queued_body_outlives_the_client_that_sent_it) {
    struct service service = service_start(NULL);
    pid_t worker = service_worker(&service, 0);
    struct call ahead = post_start(&service, LONG_JOB, SCENE);
    WAIT_UNTIL(is_rendering(worker));
    const char *request = FORMAT("%s%s", head_of(strlen(SCENE)), SCENE);
    int first = connect_and_say(&service, request);
    catch_up(&service);
    int second = connect_and_say(&service, request);
    catch_up(&service);
    close(first);
    service_line(&service, "/v1/render", 0);
    kill(worker, SIGKILL);
    expect_status(second, " 200 ");
    problem_of(call_finish(ahead), 500, "worker_died");
    service_stop(&service, SIGTERM);
}
END_TEST

/* The spare knows the first kind by its size, and the second only by the time that it takes. */
static const char *const huge_jobs[] = {LONG_JOB, "?water.busy_loop=true&output.frames=3600"};

START_TEST(a_small_request_passes_huge_ones) {
    struct service service = service_start(NULL);
    pid_t worker = service_worker(&service, 0);
    struct call first = post_start(&service, LONG_JOB, SCENE);
    WAIT_UNTIL(is_rendering(worker));
    struct call second = post_start(&service, FORMAT("%s&seed=2", huge_jobs[_i]), SCENE);
    WAIT_UNTIL(files_held(&service) == 2);
    catch_up(&service);
    picture_of(post(&service, "", SCENE));
    ck_assert(!has_ended(first.id) && !has_ended(second.id));
    ck_assert_int_eq(strstr(text_of(service.log), "(displaced)") != NULL, _i);
    call_abandon(first);
    call_abandon(second);
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(a_full_queue_refuses_before_the_body) {
    struct service service = service_start(WORDS("--queue", "0"));
    pid_t worker = service_worker(&service, 0);
    struct call running = post_start(&service, LONG_JOB, SCENE);
    WAIT_UNTIL(is_rendering(worker));
    expect_status(connect_and_say(&service,
                                  "POST /v1/render HTTP/1.1\r\nHost: localhost\r\nExpect: "
                                  "100-continue\r\nContent-Length: 9\r\n\r\n"),
                  " 503 ");
    call_abandon(running);
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(stalled_connections_shut_nobody_out) {
    ck_assert_int_eq(setrlimit(RLIMIT_NOFILE, &(struct rlimit){256, 256}), 0);
    struct service service = service_start(NULL);
    service_worker(&service, 0);
    const char *openings[] = {"", "GET /heal", head_of(1000)};
    int connections[200];
    for (size_t i = 0; i < COUNT(connections); i++)
        connections[i] = connect_and_say(&service, openings[i % COUNT(openings)]);
    ck_assert_int_eq(ask(&service, "/readyz", NULL).status, 200);
    picture_of(post(&service, "", SCENE));
    for (size_t i = 0; i < COUNT(connections); i++)
        close(connections[i]);
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(an_upload_that_was_cut_is_not_waited_for) {
    struct service service = service_start(NULL);
    int idle = connect_and_say(&service, "");
    catch_up(&service);
    kill(service.id, SIGSTOP); /* so that it finds the bytes and their end together */
    ck_assert_int_eq(waitpid(service.id, NULL, WUNTRACED), service.id);
    close(connect_and_say(&service, head_of(1000)));
    kill(service.id, SIGCONT);
    service_line(&service, "/v1/render", 0);
    /* Had the service only run out of patience, it would have closed the older one by now. */
    ck_assert_int_eq(recv(idle, &(char){0}, 1, MSG_DONTWAIT), -1);
    close(idle);
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(stopping_finishes_what_was_accepted) {
    struct service service = service_start(NULL);
    pid_t worker = service_worker(&service, 0);
    int uploading = connect_and_say(&service, head_of(strlen(SCENE)));
    WAIT_UNTIL(files_held(&service) == 1);
    kill(worker, SIGTERM); /* as systemd does */
    kill(service.id, SIGTERM);
    service_line(&service, "stopping", 0);
    problem_of(ask(&service, "/readyz", NULL), 503, "not_ready");
    problem_of(post(&service, "", SCENE), 503, "not_ready");
    ck_assert_int_eq(write(uploading, SCENE, strlen(SCENE)), strlen(SCENE));
    expect_status(uploading, " 200 ");
    ck_assert_int_eq(exit_status(service.id), 0);
    ck_assert_ptr_null(strstr(text_of(service.log), "died"));
}
END_TEST

START_TEST(a_worker_is_confined_and_has_no_token) {
    setenv("TARN_TOKEN", "a-secret-of-the-front-alone", true);
    struct service service = service_start(NULL);
    pid_t worker = service_worker(&service, 0);
    assert_contains(about(worker, "status"), "NoNewPrivs: 1");
    ck_assert_ptr_null(strstr(about(worker, "limits"), "data size unlimited"));
    ck_assert_ptr_null(strstr(about(worker, "limits"), "core file size 0 unlimited"));
    assert_contains(about(worker, "environ"), "TARN_WORKERS=");
    ck_assert_ptr_null(strstr(about(worker, "environ"), "a-secret"));
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(a_disk_cache_that_cannot_be_written_changes_nothing) {
    struct bytes expected = rendered(new_file("scene.json", SCENE), NULL);
    setenv("MESA_SHADER_CACHE_DIR", FORMAT("%s/below", new_file("file", "")), true);
    struct service service = service_start(NULL);
    ck_assert(same_bytes(picture_of(post(&service, "", SCENE)), expected));
    service_stop(&service, SIGTERM);
}
END_TEST

#ifndef __SANITIZE_ADDRESS__ /* which reports a failed allocation as a fault */
START_TEST(running_out_of_memory_costs_one_request) {
    struct service service = service_start(WORDS("--worker-memory", "64"));
    const char *row = FORMAT("\"%0400d\"", 0);
    memset((char *)row + 1, '~', 400);
    struct text rows = {.scope = test_scope()};
    for (int i = 0; i < 200; i++)
        text_add(&rows, "%s%s", i ? "," : "", row);
    const char *scene = FORMAT("{\"tilemap\":{\"rows\":[%s]}}", text_string(&rows));
    json_t *problem =
        problem_of(post(&service, "", FORMAT("@%s", new_file("scene", scene))), 413, "too_large");
    assert_contains(string_in(problem, "detail"), "--worker-memory");
    service_line(&service, "died (out of memory)", 0);
    picture_of(post(&service, "", SCENE));
    service_stop(&service, SIGTERM);
}
END_TEST
#endif

START_TEST(a_client_that_leaves_a_render_counts_as_499) {
    struct service service = service_start(NULL);
    pid_t worker = service_worker(&service, 0);
    struct call call = post_start(&service, LONG_JOB, SCENE);
    WAIT_UNTIL(is_rendering(worker));
    call_abandon(call);
    const char *line = service_line(&service, "/v1/render", 0);
    assert_contains(line, "\"status\":499");
    ck_assert_ptr_null(strstr(line, "bad_request"));
    assert_contains((const char *)ask(&service, "/metrics", NULL).body.data, "status=\"499\"} 1\n");
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(a_full_log_stalls_nothing) {
    const char *pipe = FORMAT("%s/pipe", test_folder());
    ck_assert_int_eq(mkfifo(pipe, 0600), 0);
    FILE *log = fopen(pipe, "r+e");
    struct service service = {background(
        WORDS(test_program(), "serve", "--listen", "127.0.0.1:0", "--workers", "1"), pipe)};
    char line[256];
    while (fgets(line, sizeof line, log) && !strstr(line, " is ready on "))
        if (strstr(line, "listening on "))
            service.url = FORMAT("%s", strtok(strstr(line, "http://"), "\n"));
    int filler = open(pipe, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
    while (write(filler, "\n", 1) == 1)
        continue;
    ck_assert_int_eq(kill((pid_t)strtol(line + strlen("tarn: worker "), NULL, 10), SIGKILL), 0);
    picture_of(post(&service, "", SCENE));
    const char *metrics = (const char *)ask(&service, "/metrics", NULL).body.data;
    ck_assert_ptr_null(strstr(metrics, "\ntarn_log_lines_lost_total 0\n"));
    kill(service.id, SIGTERM);
    ck_assert_int_eq(exit_status(service.id), 0);
    fclose(log);
}
END_TEST

START_TEST(a_workers_memory_leaves_room_for_the_front) {
    struct service service = service_start(WORDS("--cache", "300"));
    /* The limit on a file's size is that on memory, without the warm size on top. */
    const char *limit = strstr(about(service_worker(&service, 0), "limits"), "file size ");
    double bytes = strtod(limit + strlen("file size "), NULL), quarter = memory_size() / 4;
    ck_assert(bytes >= floor(quarter) && bytes <= fmax(3 * quarter - (300 << 20), quarter));
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(a_hangup_drains_unless_it_is_ignored) {
    signal(SIGHUP, SIG_IGN);
    struct service service = service_start(NULL);
    kill(service.id, SIGHUP);
    picture_of(post(&service, "", SCENE));
    service_stop(&service, SIGTERM);

    signal(SIGHUP, SIG_DFL);
    service = service_start(NULL);
    int uploading = connect_and_say(&service, head_of(strlen(SCENE)));
    WAIT_UNTIL(files_held(&service) == 1);
    kill(service_worker(&service, 0), SIGHUP);
    kill(service.id, SIGHUP);
    service_line(&service, "stopping", 0);
    kill(service.id, SIGHUP);
    ck_assert_int_eq(write(uploading, SCENE, strlen(SCENE)), strlen(SCENE));
    expect_status(uploading, " 200 ");
    ck_assert_int_eq(exit_status(service.id), 0);
    ck_assert_ptr_null(strstr(text_of(service.log), "died"));
}
END_TEST

START_TEST(what_the_spare_hands_back_is_rendered_in_its_turn) {
    struct service service = service_start(NULL);
    pid_t worker = service_worker(&service, 0);
    struct call ahead = post_start(&service, LONG_JOB, SCENE);
    WAIT_UNTIL(is_rendering(worker));
    struct call large = post_start(&service, "?output.scale=16&output.frames=80", SCENE);
    WAIT_UNTIL(files_held(&service) == 2);
    catch_up(&service);
    picture_of(post(&service, "", SCENE));
    ck_assert(!has_ended(large.id));
    call_abandon(ahead);
    picture_of(call_finish(large));
    service_stop(&service, SIGTERM);
}
END_TEST

Suite *test_suite(void) {
    allow_long_jobs();
    Suite *suite = suite_create("faults");
    TCase *tests = tcase_create("faults");
    tcase_add_test(tests, the_deadline_counts_the_queue_and_ends_the_worker);
    tcase_add_test(tests, a_stopped_worker_is_not_ready_and_is_replaced);
    tcase_add_test(tests, a_shared_render_lasts_until_its_last_client_leaves);
    tcase_add_test(tests, a_queued_body_outlives_the_client_that_sent_it);
    tcase_add_loop_test(tests, a_small_request_passes_huge_ones, 0, COUNT(huge_jobs));
    tcase_add_test(tests, a_full_queue_refuses_before_the_body);
    tcase_add_test(tests, stalled_connections_shut_nobody_out);
    tcase_add_test(tests, an_upload_that_was_cut_is_not_waited_for);
    tcase_add_test(tests, stopping_finishes_what_was_accepted);
    tcase_add_test(tests, a_worker_is_confined_and_has_no_token);
    tcase_add_test(tests, a_disk_cache_that_cannot_be_written_changes_nothing);
#ifndef __SANITIZE_ADDRESS__
    tcase_add_test(tests, running_out_of_memory_costs_one_request);
#endif
    tcase_add_test(tests, a_client_that_leaves_a_render_counts_as_499);
    tcase_add_test(tests, a_full_log_stalls_nothing);
    tcase_add_test(tests, a_workers_memory_leaves_room_for_the_front);
    tcase_add_test(tests, a_hangup_drains_unless_it_is_ignored);
    tcase_add_test(tests, what_the_spare_hands_back_is_rendered_in_its_turn);
    suite_add_tcase(suite, tests);
    return suite;
}
