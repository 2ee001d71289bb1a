#include "server/pool/pool.h"

#include "render/base/log.h"
#include "server/pool/process.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

enum {
    MOST_FAILED_STARTS = 3, /* in a row, before a worker counts as unable to start */
    RETRY_SECONDS = 5,
    EXIT_MILLISECONDS = 1000
};

enum worker_state {
    WORKER_ABSENT,
    WORKER_STARTING,
    WORKER_IDLE,
    WORKER_BUSY
};

struct worker {
    enum worker_state state;
    struct process process;
    struct job *job;
    double last_used; /* 0 until it has rendered */
    double start_at;
    int failed_starts;
};

struct pool {
    struct pool_options options;
    struct worker *workers, *workers_end;
    TAILQ_HEAD(, job) queue;
    int waiting;
    bool stopped;
    struct pool_counts totals;
    struct error start_error; /* the latest */
    struct reply greeting;    /* likewise */
};

const char *const restart_cause_names[] = {"died", "deadline", "cancelled", "stuck", "spent"};

static const char stopping[] = "The service is stopping. Send the request again later.";

static void finish(struct job *job, const struct reply *reply, int result) {
    job->reply = *reply;
    job->result = result;
    job->finished(job->context);
}

static void abandon(struct job *job, enum error_code code, const char *detail) {
    struct reply reply = {.failed = true};
    error_set(&reply.error, code, (struct place){0}, detail);
    finish(job, &reply, -1);
}

static struct job *dequeue(struct pool *pool) {
    struct job *job = TAILQ_FIRST(&pool->queue);
    TAILQ_REMOVE(&pool->queue, job, link);
    pool->waiting--;
    return job;
}

/* The idle worker that rendered last has the warmest caches. NULL if none is idle. */
static struct worker *best_idle_worker(const struct pool *pool) {
    struct worker *best = NULL;
    for (struct worker *worker = pool->workers; worker < pool->workers_end; worker++)
        if (worker->state == WORKER_IDLE && (!best || worker->last_used > best->last_used))
            best = worker;
    return best;
}

/* Empties the worker's place. Returns the wait status of its process. */
static int retire(struct worker *worker, int patience) {
    int status = process_end(&worker->process, patience);
    *worker = (struct worker){.failed_starts = worker->failed_starts};
    return status;
}

static void dispatch(struct pool *pool) {
    for (struct worker *worker; pool->waiting && (worker = best_idle_worker(pool));) {
        const struct order *order = &TAILQ_FIRST(&pool->queue)->order;
        if (channel_send(worker->process.channel, order, sizeof *order, order->file)) {
            worker->job = dequeue(pool);
            worker->job->waited = seconds_now() - worker->job->submitted_at;
            worker->state = WORKER_BUSY;
        } else {
            log_line("worker %d cannot be reached: %s", worker->process.id, strerror(errno));
            retire(worker, 0);
        }
    }
}

/* `weight` is how many failed starts this one counts as. */
static void note_failed_start(struct pool *pool, struct worker *worker, int weight,
                              const char *detail) {
    error_set(&pool->start_error, ERROR_NO_DEVICE, (struct place){0}, detail);
    worker->failed_starts += weight;
    if (worker->failed_starts >= MOST_FAILED_STARTS)
        worker->start_at = seconds_now() + RETRY_SECONDS;
}

static void start(struct pool *pool, struct worker *worker) {
    if (process_start(&worker->process, &pool->options.setup)) {
        worker->state = WORKER_STARTING;
        return;
    }
    char detail[256];
    snprintf(detail, sizeof detail, "Cannot create a process: %s.", strerror(errno));
    log_line("%s", detail);
    note_failed_start(pool, worker, 1, detail);
}

static void on_greeting(struct pool *pool, struct worker *worker, const struct reply *greeting) {
    if (greeting->failed) {
        log_line("worker %d cannot start: %s", worker->process.id, greeting->error.detail);
        retire(worker, 0);
        note_failed_start(pool, worker, MOST_FAILED_STARTS, greeting->error.detail);
        pool->start_error = greeting->error;
        return;
    }
    log_line("worker %d is ready on %s", worker->process.id, greeting->renderer);
    pool->greeting = *greeting;
    worker->state = WORKER_IDLE;
    worker->failed_starts = 0;
}

static void on_death(struct pool *pool, struct worker *worker, enum channel_event event) {
    struct worker dead = *worker;
    int status = retire(worker, 0);
    char cause[64], detail[256];
    if (WIFSIGNALED(status))
        snprintf(cause, sizeof cause, "%s", strsignal(WTERMSIG(status)));
    else
        snprintf(cause, sizeof cause, "exit status %d", WEXITSTATUS(status));
    pool->totals.restarts[RESTART_DIED]++;
    log_line("worker %d died (%s)", dead.process.id, cause);

    if (dead.state == WORKER_STARTING) {
        snprintf(detail, sizeof detail, "The last one died (%s).", cause);
        note_failed_start(pool, worker, 1, detail);
    } else if (dead.job && event == CHANNEL_CLOSED_UNREAD) { /* the job cannot be to blame */
        TAILQ_INSERT_HEAD(&pool->queue, dead.job, link);
        pool->waiting++;
    } else if (dead.job) {
        snprintf(detail, sizeof detail,
                 "The worker died while rendering this (%s). Try again, or ask for less.", cause);
        abandon(dead.job, ERROR_WORKER_DIED, detail);
    }
}

