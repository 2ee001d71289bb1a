#include "tests/server/connection.h"
#include "tests/server/workers.h"

enum {
    MEBIBYTE = 1 << 20
};

static const char chunked_head[] =
    "POST /v1/render HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n";

/* Returns how many copies went before the service closed the connection. */
static int send_copies(int connection, const char *text, int count) {
    ssize_t size = (ssize_t)strlen(text);
    int sent = 0;
    while (sent < count && send(connection, text, (size_t)size, MSG_NOSIGNAL) == size)
        sent++;
    return sent;
}

static const char *chunk_of(int size) {
    return FORMAT("%x\r\n%*s\r\n", size, size, "");
}

static long stored_bytes(const struct service *service) {
    const char *sizes = TEST_RUN("find", FORMAT("/proc/%d/fd", service->id), "-lname",
                                 "*tarn-upload*", "-exec", "stat", "-Lc%s", "{}", "+")
                            .out;
    return strtol(sizes, NULL, 10);
}

static const struct {
    const char *variable, *value, *header, *status;
} refusals[] = {
    {"TARN_TOKEN", "secret", "", " 401 "},
    {"TARN_TOKEN", "", "Origin: null\r\n", " 403 "},
    {"TARN_LIMIT", "body=1M", "", " 413 "},
    {"TARN_QUEUE", "0", "", " 503 "},
};

START_TEST(a_client_that_sends_before_it_reads_sees_the_refusal) {
    allow_long_jobs();
    setenv(refusals[_i].variable, refusals[_i].value, true);
    struct service service = service_start(NULL);
    pid_t worker = service_worker(&service, 0);
    bool fills_queue = strcmp(refusals[_i].variable, "TARN_QUEUE") == 0;
    struct call running = fills_queue ? post_start(&service, LONG_JOB, SCENE) : (struct call){0};
    WAIT_UNTIL(!fills_queue || is_rendering(worker));

    int connection = connect_and_say(
        &service,
        FORMAT("POST /v1/render HTTP/1.1\r\nHost: localhost\r\n%sContent-Length: %d\r\n\r\n",
               refusals[_i].header, 32 * MEBIBYTE));
    const char *part = FORMAT("%*s", MEBIBYTE, "");
    ck_assert_int_eq(send_copies(connection, part, 31), 31);
    ck_assert_int_eq(files_held(&service), fills_queue);
    ck_assert_int_eq(send_copies(connection, part, 1), 1);
    expect_status(connection, refusals[_i].status);
    if (fills_queue)
        call_abandon(running);
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(a_chunked_body_past_the_limit_is_freed_at_once) {
    struct service service = service_start(WORDS("--limit", "body=1M"));
    int connection = connect_and_say(&service, chunked_head);
    send_copies(connection, chunk_of(MEBIBYTE), 1);
    WAIT_UNTIL(stored_bytes(&service) >= MEBIBYTE);
    send_copies(connection, chunk_of(1), 1);
    WAIT_UNTIL(stored_bytes(&service) == 0);
    send_copies(connection, chunk_of(0), 1);
    expect_status(connection, " 413 ");
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(an_endless_body_is_not_read_for_ever) {
    struct service service = service_start(WORDS("--limit", "body=1M"));
    expect_status(connect_and_say(&service, head_of((size_t)258 * MEBIBYTE)), " 413 ");
    int connection = connect_and_say(&service, chunked_head);
    int sent = send_copies(connection, chunk_of(MEBIBYTE), 400);
    ck_assert(sent >= 256 && sent < 400);
    close(connection);
    service_stop(&service, SIGTERM);
}
END_TEST

START_TEST(a_body_that_would_not_fit_is_not_asked_for) {
    struct service service = service_start(WORDS("--limit", "body=4096G"));
    int other = connect_and_say(&service, chunked_head);
    send_copies(other, chunk_of(MEBIBYTE), 1);
    WAIT_UNTIL(stored_bytes(&service) >= MEBIBYTE);
    const char *head = "POST /v1/render HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n";
    expect_status(
        connect_and_say(&service, FORMAT("%sContent-Length: %lld\r\n\r\n", head, 4096LL << 30)),
        " 503 ");
    expect_status(connect_and_say(&service, FORMAT("%sContent-Length: %d\r\n\r\n", head, MEBIBYTE)),
                  " 100 ");
    close(other);
    service_stop(&service, SIGTERM);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("refusal");
    TCase *tests = tcase_create("refusal");
    tcase_add_loop_test(tests, a_client_that_sends_before_it_reads_sees_the_refusal, 0,
                        COUNT(refusals));
    tcase_add_test(tests, a_chunked_body_past_the_limit_is_freed_at_once);
    tcase_add_test(tests, an_endless_body_is_not_read_for_ever);
    tcase_add_test(tests, a_body_that_would_not_fit_is_not_asked_for);
    suite_add_tcase(suite, tests);
    return suite;
}
