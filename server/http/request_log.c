#include "server/http/request_log.h"

#include "api/files/json.h"
#include "render/base/log.h"
#include "server/token.h"

#include <math.h>
#include <string.h>
#include <time.h>

enum {
    ID_BYTES = 8,
    LONGEST_ID = 64,
    LONGEST_TEXT = 200
};

void request_assign_id(struct exchange *exchange) {
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.:";
    const char *id = exchange_header(exchange, "X-Request-Id");
    exchange->id = id && *id && strlen(id) <= LONGEST_ID && !id[strspn(id, letters)]
                       ? scope_format(exchange->scope, "%s", id)
                       : token_random(exchange->scope, ID_BYTES);
    exchange_add_header(exchange, "X-Request-Id", exchange->id);
}

/* The start of a client's text, which may be any bytes, escaped as in a URL. */
static const char *escaped(struct scope *scope, const char *raw) {
    struct text text = {.scope = scope};
    for (size_t i = 0; raw[i] && i < LONGEST_TEXT; i++) {
        uint8_t byte = (uint8_t)raw[i];
        text_add(&text, byte <= ' ' || byte > '~' || byte == '%' ? "%%%02X" : "%c", byte);
    }
    return text_string(&text);
}

static const char *time_of_day(struct scope *scope) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    char seconds[32];
    strftime(seconds, sizeof seconds, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &(struct tm){0}));
    return scope_format(scope, "%s.%03ldZ", seconds, now.tv_nsec / 1000000);
}

void request_log(const struct exchange *exchange) {
    struct scope *scope = exchange->scope;
    json_t *stages = json_object();
    for (enum timing stage = 0; stage < TIMINGS; stage++)
        if (exchange_seconds(exchange, stage) > 0)
            json_object_set_new(stages, timing_names[stage],
                                json_real(round(exchange_seconds(exchange, stage) * 1e5) / 100));
    bool failed = exchange->failed && !exchange->work.is_cancelled;
    /* The detail of a client's error quotes its files, which the operator should not see. */
    bool is_ours = failed && error_blame(exchange->error.code) == BLAME_TARN;
    json_t *json = json_pack("{s:s, s:s*, s:s, s:s, s:i, s:s*, s:s*, s:s*, s:I, s:o}", "time",
                             time_of_day(scope), "request_id", exchange->id, "method",
                             escaped(scope, exchange->method), "path",
                             escaped(scope, exchange->path), "status", (int)exchange->status,
                             "code", failed ? error_name(exchange->error.code) : NULL, "detail",
                             is_ours ? exchange->error.detail : NULL, "cache",
                             cache_outcome_names[exchange->work.outcome], "body_bytes",
                             (json_int_t)exchange->body_size, "ms", stages);
    size_t format = JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(10);
    const char *line =
        scope_format(scope, "%s\n", json_text(scope, json_owned(scope, json), format));
    log_write(line, strlen(line));
}
