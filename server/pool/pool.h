/* Worker processes behind a bounded queue, driven by the caller's poll loop on one thread. */
#pragma once

#include "server/pool/channel.h"
#include "server/pool/order.h"

#include <poll.h>
#include <sys/queue.h>

struct pool;

struct pool_options {
    int workers;
    int queue;   /* how many jobs may wait */
    int timeout; /* seconds from submitting a job to its result */
    struct worker_setup setup;
};

/* The submitter owns it, and keeps it and its order until `finished` is called. */
struct job {
    struct order order;
    void (*finished)(void *context);
    void *context;

    struct reply reply;
    int result;                  /* a file that becomes the submitter's, or -1 */
    double submitted_at, waited; /* seconds; the wait is for a worker */

    bool is_long; /* it was sent back by the spare worker */
    TAILQ_ENTRY(job) link;
};

enum restart_cause {
    RESTART_DIED,
    RESTART_DEADLINE,  /* its job ran out of time */
    RESTART_CANCELLED, /* nobody waits for its job */
    RESTART_STUCK,     /* it stopped answering */
    RESTART_SPENT,     /* it lost its GL context or ran out of memory */
    RESTART_DISPLACED, /* the spare had a long job while others waited */
    RESTART_CAUSES
};

/* One lower-case word each. */
extern const char *const restart_cause_names[RESTART_CAUSES];

struct pool_counts {
    int queued, busy;
    int ready; /* workers that can render, the busy ones included */
    long restarts[RESTART_CAUSES];
    struct shader_counts shaders; /* of every job so far */
};

struct pool_counts pool_counts(const struct pool *pool);

/* Workers start at the first `pool_run`, and end with the scope at the latest. */
struct pool *pool_create(struct scope *scope, const struct pool_options *options);
/* The pool is no longer open or ready. It still takes the jobs of requests that had begun. */
void pool_close(struct pool *pool);
/* Ends the workers and fails every unfinished job. Later jobs are refused. */
void pool_stop(struct pool *pool);

/* That of the worker that became ready last. Empty before the first. */
const char *pool_renderer(const struct pool *pool);

void pool_check_open(struct scope *scope, const struct pool *pool);
/* Fails if the queue is full. */
void pool_check_room(struct scope *scope, const struct pool *pool);
/* Fails unless the pool is open and a worker can render. */
void pool_check_ready(struct scope *scope, const struct pool *pool);
/* Check for room first. The job finishes in a later `pool_run` or `pool_stop`. */
void pool_submit(struct pool *pool, struct job *job);
/* Takes back a job that has not finished. `finished` is not called. */
void pool_cancel(struct pool *pool, struct job *job);
/* Finishes, with an error, a job that no pool has. */
void job_fail(struct job *job, enum error_code code, const char *detail);

size_t pool_watch_count(const struct pool *pool);
/* Fills in that many watches. Returns the most seconds that may pass before `pool_run`. */
double pool_watch(const struct pool *pool, struct pollfd *watches);
/* Acts on what poll found. Fails if no worker can start. */
void pool_run(struct scope *scope, struct pool *pool, const struct pollfd *watches);
