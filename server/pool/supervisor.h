/* Supervises one worker process: starts it, reads its replies, checks its health, replaces it. */
#pragma once

#include "server/pool/channel.h"

#include <sys/queue.h>
#include <sys/types.h>

#define CHECK_SECONDS 0.25

/* The submitter owns it, and keeps it and its task's file until it has finished. */
struct pool_job {
    struct task task;
    void (*finished)(void *context);
    void *context;

    struct reply reply;
    int result;                  /* a file that becomes the submitter's, or -1 */
    double submitted_at, waited; /* seconds; the wait is for a worker */
    bool is_long;                /* it was sent back by the spare worker */
    TAILQ_ENTRY(pool_job) link;
};

/* Finishes, with an error, a job that no pool has. */
PRINTF_LIKE(3)
void pool_job_fail(struct pool_job *job, enum error_code code, const char *format, ...);

enum restart_cause {
    RESTART_DIED,
    RESTART_DEADLINE,  /* its job ran out of time */
    RESTART_CANCELLED, /* nobody waits for its job */
    RESTART_STUCK,     /* it stopped answering */
    RESTART_SPENT,     /* it lost its GL context or ran out of memory */
    RESTART_DISPLACED, /* the spare had a long job while others waited */
    RESTART_CAUSES
};

extern const char *const restart_cause_names[RESTART_CAUSES];

/* What the workers of a pool share. */
struct supervisor {
    struct worker_setup setup;
    /* If set, workers are silent forks that run this. Otherwise they run `tarn worker`. */
    void (*fork_main)(int channel, const void *context);
    const void *context;

    long restarts[RESTART_CAUSES];
    struct shader_counts shaders; /* of every job so far */
    struct error start_error;     /* the latest */
    char renderer[256];           /* of the worker that became ready last */
};

struct worker {
    struct supervisor *supervisor;
    enum {
        WORKER_ABSENT,
        WORKER_STARTING,
        WORKER_IDLE,
        WORKER_BUSY,
        WORKER_KILLED
    } state;
    pid_t id;
    int channel;
    struct pool_job *job; /* NULL even while it is busy, if the job was cancelled */
    double last_used;     /* 0 until it has rendered */
    double retry_at;
    int failed_starts;

    /* Seconds, counted check by check, so that pausing the whole service blames no worker. */
    double in_state, stopped, without_cpu, since_probe;
    double cpu, cpu_before_job; /* seconds of CPU time */
    bool is_probing;
};

/* Does nothing if there is a process, or it is too soon after a failed start. */
void worker_start(struct worker *worker);
bool worker_cannot_start(const struct worker *worker);
bool worker_is_ready(const struct worker *worker);

/* False if the worker has turned out to be gone. */
bool worker_assign(struct worker *worker, struct pool_job *job);
/* Call when the channel can be read. Returns a job that must be queued again, or NULL. */
struct pool_job *worker_receive(struct worker *worker);
/* Call every CHECK_SECONDS. */
void worker_check(struct worker *worker);

/* Kills it without waiting. `worker_receive` then finishes its job, if it still has one. */
void worker_replace(struct worker *worker, enum restart_cause cause);
/* Ends it and waits for that. The caller must finish its job first. */
void worker_stop(struct worker *worker);
