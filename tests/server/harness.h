/* The real program as a user meets it: a service on a free loopback port, curl, and the CLI. */
#pragma once

#include "render/base/text.h"
#include "tests/support/suite.h"

#include <fcntl.h>
#include <jansson.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define SCENE "{\"tilemap\":{\"rows\":[\"..~~\",\".~~~\"]},\"output\":{\"frames\":4}}"
#define JSON_TYPE "Content-Type: application/json"
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define FORMAT(...) scope_format(test_scope(), __VA_ARGS__)
#define TARN(...) TEST_RUN(test_program(), __VA_ARGS__)

struct service {
    pid_t id;
    const char *log, *url;
};

struct call {
    pid_t id;
    const char *headers, *body;
};

struct answer {
    int status;
    const char *headers;
    struct bytes body;
};

static inline const char *text_of(const char *path) {
    return (const char *)test_read(path).data;
}

static inline const char *new_file(const char *name, const char *text) {
    return test_write_text(test_folder(), name, text);
}

static inline bool same_bytes(struct bytes a, struct bytes b) {
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

static inline bool is_png(struct bytes bytes) {
    return bytes.size > 20 && memcmp(bytes.data, "\x89PNG", 4) == 0 &&
           memcmp(bytes.data + bytes.size - 8, "IEND", 4) == 0;
}

static inline const char *const *joined(const char *const *first, const char *const *second) {
    struct names words = {0};
    for (; *first; first++)
        vector_push(test_scope(), &words, *first);
    for (; second && *second; second++)
        vector_push(test_scope(), &words, *second);
    vector_push(test_scope(), &words, NULL);
    return words.items;
}

/* What `tarn render` makes of `input`. `options` may be NULL. */
static inline struct bytes rendered(const char *input, const char *const *options) {
    struct test_outcome outcome =
        test_run(joined(WORDS(test_program(), "render", input, "-o", "-"), options));
    ck_assert_msg(outcome.status == 0, "%s", outcome.err);
    struct bytes bytes = {(const uint8_t *)outcome.out, outcome.out_size};
    ck_assert(is_png(bytes));
    return bytes;
}

static inline pid_t background(const char *const *words, const char *log) {
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, log, O_WRONLY | O_APPEND, 0);
    pid_t id = 0;
    ck_assert_int_eq(posix_spawnp(&id, words[0], &streams, NULL, (char *const *)words, environ), 0);
    posix_spawn_file_actions_destroy(&streams);
    return id;
}

static inline int exit_status(pid_t id) {
    int status = 0;
    ck_assert_int_eq(waitpid(id, &status, 0), id);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

/* Does not reap it. */
static inline bool has_ended(pid_t child) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid;
}

/* The line of the log that is number `index` among those that hold `part`, once there is one. */
static inline const char *service_line(const struct service *service, const char *part, int index) {
    for (double since = seconds_now();; test_keep_waiting(since, __FILE__, __LINE__, part)) {
        char *rest = (char *)text_of(service->log);
        int seen = 0;
        for (char *line; (line = strsep(&rest, "\n")) && rest;)
            if (strstr(line, part) && seen++ == index)
                return line;
        ck_assert_msg(!has_ended(service->id), "the service ended: %s", text_of(service->log));
    }
}

/* The process that was number `index` to become ready. */
static inline pid_t service_worker(const struct service *service, int index) {
    const char *line = service_line(service, " is ready on ", index);
    pid_t id = (pid_t)strtol(line + strlen("tarn: worker "), NULL, 10);
    ck_assert_int_gt(id, 1);
    return id;
}

/* Returns once it listens. It has one worker unless `options`, which may be NULL, say otherwise. */
static inline struct service service_start(const char *const *options) {
    struct service service = {.log = new_file("log", "")};
    setenv("TARN_WORKERS", "1", true);
    service.id = background(
        joined(WORDS(test_program(), "serve", "--listen", "127.0.0.1:0"), options), service.log);
    service.url = strstr(service_line(&service, "listening on http://127.0.0.1:", 0), "http://");
    return service;
}

static inline void service_stop(const struct service *service, int signal_number) {
    ck_assert_int_eq(kill(service->id, signal_number), 0);
    int status = exit_status(service->id);
    const char *log = text_of(service->log);
    ck_assert_msg(status == 0 && !strstr(log, "Sanitizer"), "status %d: %.3000s", status, log);
}

/* `options` are curl's, or NULL. */
static inline struct call call_start(const struct service *service, const char *path,
                                     const char *const *options) {
    struct call call = {.headers = new_file("headers", ""), .body = new_file("body", "")};
    call.id =
        background(joined(WORDS("curl", "-q", "-sg", "--noproxy", "*", "-H", "Expect:", "-D",
                                call.headers, "-o", call.body, FORMAT("%s%s", service->url, path)),
                          options),
                   "/dev/null");
    return call;
}

static inline struct answer call_finish(struct call call) {
    ck_assert_int_eq(exit_status(call.id), 0);
    const char *headers = text_of(call.headers);
    return (struct answer){(int)strtol(headers + strlen("HTTP/1.1 "), NULL, 10), headers,
                           test_read(call.body)};
}

static inline struct answer ask(const struct service *service, const char *path,
                                const char *const *options) {
    return call_finish(call_start(service, path, options));
}

static inline struct call post_start(const struct service *service, const char *query,
                                     const char *scene) {
    return call_start(service, FORMAT("/v1/render%s", query),
                      WORDS("-H", JSON_TYPE, "--data-binary", scene));
}

static inline struct answer post(const struct service *service, const char *query,
                                 const char *scene) {
    return call_finish(post_start(service, query, scene));
}

static inline struct bytes picture_of(struct answer answer) {
    ck_assert_msg(answer.status == 200, "%d: %.2000s", answer.status,
                  (const char *)answer.body.data);
    assert_contains(answer.headers, "Content-Type: image/png\r\n");
    ck_assert(is_png(answer.body));
    return answer.body;
}

static inline const char *string_in(const json_t *problem, const char *key) {
    return json_string_value(json_object_get(problem, key));
}

static inline void release_problem(void *problem) {
    json_decref(problem);
}

static inline json_t *problem_of(struct answer answer, int status, const char *code) {
    ck_assert_msg(answer.status == status, "%d: %.2000s", answer.status,
                  (const char *)answer.body.data);
    assert_contains(answer.headers, "Content-Type: application/problem+json\r\n");
    json_t *problem = json_loadb((const char *)answer.body.data, answer.body.size, 0, NULL);
    ck_assert_ptr_nonnull(problem);
    scope_defer(test_scope(), release_problem, problem);
    ck_assert_pstr_eq(string_in(problem, "code"), code);
    ck_assert_int_eq(json_integer_value(json_object_get(problem, "status")), status);
    ck_assert(string_in(problem, "title") && string_in(problem, "detail"));
    return problem;
}
