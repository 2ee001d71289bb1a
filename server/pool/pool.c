/*
 * What a job costs is unknown until it runs. So when every regular worker has been busy for a
 * while, a spare one tries the waiting jobs in turn. It declines a large one once it has read the
 * scene, and is killed if one that looked small proves long while others wait.
 */
#include "server/pool/pool.h"

#include "render/base/geometry.h"
#include "render/base/log.h"
#include "server/descriptor.h"

#include <errno.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    LONG_SECONDS = 1,      /* the spare starts once every worker's job has run this long */
    LONG_CPU_SECONDS = 2,  /* and loses its own job after this much CPU time */
    SPARE_WORK = 32 << 20, /* the most pixels, over all frames, that the spare takes */
    SPARE_SECONDS = 5      /* how long the spare stays with nothing to do */
};

#define STOPPING "The service is stopping. Send the request again later."

static void dequeue(struct pool *pool, struct pool_job *job) {
    TAILQ_REMOVE(&pool->queue, job, link);
    pool->queued--;
}

static void requeue(struct pool *pool, struct pool_job *job) {
    struct pool_job *later = TAILQ_FIRST(&pool->queue);
    while (later && later->submitted_at < job->submitted_at)
        later = TAILQ_NEXT(later, link);
    if (later)
        TAILQ_INSERT_BEFORE(later, job, link);
    else
        TAILQ_INSERT_TAIL(&pool->queue, job, link);
    pool->queued++;
}

/* The one that rendered last has the warmest caches. NULL if no regular worker is idle. */
static struct worker *best_idle_worker(const struct pool *pool) {
    struct worker *best = NULL;
    for (struct worker *worker = pool->workers; worker < pool->spare; worker++)
        if (worker->state == WORKER_IDLE && !worker->stopped &&
            (!best || worker->last_used > best->last_used))
            best = worker;
    return best;
}

/* The job that the spare should take, or NULL. */
static struct pool_job *job_for_spare(const struct pool *pool) {
    for (const struct worker *worker = pool->workers; worker < pool->spare; worker++)
        if (!worker_cannot_start(worker) &&
            (worker->state != WORKER_BUSY || worker->in_state < LONG_SECONDS))
            return NULL;
    struct pool_job *job = TAILQ_FIRST(&pool->queue);
    while (job && job->is_long)
        job = TAILQ_NEXT(job, link);
    return job;
}

static void assign(struct pool *pool, struct worker *worker, struct pool_job *job) {
    job->task.most_work = worker == pool->spare ? SPARE_WORK : 0;
    if (worker_assign(worker, job))
        dequeue(pool, job);
}

static void dispatch(struct pool *pool) {
    for (struct worker *worker; pool->queued && (worker = best_idle_worker(pool));)
        assign(pool, worker, TAILQ_FIRST(&pool->queue));
    struct worker *spare = pool->spare;
    struct pool_job *job = job_for_spare(pool), *running = spare->job;
    if (!job) {
        if (spare->state == WORKER_IDLE && spare->in_state > SPARE_SECONDS)
            worker_stop(spare);
    } else if (spare->state == WORKER_IDLE) {
        assign(pool, spare, job);
    } else if (running && spare->in_state >= LONG_SECONDS &&
               spare->cpu - spare->cpu_before_job >= LONG_CPU_SECONDS) {
        running->is_long = true;
        worker_replace(pool_cancel(pool, running), RESTART_DISPLACED);
        requeue(pool, running);
    } else {
        worker_start(spare);
    }
}

struct worker *pool_cancel(struct pool *pool, struct pool_job *job) {
    pool_each (worker, pool)
        if (worker->job == job) {
            worker->job = NULL;
            return worker;
        }
    dequeue(pool, job);
    return NULL;
}

/* False if the job, which may be NULL, has time left. */
static bool expire(struct pool *pool, struct pool_job *job) {
    if (!job || seconds_now() < job->submitted_at + pool->timeout)
        return false;
    struct worker *worker = pool_cancel(pool, job);
    if (worker)
        worker_replace(worker, RESTART_DEADLINE);
    pool_job_fail(job, ERROR_TIMEOUT,
                  "The request was still %s after %d s. %s, or raise --timeout.",
                  worker ? "rendering" : "in the queue", pool->timeout,
                  worker ? "Ask for less" : "Try again later");
    return true;
}

static void check(struct pool *pool) {
    pool_each (worker, pool) {
        expire(pool, worker->job);
        worker_check(worker);
    }
    while (expire(pool, TAILQ_FIRST(&pool->queue)))
        continue;
}

