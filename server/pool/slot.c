#include "server/pool/slot.h"

#include "render/base/log.h"
#include "render/base/memory.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_FAILED_STARTS = 3, /* in a row, before a worker counts as unable to start */
    RETRY_SECONDS = 5,
    EXIT_MILLISECONDS = 1000,

    START_SECONDS = 120,
    PROBE_SECONDS = 1,  /* between the test draws of an idle worker */
    DOUBT_SECONDS = 2,  /* the longest that it may be stopped, or be silent and count as ready */
    STUCK_SECONDS = 10, /* the longest that it may be silent */
    ORPHAN_SECONDS = 1  /* a job that nobody waits for may be cheaper to finish than a restart */
};

static void finish(struct job *job, const struct reply *reply, int result) {
    job->reply = *reply;
    job->result = result;
    job->finished(job->context);
}

void job_fail(struct job *job, enum error_code code, const char *detail) {
    struct reply reply = {.failed = true};
    error_set(&reply.error, code, (struct place){0}, detail);
    finish(job, &reply, -1);
}

static void enter(struct slot *slot, enum slot_state state) {
    slot->state = state;
    slot->in_state = 0;
}

/* Returns the wait status of its process. */
static int empty(struct slot *slot, int patience) {
    int status = process_end(&slot->process, patience);
    *slot = (struct slot){slot->roster, .failed_starts = slot->failed_starts};
    return status;
}

void slot_clear(struct slot *slot) {
    /* One that leaves by itself finishes writing Mesa's disk cache. */
    if (slot->state != SLOT_EMPTY)
        empty(slot, slot->state == SLOT_IDLE && slot_is_ready(slot) ? EXIT_MILLISECONDS : 0);
}

/* `weight` is how many failed starts this one counts as. */
static void note_failed_start(struct slot *slot, int weight, const char *detail) {
    error_set(&slot->roster->start_error, ERROR_NO_DEVICE, (struct place){0}, detail);
    slot->failed_starts += weight;
    if (slot_is_hopeless(slot))
        slot->start_at = seconds_now() + RETRY_SECONDS;
}

void slot_start(struct slot *slot) {
    if (slot->state != SLOT_EMPTY || slot->start_at > seconds_now())
        return;
    if (process_start(&slot->process, &slot->roster->setup)) {
        enter(slot, SLOT_STARTING);
        return;
    }
    char detail[256];
    snprintf(detail, sizeof detail, "Cannot create a process: %s.", strerror(errno));
    log_line("%s", detail);
    note_failed_start(slot, 1, detail);
}

bool slot_is_hopeless(const struct slot *slot) {
    return slot->failed_starts >= MOST_FAILED_STARTS;
}

/* For how long it has owed a test draw, or has had a job and used no CPU time. */
static double silence(const struct slot *slot) {
    if (slot->owes_probe)
        return slot->probed;
    return slot->state == SLOT_BUSY ? slot->motionless : 0;
}

bool slot_is_ready(const struct slot *slot) {
    return (slot->state == SLOT_IDLE || slot->state == SLOT_BUSY) &&
           silence(slot) < DOUBT_SECONDS && !process_is_halted(&slot->process);
}

void slot_replace(struct slot *slot, enum restart_cause cause) {
    if (slot->state == SLOT_ENDING)
        return;
    log_line("worker %d is replaced (%s)", slot->process.id, restart_cause_names[cause]);
    slot->roster->totals.restarts[cause]++;
    if (slot->state == SLOT_STARTING)
        note_failed_start(slot, 1, "The last one hung while starting.");
    kill(slot->process.id, SIGKILL);
    enter(slot, SLOT_ENDING);
}

static bool send_order(struct slot *slot, const struct order *order) {
    bool sent = channel_send(slot->process.channel, order, sizeof *order, order->file);
    if (!sent)
        slot_replace(slot, RESTART_DIED);
    return sent;
}

bool slot_give(struct slot *slot, struct job *job) {
    if (!send_order(slot, &job->order))
        return false;
    enter(slot, SLOT_BUSY);
    slot->job = job;
    slot->motionless = 0;
    slot->work = slot->work_before_job = process_work(&slot->process);
    job->waited = seconds_now() - job->submitted_at;
    return true;
}

static void on_greeting(struct slot *slot, const struct reply *greeting) {
    if (greeting->failed) {
        log_line("worker %d cannot start: %s", slot->process.id, greeting->error.detail);
        empty(slot, 0);
        note_failed_start(slot, MOST_FAILED_STARTS, greeting->error.detail);
        slot->roster->start_error = greeting->error;
        return;
    }
    log_line("worker %d is ready on %s", slot->process.id, greeting->renderer);
    slot->roster->greeting = *greeting;
    slot->failed_starts = 0;
    enter(slot, SLOT_IDLE);
}

