/* Worker processes behind a bounded queue. One thread calls `pool_run` and `pool_wait` in turn. */
#pragma once

#include "server/pool/supervisor.h"

#include <poll.h>

struct pool_options {
    int workers;
    int queue;   /* how many jobs may wait */
    int timeout; /* seconds from submitting to the result; 0 also turns off health checks */
    struct supervisor supervisor;
};

/* Only pool.c writes these. */
struct pool {
    int queue_limit, timeout, queued;
    struct supervisor supervisor;
    struct worker *workers, *spare; /* the spare is the last */
    TAILQ_HEAD(, pool_job) queue;   /* the oldest first */
    VECTOR(struct pollfd) watches;  /* each worker's, the signals', and then the caller's */
    double check_at;
    bool closed, stopped;
};

#define pool_each(worker, pool)                                                                    \
    for (struct worker *worker = (pool)->workers; worker <= (pool)->spare; worker++)

/*
 * Workers start at the first `pool_run`, and end with the scope at the latest. Blocks SIGHUP,
 * SIGINT, SIGTERM and SIGPIPE, unless they are ignored, so that `pool_wait` can report them.
 */
struct pool *pool_create(struct scope *scope, const struct pool_options *options);
/* The pool is no longer open or ready. It still takes the jobs of requests that had begun. */
void pool_close(struct pool *pool);
/* Ends the workers and fails every unfinished job. Later jobs are refused. */
void pool_stop(struct pool *pool);

/* How many workers can render, the busy ones included. */
int pool_count_ready(const struct pool *pool);
void pool_check_open(struct scope *scope, const struct pool *pool);
/* Fails if the queue is full. */
void pool_check_room(struct scope *scope, const struct pool *pool);
/* Check for room first. The job finishes in a later `pool_run` or `pool_stop`. */
void pool_submit(struct pool *pool, struct pool_job *job);
/* Takes back a job that has not finished, without a call. Returns its worker, or NULL. */
struct worker *pool_cancel(struct pool *pool, struct pool_job *job);

/* From now on `pool_wait` also returns when `file` can be read. */
void pool_watch(struct scope *scope, struct pool *pool, int file);
/* Waits for an event, or at most `seconds`. Returns the signal that asks to stop, or 0. */
int pool_wait(struct scope *scope, struct pool *pool, double seconds);
/* Acts on what `pool_wait` found. Fails if no worker can start. */
void pool_run(struct scope *scope, struct pool *pool);
