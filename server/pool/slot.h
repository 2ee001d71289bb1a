/* One place for a worker: starts it, hears it, watches its health and replaces it. */
#pragma once

#include "server/pool/pool.h"
#include "server/pool/process.h"

#define CHECK_SECONDS 0.25

enum slot_state {
    SLOT_EMPTY,
    SLOT_STARTING,
    SLOT_IDLE,
    SLOT_BUSY,
    SLOT_ENDING /* killed, and not yet gone */
};

/* What the slots of a pool have in common. */
struct roster {
    struct worker_setup setup;
    struct pool_counts totals;
    struct error start_error; /* the latest */
    struct reply greeting;    /* likewise */
};

struct slot {
    struct roster *roster;
    enum slot_state state;
    struct process process;
    struct job *job;  /* NULL while it is busy, if nobody waits any more */
    double last_used; /* 0 until it has rendered */
    double start_at;
    int failed_starts;

    /* Counted check by check, so that pausing the whole service blames no worker. */
    double in_state, stopped, motionless, probed; /* seconds */
    double work, work_before_job;                 /* seconds of CPU time */
    bool owes_probe;
};

/* Does nothing while a slot that failed to start has to wait. */
void slot_start(struct slot *slot);
bool slot_is_hopeless(const struct slot *slot);
bool slot_is_ready(const struct slot *slot);

/* False if the worker has turned out to be gone. */
bool slot_give(struct slot *slot, struct job *job);
/* Call when the channel can be read. Returns a job that is to be given out again, or NULL. */
struct job *slot_hear(struct slot *slot);
/* Call every CHECK_SECONDS. */
void slot_check(struct slot *slot);

/* Kills the worker without waiting. `slot_hear` settles its job, if it still has one. */
void slot_replace(struct slot *slot, enum restart_cause cause);
/* Ends the worker and waits for that. Any job is the caller's to settle first. */
void slot_clear(struct slot *slot);
