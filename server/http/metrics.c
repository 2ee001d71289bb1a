#include "server/http/metrics.h"

#include "render/base/log.h"
#include "render/base/text.h"
#include "server/version.h"

#include <string.h>

static const double bounds[] = {0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25,
                                0.5,   1,      2.5,   5,    10,    30,   60,  300};

struct tally {
    const char *route;
    unsigned status;
    long count;
};

struct histogram {
    const char *route;
    enum timed_stage stage;
    long at_most[COUNT(bounds)], count;
    double sum;
};

struct metrics {
    struct scope *scope;
    VECTOR(struct tally) tallies;
    VECTOR(struct histogram) histograms;
    long outcomes[CACHE_OUTCOMES];
};

struct metrics *metrics_create(struct scope *scope) {
    return scope_copy(scope, &(struct metrics){scope}, sizeof(struct metrics));
}

static struct tally *tally_of(struct metrics *metrics, const char *route, unsigned status) {
    vector_each (tally, &metrics->tallies)
        if (tally->status == status && strcmp(tally->route, route) == 0)
            return tally;
    vector_push(metrics->scope, &metrics->tallies, {route, status});
    return &metrics->tallies.items[metrics->tallies.count - 1];
}

static struct histogram *histogram_of(struct metrics *metrics, const char *route,
                                      enum timed_stage stage) {
    vector_each (histogram, &metrics->histograms)
        if (histogram->stage == stage && strcmp(histogram->route, route) == 0)
            return histogram;
    vector_push(metrics->scope, &metrics->histograms, {route, stage});
    return &metrics->histograms.items[metrics->histograms.count - 1];
}

static void observe(struct histogram *histogram, double seconds) {
    for (size_t i = 0; i < COUNT(bounds); i++)
        histogram->at_most[i] += seconds <= bounds[i];
    histogram->count++;
    histogram->sum += seconds;
}

void metrics_add(struct metrics *metrics, const struct record *record) {
    tally_of(metrics, record->route, record->status)->count++;
    for (enum timed_stage stage = 0; stage < TIMED_COUNT; stage++)
        if (record->seconds[stage] > 0)
            observe(histogram_of(metrics, record->route, stage), record->seconds[stage]);
    metrics->outcomes[record->cache]++;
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

static void write_histogram(struct text *text, const struct histogram *histogram) {
    const char *labels = scope_format(text->scope, "route=\"%s\",stage=\"%s\"", histogram->route,
                                      timed_stage_names[histogram->stage]);
    for (size_t i = 0; i < COUNT(bounds); i++)
        text_add(text, "tarn_stage_seconds_bucket{%s,le=\"%g\"} %ld\n", labels, bounds[i],
                 histogram->at_most[i]);
    text_add(text, "tarn_stage_seconds_bucket{%s,le=\"+Inf\"} %ld\n", labels, histogram->count);
    text_add(text, "tarn_stage_seconds_sum{%s} %.6f\n", labels, histogram->sum);
    text_add(text, "tarn_stage_seconds_count{%s} %ld\n", labels, histogram->count);
}

static void write_requests(struct text *text, const struct metrics *metrics) {
    declare(text, "requests_total", "counter", "Requests that have ended.");
    vector_each (tally, &metrics->tallies)
        text_add(text, "tarn_requests_total{route=\"%s\",status=\"%u\"} %ld\n", tally->route,
                 tally->status, tally->count);
    declare(text, "stage_seconds", "histogram", "How long requests spent in each stage.");
    vector_each (histogram, &metrics->histograms)
        write_histogram(text, histogram);
    write_single(text, "log_lines_lost_total", "counter",
                 "Lines left out of the log because its reader was behind.", log_lost_lines());
}

static void write_pool(struct text *text, const struct pool_counts *pool) {
    write_single(text, "queue_length", "gauge", "Requests that wait for a worker.", pool->queued);
    write_single(text, "workers_ready", "gauge", "Workers that can render, busy or not.",
                 pool->ready);
    write_single(text, "workers_busy", "gauge", "Workers that have a request.", pool->busy);
    write_counters(text, "worker_restarts_total", "Workers that were replaced.", "cause",
                   restart_cause_names, pool->restarts, RESTART_CAUSES);
    write_counters(text, "shader_cache_lookups_total", "Look-ups in the workers' shader caches.",
                   "outcome", (const char *[]){"hit", "miss"},
                   (long[]){pool->shaders.hits, pool->shaders.misses}, 2);
}

static void write_cache(struct text *text, const struct metrics *metrics, struct cache_use use) {
    write_counters(text, "result_cache_requests_total", "Requests, by their Tarn-Cache header.",
                   "outcome", cache_outcome_names + CACHE_HIT, metrics->outcomes + CACHE_HIT,
                   CACHE_OUTCOMES - CACHE_HIT);
    write_single(text, "result_cache_entries", "gauge", "Results that are kept.", (long)use.count);
    write_single(text, "result_cache_bytes", "gauge", "The memory that kept results take.",
                 (long)use.bytes);
}

const char *metrics_write(struct scope *scope, const struct backend *backend) {
    struct text text = {.scope = scope};
    struct pool_counts pool = pool_counts(backend->pool);
    declare(&text, "build_info", "gauge", "The version, as a label.");
    text_add(&text, "tarn_build_info{version=\"" VERSION "\"} 1\n");
    write_requests(&text, backend->metrics);
    write_pool(&text, &pool);
    write_cache(&text, backend->metrics, cache_use(backend->cache));
    return text_string(&text);
}