static struct job *on_end(struct slot *slot, enum channel_event event) {
    struct slot dead = *slot;
    int status = empty(slot, 0);
    bool lacked_memory = WIFEXITED(status) && WEXITSTATUS(status) == EXIT_OUT_OF_MEMORY;
    char cause[64] = "it stopped responding", detail[256];
    if (dead.state != SLOT_ENDING) {
        if (lacked_memory)
            snprintf(cause, sizeof cause, "out of memory");
        else if (WIFSIGNALED(status))
            snprintf(cause, sizeof cause, "%s", strsignal(WTERMSIG(status)));
        else
            snprintf(cause, sizeof cause, "exit status %d", WEXITSTATUS(status));
        log_line("worker %d died (%s)", dead.process.id, cause);
        slot->roster->totals.restarts[lacked_memory ? RESTART_SPENT : RESTART_DIED]++;
    }
    if (dead.state == SLOT_STARTING) {
        snprintf(detail, sizeof detail, "The last one died (%s).", cause);
        note_failed_start(slot, 1, detail);
    }
    if (!dead.job || dead.owes_probe || event == CHANNEL_CLOSED_UNREAD)
        return dead.job; /* it never began, so it cannot be to blame */
    if (lacked_memory && memory_ulimit())
        snprintf(detail, sizeof detail,
                 "This needs more memory than a worker may have. Ask for less, or raise %s or "
                 "--worker-memory.",
                 memory_ulimit());
    else if (lacked_memory)
        snprintf(detail, sizeof detail,
                 "This needs more than a worker's %zu MiB of memory. Ask for less, or raise "
                 "--worker-memory.",
                 slot->roster->setup.memory >> 20);
    else
        snprintf(detail, sizeof detail,
                 "The worker died while rendering this (%s). Try again, or ask for less.", cause);
    job_fail(dead.job, lacked_memory ? ERROR_TOO_LARGE : ERROR_WORKER_DIED, detail);
    return NULL;
}

/* Returns the job if it was handed back. */
static struct job *on_result(struct slot *slot, const struct reply *reply, int result) {
    struct job *returned = reply->handed_back ? slot->job : NULL;
    if (returned)
        returned->is_long = true;
    slot->roster->totals.shaders.hits += reply->shaders.hits;
    slot->roster->totals.shaders.misses += reply->shaders.misses;
    if (slot->job && !returned)
        finish(slot->job, reply, result);
    else if (result >= 0)
        close(result);
    slot->job = NULL;
    slot->last_used = seconds_now();
    slot->probed = 0;
    if (slot->state == SLOT_BUSY)
        enter(slot, SLOT_IDLE);
    return returned;
}

struct job *slot_hear(struct slot *slot) {
    struct reply reply;
    int result = -1;
    bool has_result = slot->job && !slot->owes_probe;
    enum channel_event event =
        channel_receive(slot->process.channel, &reply, sizeof reply, has_result ? &result : NULL);
    if (event != CHANNEL_MESSAGE)
        return on_end(slot, event);
    struct job *returned = NULL;
    if (slot->state == SLOT_STARTING)
        on_greeting(slot, &reply);
    else if (slot->owes_probe) /* it is answered before a job that was sent after it */
        slot->owes_probe = reply.spent;
    else
        returned = on_result(slot, &reply, result);
    if (reply.spent)
        slot_replace(slot, RESTART_SPENT);
    return returned;
}

void slot_check(struct slot *slot) {
    if (slot->state == SLOT_EMPTY || slot->state == SLOT_ENDING)
        return;
    double work = process_work(&slot->process);
    slot->in_state += CHECK_SECONDS;
    slot->probed += CHECK_SECONDS;
    slot->stopped = process_is_halted(&slot->process) ? slot->stopped + CHECK_SECONDS : 0;
    slot->motionless = work > slot->work || work < 0 ? 0 : slot->motionless + CHECK_SECONDS;
    slot->work = work;

    if (slot->stopped > DOUBT_SECONDS || silence(slot) > STUCK_SECONDS ||
        (slot->state == SLOT_STARTING && slot->in_state > START_SECONDS)) {
        slot_replace(slot, RESTART_STUCK);
    } else if (slot->state == SLOT_BUSY && !slot->job && slot->in_state > ORPHAN_SECONDS) {
        slot_replace(slot, RESTART_CANCELLED);
    } else if (slot->state == SLOT_IDLE && !slot->owes_probe && slot->probed >= PROBE_SECONDS) {
        slot->owes_probe = send_order(slot, &(struct order){-1, PURPOSE_PROBE});
        slot->probed = 0;
    }
}
