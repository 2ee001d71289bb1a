#include "server/http/exchange.h"

#include "api/files/json.h"
#include "render/base/log.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *const timing_names[TIMINGS] = {"queue", "read", "prepare", "render", "total"};

void exchange_add_header(struct exchange *exchange, const char *name, const char *value) {
    vector_push(exchange->scope, &exchange->headers, {name, value});
}

const char *exchange_header(const struct exchange *exchange, const char *name) {
    return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

bool exchange_expects_continue(const struct exchange *exchange) {
    const char *expected = exchange_header(exchange, MHD_HTTP_HEADER_EXPECT);
    return expected && strcasecmp(expected, "100-continue") == 0;
}

double exchange_declared_size(const struct exchange *exchange) {
    const char *length = exchange_header(exchange, MHD_HTTP_HEADER_CONTENT_LENGTH);
    return length ? (double)strtoull(length, NULL, 10) : -1;
}

bool exchange_had_worker(const struct exchange *exchange) {
    return exchange->work.outcome == CACHE_MISS || exchange->work.outcome == CACHE_BYPASS;
}

double exchange_seconds(const struct exchange *exchange, enum timing stage) {
    const struct stage_times *times = &exchange->work.job.reply.times;
    double seconds[TIMINGS] = {exchange->work.job.waited, times->read, times->prepare,
                               times->render, seconds_now() - exchange->began_at};
    return stage == TIMING_TOTAL || exchange_had_worker(exchange) ? seconds[stage] : 0;
}

void exchange_answer_text(struct exchange *exchange, const char *media_type, const char *text) {
    exchange_add_header(exchange, MHD_HTTP_HEADER_CONTENT_TYPE, media_type);
    exchange->response =
        MHD_create_response_from_buffer(strlen(text), (void *)text, MHD_RESPMEM_MUST_COPY);
}

unsigned problem_status(enum error_code code) {
    static const unsigned by_code[ERROR_INTERNAL + 1] = {
        [ERROR_UNAUTHORIZED] = 401, [ERROR_FORBIDDEN] = 403,    [ERROR_NO_ROUTE] = 404,
        [ERROR_WRONG_METHOD] = 405, [ERROR_BAD_ENCODING] = 415, [ERROR_QUEUE_FULL] = 503,
        [ERROR_NOT_READY] = 503,    [ERROR_TIMEOUT] = 504};
    static const unsigned by_blame[] = {
        [BLAME_SYNTAX] = 400, [BLAME_INPUT] = 422, [BLAME_SIZE] = 413, [BLAME_TARN] = 500};
    return code < COUNT(by_code) && by_code[code] ? by_code[code] : by_blame[error_blame(code)];
}

void exchange_fail(struct exchange *exchange, const struct error *error) {
    exchange->failed = true;
    exchange->error = *error;
    /* Once it is submitted, a worker or an identical request may still be reading the body. */
    if (exchange->body_hash && !exchange->submitted)
        (void)!ftruncate(exchange->work.job.task.file, 0);
}

static const char *unless_empty(const char *text) {
    return *text ? text : NULL;
}

static void answer_problem(struct exchange *exchange, const struct error *error) {
    exchange->status = problem_status(error->code);
    if (exchange->status == MHD_HTTP_SERVICE_UNAVAILABLE)
        exchange_add_header(exchange, MHD_HTTP_HEADER_RETRY_AFTER, "1");
    json_t *problem =
        json_pack("{s:s+, s:s, s:i, s:s, s:s, s:s*, s:s*, s:o*, s:s*, s:s*}", "type",
                  "urn:tarn:problem:", error_name(error->code), "title", error_title(error->code),
                  "status", (int)exchange->status, "code", error_name(error->code), "detail",
                  error->detail, "pointer", unless_empty(error->pointer), "file",
                  unless_empty(error->file), "line", error->line ? json_integer(error->line) : NULL,
                  "missing", unless_empty(error->missing), "request_id", exchange->id);
    const char *text = json_text(exchange->scope, problem, JSON_INDENT(2));
    json_decref(problem);
    exchange_answer_text(exchange, "application/problem+json",
                         scope_format(exchange->scope, "%s\n", text));
}

enum MHD_Result exchange_respond(struct exchange *exchange) {
    if (exchange->failed)
        answer_problem(exchange, &exchange->error);
    if (!exchange->response)
        return MHD_NO;
    exchange_add_header(exchange, "X-Content-Type-Options", "nosniff");
    vector_each (header, &exchange->headers)
        MHD_add_response_header(exchange->response, header->name, header->value);
    enum MHD_Result queued =
        MHD_queue_response(exchange->connection, exchange->status, exchange->response);
    MHD_destroy_response(exchange->response);
    return queued;
}