static void hear(struct pool *pool, struct worker *worker) {
    struct reply reply;
    int result = -1;
    enum channel_event event = channel_receive(worker->process.channel, &reply, sizeof reply,
                                               worker->job ? &result : NULL);
    if (event != CHANNEL_MESSAGE || worker->state == WORKER_IDLE) {
        on_death(pool, worker, event);
    } else if (!worker->job) {
        on_greeting(pool, worker, &reply);
    } else {
        pool->totals.shaders.hits += reply.shaders.hits;
        pool->totals.shaders.misses += reply.shaders.misses;
        finish(worker->job, &reply, result);
        *worker = (struct worker){
            .state = WORKER_IDLE, .process = worker->process, .last_used = seconds_now()};
    }
}

void pool_run(struct scope *scope, struct pool *pool, const struct pollfd *watches) {
    bool has_hope = false;
    for (struct worker *worker = pool->workers; worker < pool->workers_end; worker++) {
        if (watches[worker - pool->workers].revents)
            hear(pool, worker);
        if (worker->state == WORKER_ABSENT && worker->start_at <= seconds_now())
            start(pool, worker);
        has_hope |= worker->failed_starts < MOST_FAILED_STARTS;
    }
    if (!has_hope && pool->start_error.code == ERROR_BAD_EFFECT)
        fail_with(scope, &pool->start_error);
    if (!has_hope)
        fail(scope, ERROR_NO_DEVICE, "No worker can start. %s", pool->start_error.detail);
    dispatch(pool);
}

double pool_watch(const struct pool *pool, struct pollfd *watches) {
    double wake_at = INFINITY;
    for (const struct worker *worker = pool->workers; worker < pool->workers_end; worker++) {
        bool is_absent = worker->state == WORKER_ABSENT;
        *watches++ =
            (struct pollfd){.fd = is_absent ? -1 : worker->process.channel, .events = POLLIN};
        if (is_absent)
            wake_at = fmin(wake_at, worker->start_at);
    }
    return wake_at - seconds_now();
}

void pool_submit(struct scope *scope, struct pool *pool, struct job *job) {
    if (pool->stopped)
        fail(scope, ERROR_NOT_READY, "%s", stopping);
    if (pool->waiting >= pool->options.queue && !best_idle_worker(pool))
        fail(scope, ERROR_QUEUE_FULL,
             "No worker is free and the queue of %d is full. Try again shortly, or raise --workers "
             "or --queue.",
             pool->options.queue);
    job->submitted_at = seconds_now();
    TAILQ_INSERT_TAIL(&pool->queue, job, link);
    pool->waiting++;
    dispatch(pool);
}

const char *pool_renderer(const struct pool *pool) {
    return pool->greeting.renderer;
}

struct pool_counts pool_counts(const struct pool *pool) {
    struct pool_counts counts = pool->totals;
    counts.queued = pool->waiting;
    for (const struct worker *worker = pool->workers; worker < pool->workers_end; worker++) {
        counts.busy += worker->state == WORKER_BUSY;
        counts.ready += worker->state == WORKER_BUSY || worker->state == WORKER_IDLE;
    }
    return counts;
}

void pool_check_ready(struct scope *scope, const struct pool *pool) {
    for (const struct worker *worker = pool->workers; worker < pool->workers_end; worker++)
        if (worker->state == WORKER_IDLE || worker->state == WORKER_BUSY)
            return;
    fail(scope, ERROR_NOT_READY, "No worker is ready to render. Try again shortly.");
}

void pool_stop(struct pool *pool) {
    pool->stopped = true;
    for (struct worker *worker = pool->workers; worker < pool->workers_end; worker++) {
        if (worker->job)
            abandon(worker->job, ERROR_NOT_READY, stopping);
        /* One that leaves by itself finishes writing Mesa's disk cache. */
        if (worker->state != WORKER_ABSENT)
            retire(worker, worker->state == WORKER_IDLE ? EXIT_MILLISECONDS : 0);
    }
    while (pool->waiting)
        abandon(dequeue(pool), ERROR_NOT_READY, stopping);
}

static void release(void *pool) {
    pool_stop(pool);
}

struct pool *pool_create(struct scope *scope, const struct pool_options *options) {
    struct pool *pool = NEW(scope, struct pool, 1);
    pool->options = *options;
    pool->workers = NEW(scope, struct worker, options->workers);
    pool->workers_end = pool->workers + options->workers;
    TAILQ_INIT(&pool->queue);
    scope_defer(scope, release, pool);
    return pool;
}
