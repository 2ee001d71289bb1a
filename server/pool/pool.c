/*
 * What a job costs is unknown until it runs. So when every regular worker is held up, a spare one
 * tries the waiting jobs in turn. It hands a large one back once it has read the scene, and loses
 * one that only looks small if that proves long while others wait.
 */
#include "server/pool/pool.h"

#include "render/base/log.h"
#include "server/pool/slot.h"

#include <math.h>
#include <stdio.h>

enum {
    HELD_UP_SECONDS = 1,    /* a job that has run for this long holds its worker up */
    TRIAL_WORK_SECONDS = 2, /* and with this much CPU time it has proved long */
    SPARE_WORK = 32 << 20,  /* the most pixels, over all frames, that the spare takes */
    SPARE_SECONDS = 5       /* how long the spare stays with nothing to do */
};

struct pool {
    struct pool_options options;
    struct roster roster;
    struct slot *slots, *spare; /* the spare is the last */
    TAILQ_HEAD(, job) queue;    /* the oldest first */
    int waiting;
    double check_at;
    bool closed, stopped;
};

const char *const restart_cause_names[] = {"died",  "deadline", "cancelled",
                                           "stuck", "spent",    "displaced"};

static const char stopping[] = "The service is stopping. Send the request again later.";

static void dequeue(struct pool *pool, struct job *job) {
    TAILQ_REMOVE(&pool->queue, job, link);
    pool->waiting--;
}

static void requeue(struct pool *pool, struct job *job) {
    struct job *later = TAILQ_FIRST(&pool->queue);
    while (later && later->submitted_at < job->submitted_at)
        later = TAILQ_NEXT(later, link);
    if (later)
        TAILQ_INSERT_BEFORE(later, job, link);
    else
        TAILQ_INSERT_TAIL(&pool->queue, job, link);
    pool->waiting++;
}

/* The one that rendered last has the warmest caches. NULL if no regular worker is idle. */
static struct slot *best_idle_slot(const struct pool *pool) {
    struct slot *best = NULL;
    for (struct slot *slot = pool->slots; slot < pool->spare; slot++)
        if (slot->state == SLOT_IDLE && !slot->stopped &&
            (!best || slot->last_used > best->last_used))
            best = slot;
    return best;
}

/* The job that the spare should take, or NULL. */
static struct job *job_for_spare(const struct pool *pool) {
    for (const struct slot *slot = pool->slots; slot < pool->spare; slot++)
        if (!slot_is_hopeless(slot) &&
            (slot->state != SLOT_BUSY || slot->in_state < HELD_UP_SECONDS))
            return NULL;
    struct job *job = TAILQ_FIRST(&pool->queue);
    while (job && job->is_long)
        job = TAILQ_NEXT(job, link);
    return job;
}

static void give(struct pool *pool, struct slot *slot, struct job *job) {
    job->order.most_work = slot == pool->spare ? SPARE_WORK : 0;
    if (slot_give(slot, job))
        dequeue(pool, job);
}

static void use_spare(struct pool *pool) {
    struct slot *spare = pool->spare;
    struct job *job = job_for_spare(pool), *tried = spare->job;
    if (!job) {
        if (spare->state == SLOT_IDLE && spare->in_state > SPARE_SECONDS)
            slot_clear(spare);
    } else if (spare->state == SLOT_IDLE) {
        give(pool, spare, job);
    } else if (tried && spare->in_state >= HELD_UP_SECONDS &&
               spare->work - spare->work_before_job >= TRIAL_WORK_SECONDS) {
        tried->is_long = true;
        spare->job = NULL;
        slot_replace(spare, RESTART_DISPLACED);
        requeue(pool, tried);
    } else {
        slot_start(spare);
    }
}

static void dispatch(struct pool *pool) {
    for (struct slot *slot; pool->waiting && (slot = best_idle_slot(pool));)
        give(pool, slot, TAILQ_FIRST(&pool->queue));
    use_spare(pool);
}

/* Returns the slot that had the job, or NULL if it was waiting. */
static struct slot *withdraw(struct pool *pool, struct job *job) {
    for (struct slot *slot = pool->slots; slot <= pool->spare; slot++)
        if (slot->job == job) {
            slot->job = NULL;
            return slot;
        }
    dequeue(pool, job);
    return NULL;
}

void pool_cancel(struct pool *pool, struct job *job) {
    withdraw(pool, job);
}

/* False if the job, which may be NULL, has time left. */
static bool expire(struct pool *pool, struct job *job) {
    if (!job || seconds_now() < job->submitted_at + pool->options.timeout)
        return false;
    struct slot *slot = withdraw(pool, job);
    if (slot)
        slot_replace(slot, RESTART_DEADLINE);
    char detail[256];
    snprintf(detail, sizeof detail, "The request was still %s after %d s. %s, or raise --timeout.",
             slot ? "rendering" : "in the queue", pool->options.timeout,
             slot ? "Ask for less" : "Try again later");
    job_fail(job, ERROR_TIMEOUT, detail);
    return true;
}