void pool_run(struct scope *scope, struct pool *pool) {
    bool can_work = false;
    pool_each (worker, pool) {
        bool has_news = pool->watches.items[worker - pool->workers].revents;
        struct pool_job *returned = has_news ? worker_receive(worker) : NULL;
        if (returned)
            requeue(pool, returned);
        if (worker != pool->spare)
            worker_start(worker);
        can_work |= worker == pool->spare ? worker->job != NULL : !worker_cannot_start(worker);
    }
    if (!can_work)
        fail_with(scope, &pool->supervisor.start_error);
    if (seconds_now() >= pool->check_at) {
        pool->check_at = seconds_now() + CHECK_SECONDS;
        if (pool->timeout)
            check(pool);
    }
    dispatch(pool);
}

void pool_watch(struct scope *scope, struct pool *pool, int file) {
    vector_push(scope, &pool->watches, {file, POLLIN});
}

int pool_wait(struct scope *scope, struct pool *pool, double seconds) {
    struct pollfd *watch = pool->watches.items;
    pool_each (worker, pool)
        *watch++ = (struct pollfd){worker->state == WORKER_ABSENT ? -1 : worker->channel, POLLIN};
    int milliseconds = ceil_int(fmax(0, fmin(seconds, pool->check_at - seconds_now())) * 1000);
    if (poll(pool->watches.items, pool->watches.count, milliseconds) < 0 && errno != EINTR)
        system_check(scope, -1, "wait for the workers");
    struct signalfd_siginfo info;
    return watch->revents && read(watch->fd, &info, sizeof info) > 0 ? (int)info.ssi_signo : 0;
}

void pool_check_open(struct scope *scope, const struct pool *pool) {
    if (pool->closed)
        fail(scope, ERROR_NOT_READY, STOPPING);
}

void pool_check_room(struct scope *scope, const struct pool *pool) {
    if (pool->stopped)
        pool_check_open(scope, pool);
    int at_spare = pool->spare->job != NULL; /* it may come back to the queue */
    if (pool->queued + at_spare >= pool->queue_limit && !best_idle_worker(pool))
        fail(scope, ERROR_QUEUE_FULL,
             "No worker is free and the queue of %d is full. Try again shortly, or raise --workers "
             "or --queue.",
             pool->queue_limit);
}

void pool_submit(struct pool *pool, struct pool_job *job) {
    job->submitted_at = seconds_now();
    TAILQ_INSERT_TAIL(&pool->queue, job, link);
    pool->queued++;
    dispatch(pool);
}

int pool_count_ready(const struct pool *pool) {
    int count = 0;
    pool_each (worker, pool)
        count += worker_is_ready(worker);
    return count;
}

void pool_close(struct pool *pool) {
    pool->closed = true;
}

void pool_stop(struct pool *pool) {
    pool->closed = pool->stopped = true;
    pool_each (worker, pool)
        if (worker->state == WORKER_IDLE)
            shutdown(worker->channel, SHUT_WR); /* so that they exit side by side */
    pool_each (worker, pool) {
        if (worker->job)
            pool_job_fail(worker->job, ERROR_NOT_READY, STOPPING);
        worker_stop(worker);
    }
    for (struct pool_job *job; (job = TAILQ_FIRST(&pool->queue));) {
        dequeue(pool, job);
        pool_job_fail(job, ERROR_NOT_READY, STOPPING);
    }
}

static void release(void *pool) {
    pool_stop(pool);
}

/* Terminals and systemd signal the whole group, so it matters that workers inherit the mask. */
static int block_signals(struct scope *scope) {
    signal(SIGCHLD, SIG_DFL); /* if ignored, a dead worker's id could be reused before the kill */
    static const int numbers[] = {SIGHUP, SIGINT, SIGTERM, SIGPIPE};
    sigset_t stops;
    sigemptyset(&stops);
    for (size_t i = 0; i < COUNT(numbers); i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&stops, numbers[i]);
    }
    sigprocmask(SIG_BLOCK, &stops, NULL);
    return descriptor_own(scope, signalfd(-1, &stops, SFD_CLOEXEC | SFD_NONBLOCK),
                          "watch for signals");
}

struct pool *pool_create(struct scope *scope, const struct pool_options *options) {
    struct pool *pool = NEW(scope, struct pool, 1);
    *pool = (struct pool){options->queue, options->timeout, .supervisor = options->supervisor};
    pool->workers = NEW(scope, struct worker, (size_t)options->workers + 1);
    pool->spare = pool->workers + options->workers;
    pool_each (worker, pool) {
        worker->supervisor = &pool->supervisor;
        pool_watch(scope, pool, -1);
    }
    pool_watch(scope, pool, block_signals(scope));
    TAILQ_INIT(&pool->queue);
    scope_defer(scope, release, pool);
    return pool;
}
