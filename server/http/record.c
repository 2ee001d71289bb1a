#include "server/http/record.h"

#include "render/base/log.h"
#include "render/base/text.h"
#include "server/http/metrics.h"
#include "server/token.h"

#include <jansson.h>
#include <math.h>
#include <string.h>
#include <time.h>

enum {
    ID_BYTES = 8,
    LONGEST_ID = 64,
    LONGEST_TEXT = 200,
    CLIENT_LEFT = 499, /* as nginx and others log it */
    LINE_FORMAT = JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(10)
};

const char *const timed_stage_names[TIMED_COUNT] = {"queue", "read", "prepare", "render", "total"};

const char *record_id(struct exchange *exchange) {
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.:";
    const char *id = exchange_header(exchange, REQUEST_ID_HEADER);
    if (id && *id && strlen(id) <= LONGEST_ID && !id[strspn(id, letters)])
        return scope_format(exchange->scope, "%s", id);
    return token_random(exchange->scope, ID_BYTES);
}

struct record record_so_far(const struct exchange *exchange) {
    const struct ticket *ticket = &exchange->ticket;
    struct record record = {exchange->route ? exchange->route->operation.path : "other",
                            exchange->status, ticket->outcome};
    record.seconds[TIMED_TOTAL] = seconds_now() - exchange->began_at;
    if (ticket_has_own_worker(ticket)) {
        const struct reply *reply = &ticket->job.reply;
        record.seconds[TIMED_QUEUE] = ticket->job.waited;
        record.seconds[TIMED_READ] = reply->times.read;
        record.seconds[TIMED_PREPARE] = reply->times.prepare;
        record.seconds[TIMED_RENDER] = reply->times.render;
    }
    return record;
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

static json_t *describe(const struct exchange *exchange, const struct record *record) {
    struct scope *scope = exchange->scope;
    json_t *stages = json_object();
    for (int stage = 0; stage < TIMED_COUNT; stage++)
        if (record->seconds[stage] > 0)
            json_object_set_new(stages, timed_stage_names[stage],
                                json_real(round(record->seconds[stage] * 1e5) / 100));
    bool failed = exchange->failed && !exchange->ticket.is_cancelled;
    /* The words of a client's mistake quote its files, which are not the operator's to read. */
    bool is_ours = failed && error_blame(exchange->error.code) == BLAME_TARN;
    return json_pack(
        "{s:s, s:s*, s:s, s:s, s:i, s:s*, s:s*, s:s*, s:I, s:o}", "time", time_of_day(scope),
        "request_id", exchange->id, "method", escaped(scope, exchange->method), "path",
        escaped(scope, exchange->path), "status", (int)record->status, "code",
        failed ? error_name(exchange->error.code) : NULL, "detail",
        is_ours ? exchange->error.detail : NULL, "cache", cache_outcome_names[record->cache],
        "body_bytes", (json_int_t)exchange->body_size, "ms", stages);
}

static void write_line(const struct exchange *exchange, const struct record *record) {
    json_t *json = describe(exchange, record);
    size_t size = json_dumpb(json, NULL, 0, LINE_FORMAT);
    char *line = NEW(exchange->scope, char, size + 1);
    json_dumpb(json, line, size, LINE_FORMAT);
    json_decref(json);
    line[size] = '\n';
    log_write(line, size + 1);
}

void record_exchange(struct exchange *exchange, bool delivered) {
    struct record record = record_so_far(exchange);
    if (!delivered || exchange->ticket.is_cancelled)
        record.status = CLIENT_LEFT;
    metrics_add(exchange->backend.metrics, &record);
    bool is_routine = exchange->route && exchange->route->is_polled && !exchange->failed;
    if (!is_routine)
        write_line(exchange, &record);
}