static void check(struct pool *pool) {
    pool->check_at = seconds_now() + CHECK_SECONDS;
    for (struct slot *slot = pool->slots; slot <= pool->spare; slot++) {
        expire(pool, slot->job);
        slot_check(slot);
    }
    while (expire(pool, TAILQ_FIRST(&pool->queue)))
        continue;
}

void pool_run(struct scope *scope, struct pool *pool, const struct pollfd *watches) {
    bool has_hope = false;
    for (struct slot *slot = pool->slots; slot <= pool->spare; slot++) {
        struct job *returned = watches[slot - pool->slots].revents ? slot_hear(slot) : NULL;
        if (returned)
            requeue(pool, returned);
        if (slot != pool->spare)
            slot_start(slot);
        has_hope |= slot == pool->spare ? slot->job != NULL : !slot_is_hopeless(slot);
    }
    const struct error *error = &pool->roster.start_error;
    if (!has_hope && error->code == ERROR_BAD_EFFECT)
        fail_with(scope, error);
    if (!has_hope)
        fail(scope, ERROR_NO_DEVICE, "No worker can start. %s", error->detail);
    if (seconds_now() >= pool->check_at)
        check(pool);
    dispatch(pool);
}

size_t pool_watch_count(const struct pool *pool) {
    return (size_t)pool->options.workers + 1;
}

double pool_watch(const struct pool *pool, struct pollfd *watches) {
    for (const struct slot *slot = pool->slots; slot <= pool->spare; slot++)
        *watches++ = (struct pollfd){.fd = slot->state == SLOT_EMPTY ? -1 : slot->process.channel,
                                     .events = POLLIN};
    return pool->check_at - seconds_now();
}

void pool_check_open(struct scope *scope, const struct pool *pool) {
    if (pool->closed)
        fail(scope, ERROR_NOT_READY, "%s", stopping);
}

void pool_check_room(struct scope *scope, const struct pool *pool) {
    if (pool->stopped)
        pool_check_open(scope, pool);
    int on_trial = pool->spare->job != NULL; /* it may come back */
    if (pool->waiting + on_trial >= pool->options.queue && !best_idle_slot(pool))
        fail(scope, ERROR_QUEUE_FULL,
             "No worker is free and the queue of %d is full. Try again shortly, or raise --workers "
             "or --queue.",
             pool->options.queue);
}

void pool_submit(struct pool *pool, struct job *job) {
    job->submitted_at = seconds_now();
    TAILQ_INSERT_TAIL(&pool->queue, job, link);
    pool->waiting++;
    dispatch(pool);
}

const char *pool_renderer(const struct pool *pool) {
    return pool->roster.greeting.renderer;
}

struct pool_counts pool_counts(const struct pool *pool) {
    struct pool_counts counts = pool->roster.totals;
    counts.queued = pool->waiting;
    for (const struct slot *slot = pool->slots; slot <= pool->spare; slot++) {
        counts.busy += slot->state == SLOT_BUSY;
        counts.ready += slot_is_ready(slot);
    }
    return counts;
}

void pool_check_ready(struct scope *scope, const struct pool *pool) {
    pool_check_open(scope, pool);
    if (!pool_counts(pool).ready)
        fail(scope, ERROR_NOT_READY, "No worker is ready to render. Try again shortly.");
}

void pool_close(struct pool *pool) {
    pool->closed = true;
}

void pool_stop(struct pool *pool) {
    pool->closed = pool->stopped = true;
    for (struct slot *slot = pool->slots; slot <= pool->spare; slot++) {
        if (slot->job)
            job_fail(slot->job, ERROR_NOT_READY, stopping);
        slot_clear(slot);
    }
    for (struct job *job; (job = TAILQ_FIRST(&pool->queue));) {
        dequeue(pool, job);
        job_fail(job, ERROR_NOT_READY, stopping);
    }
}

static void release(void *pool) {
    pool_stop(pool);
}

struct pool *pool_create(struct scope *scope, const struct pool_options *options) {
    struct pool *pool = NEW(scope, struct pool, 1);
    pool->options = *options;
    pool->roster.setup = options->setup;
    pool->slots = NEW(scope, struct slot, pool_watch_count(pool));
    pool->spare = pool->slots + options->workers;
    for (struct slot *slot = pool->slots; slot <= pool->spare; slot++)
        slot->roster = &pool->roster;
    TAILQ_INIT(&pool->queue);
    scope_defer(scope, release, pool);
    return pool;
}
