#include "server/http/metrics.h"

#include "render/base/log.h"
#include "server/version.h"

#include <string.h>

static const double bounds[] = {0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25,
                                0.5,   1,      2.5,   5,    10,    30,   60,  300};

/* The observations that have one set of labels. */
struct series {
    const char *labels;
    long at_most[COUNT(bounds)], count;
    double sum;
};

VECTOR_TYPE(family, struct series);

struct metrics {
    struct scope *scope;
    struct family requests, stages;
    long outcomes[CACHE_OUTCOMES];
};

struct metrics *metrics_create(struct scope *scope) {
    return scope_copy(scope, &(struct metrics){scope}, sizeof(struct metrics));
}

static void observe(struct scope *scope, struct family *family, const char *labels, double value) {
    size_t at = 0;
    while (at < family->count && strcmp(family->items[at].labels, labels) != 0)
        at++;
    if (at == family->count)
        vector_push(scope, family, {scope_format(scope, "%s", labels)});
    struct series *series = &family->items[at];
    for (size_t i = 0; i < COUNT(bounds); i++)
        series->at_most[i] += value <= bounds[i];
    series->count++;
    series->sum += value;
}

void metrics_add(struct metrics *metrics, const struct exchange *exchange) {
    struct scope *scope = exchange->scope;
    const char *route = exchange->route ? exchange->route->operation.path : "other";
    observe(metrics->scope, &metrics->requests,
            scope_format(scope, "route=\"%s\",status=\"%u\"", route, exchange->status), 0);
    for (enum timing stage = 0; stage < TIMINGS; stage++)
        if (exchange_seconds(exchange, stage) > 0)
            observe(metrics->scope, &metrics->stages,
                    scope_format(scope, "route=\"%s\",stage=\"%s\"", route, timing_names[stage]),
                    exchange_seconds(exchange, stage));
    metrics->outcomes[exchange->work.outcome]++;
}

static void declare(struct text *text, const char *name, const char *type, const char *help) {
    text_add(text, "# HELP tarn_%s %s\n# TYPE tarn_%s %s\n", name, help, name, type);
}

static void write_single(struct text *text, const char *name, const char *type, const char *help,
                         long value) {
    declare(text, name, type, help);
    text_add(text, "tarn_%s %ld\n", name, value);
}

/* A counter for each value of one label. */
static void write_counters(struct text *text, const char *name, const char *help, const char *label,
                           const char *const *values, const long *counts, size_t count) {
    declare(text, name, "counter", help);
    for (size_t i = 0; i < count; i++)
        text_add(text, "tarn_%s{%s=\"%s\"} %ld\n", name, label, values[i], counts[i]);
}

static void write_requests(struct text *text, const struct metrics *metrics) {
    declare(text, "requests_total", "counter", "Requests that have ended.");
    vector_each (series, &metrics->requests)
        text_add(text, "tarn_requests_total{%s} %ld\n", series->labels, series->count);
    declare(text, "stage_seconds", "histogram", "How long requests spent in each stage.");
    vector_each (series, &metrics->stages) {
        const char *labels = series->labels;
        for (size_t i = 0; i < COUNT(bounds); i++)
            text_add(text, "tarn_stage_seconds_bucket{%s,le=\"%g\"} %ld\n", labels, bounds[i],
                     series->at_most[i]);
        text_add(text, "tarn_stage_seconds_bucket{%s,le=\"+Inf\"} %ld\n", labels, series->count);
        text_add(text, "tarn_stage_seconds_sum{%s} %.6f\n", labels, series->sum);
        text_add(text, "tarn_stage_seconds_count{%s} %ld\n", labels, series->count);
    }
    write_single(text, "log_lines_lost_total", "counter",
                 "Lines left out of the log because its reader was behind.", log_lost_lines());
}

static void write_pool(struct text *text, const struct pool *pool) {
    int busy = 0;
    pool_each (worker, pool)
        busy += worker->state == WORKER_BUSY;
    write_single(text, "queue_length", "gauge", "Requests that wait for a worker.", pool->queued);
    write_single(text, "workers_ready", "gauge", "Workers that can render, busy or not.",
                 pool_count_ready(pool));
    write_single(text, "workers_busy", "gauge", "Workers that have a request.", busy);
    write_counters(text, "worker_restarts_total", "Workers that were replaced.", "cause",
                   restart_cause_names, pool->supervisor.restarts, RESTART_CAUSES);
    write_counters(text, "shader_cache_lookups_total", "Look-ups in the workers' shader caches.",
                   "outcome", (const char *[]){"hit", "miss"},
                   (long[]){pool->supervisor.shaders.hits, pool->supervisor.shaders.misses}, 2);
}

const char *metrics_write(struct scope *scope, const struct backend *backend) {
    struct text text = {.scope = scope};
    declare(&text, "build_info", "gauge", "The version, as a label.");
    text_add(&text, "tarn_build_info{version=\"" VERSION "\"} 1\n");
    write_requests(&text, backend->metrics);
    write_pool(&text, backend->pool);
    write_counters(&text, "result_cache_requests_total", "Requests, by their Tarn-Cache header.",
                   "outcome", cache_outcome_names + CACHE_HIT,
                   backend->metrics->outcomes + CACHE_HIT, CACHE_OUTCOMES - CACHE_HIT);
    write_single(&text, "result_cache_entries", "gauge", "Results that are kept.",
                 (long)backend->cache->count);
    write_single(&text, "result_cache_bytes", "gauge", "The memory that kept results take.",
                 (long)backend->cache->bytes);
    return text_string(&text);
}
