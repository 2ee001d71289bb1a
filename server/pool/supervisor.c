#include "server/pool/supervisor.h"

#include "render/base/log.h"
#include "render/base/memory.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    MOST_FAILED_STARTS = 3, /* in a row, before a worker counts as unable to start */
    RETRY_SECONDS = 5,
    EXIT_MILLISECONDS = 1000,
    START_SECONDS = 120,
    PROBE_SECONDS = 1,   /* between the test draws of an idle worker */
    UNREADY_SECONDS = 2, /* the longest that it may be stopped, or be silent and count as ready */
    STUCK_SECONDS = 10,  /* the longest that it may be silent */
    ORPHAN_SECONDS = 1   /* a job that nobody waits for may be cheaper to finish than a restart */
};

const char *const restart_cause_names[] = {"died",  "deadline", "cancelled",
                                           "stuck", "spent",    "displaced"};

#define LOG(worker, ...) ((worker)->supervisor->fork_main ? (void)0 : log_line(__VA_ARGS__))

static void finish(struct pool_job *job, const struct reply *reply, int result) {
    job->reply = *reply;
    job->result = result;
    job->finished(job->context);
}

void pool_job_fail(struct pool_job *job, enum error_code code, const char *format, ...) {
    struct reply reply = {.failed = true};
    char detail[sizeof reply.error.detail];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    error_set(&reply.error, code, (struct place){0}, detail);
    finish(job, &reply, -1);
}

static void enter(struct worker *worker, int state) {
    worker->state = state;
    worker->in_state = 0;
}

/* `count` is how many failed starts this one counts as. */
static void note_failed_start(struct worker *worker, int count, const char *cause) {
    char detail[2 * sizeof worker->supervisor->start_error.detail];
    snprintf(detail, sizeof detail, "No worker can start. %s", cause);
    error_set(&worker->supervisor->start_error, ERROR_NO_DEVICE, (struct place){0}, detail);
    worker->failed_starts += count;
    if (worker_cannot_start(worker))
        worker->retry_at = seconds_now() + RETRY_SECONDS;
}

/* The worker gets `ends[1]`. Returns 0 or an errno. */
static int spawn(struct worker *worker, const int ends[2]) {
    const struct supervisor *supervisor = worker->supervisor;
    if (supervisor->fork_main) {
        worker->id = fork();
        if (worker->id)
            return worker->id < 0 ? errno : 0;
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        close(ends[0]);
        supervisor->fork_main(ends[1], supervisor->context);
        _exit(0);
    }
    const struct worker_setup *setup = &supervisor->setup;
    if (!channel_send(ends[0], setup, sizeof *setup, setup->file))
        return errno;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    /* This path runs the same binary even if its file has since been replaced. */
    int reason = posix_spawn(&worker->id, "/proc/self/exe", &actions, NULL,
                             (char *[]){"tarn", "worker", NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    return reason;
}

void worker_start(struct worker *worker) {
    if (worker->state != WORKER_ABSENT || worker->retry_at > seconds_now())
        return;
    int ends[2] = {-1, -1};
    int reason =
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) ? errno : spawn(worker, ends);
    close(ends[1]);
    if (reason) {
        close(ends[0]);
        char cause[256];
        snprintf(cause, sizeof cause, "Cannot create a process: %s.", strerror(reason));
        LOG(worker, "%s", cause);
        note_failed_start(worker, 1, cause);
    } else {
        worker->channel = ends[0];
        enter(worker, WORKER_STARTING);
    }
}

/* Gives it `milliseconds` to exit, then kills and reaps it. Returns its wait status. */
static int reap(struct worker *worker, int milliseconds) {
    shutdown(worker->channel, SHUT_WR);
    poll(&(struct pollfd){.fd = worker->channel}, 1, milliseconds);
    kill(worker->id, SIGKILL);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(worker->id, &status, 0));
    close(worker->channel);
    *worker = (struct worker){worker->supervisor, .failed_starts = worker->failed_starts};
    return status;
}

void worker_stop(struct worker *worker) {
    /* One that exits by itself finishes writing Mesa's disk cache. */
    if (worker->state != WORKER_ABSENT)
        reap(worker,
             worker->state == WORKER_IDLE && worker_is_ready(worker) ? EXIT_MILLISECONDS : 0);
}

bool worker_cannot_start(const struct worker *worker) {
    return worker->failed_starts >= MOST_FAILED_STARTS;
}

static bool is_stopped_or_dead(const struct worker *worker) {
    siginfo_t info = {0};
    waitid(P_PID, (id_t)worker->id, &info, WSTOPPED | WEXITED | WNOHANG | WNOWAIT);
    return info.si_pid != 0;
}

/* -1 if the system does not say. */
static double cpu_seconds(const struct worker *worker) {
    clockid_t clock = 0;
    struct timespec used;
    if (clock_getcpuclockid(worker->id, &clock) != 0 || clock_gettime(clock, &used) != 0)
        return -1;
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

/* For how long it has left a probe unanswered, or has had a job and used no CPU time. */
static double silence(const struct worker *worker) {
    if (worker->is_probing)
        return worker->since_probe;
    return worker->state == WORKER_BUSY ? worker->without_cpu : 0;
}

bool worker_is_ready(const struct worker *worker) {
    return (worker->state == WORKER_IDLE || worker->state == WORKER_BUSY) &&
           silence(worker) < UNREADY_SECONDS && !is_stopped_or_dead(worker);
}

void worker_replace(struct worker *worker, enum restart_cause cause) {
    if (worker->state == WORKER_KILLED)
        return;
    LOG(worker, "worker %d is replaced (%s)", worker->id, restart_cause_names[cause]);
    worker->supervisor->restarts[cause]++;
    if (worker->state == WORKER_STARTING)
        note_failed_start(worker, 1, "The last one hung while starting.");
    kill(worker->id, SIGKILL);
    enter(worker, WORKER_KILLED);
}

static bool send_task(struct worker *worker, const struct task *task) {
    bool sent = channel_send(worker->channel, task, sizeof *task, task->file);
    if (!sent)
        worker_replace(worker, RESTART_DIED);
    return sent;
}

bool worker_assign(struct worker *worker, struct pool_job *job) {
    if (!send_task(worker, &job->task))
        return false;
    enter(worker, WORKER_BUSY);
    worker->job = job;
    worker->without_cpu = 0;
    worker->cpu = worker->cpu_before_job = cpu_seconds(worker);
    job->waited = seconds_now() - job->submitted_at;
    return true;
}

static void on_started(struct worker *worker, const struct reply *reply) {
    struct supervisor *supervisor = worker->supervisor;
    if (reply->failed) {
        LOG(worker, "worker %d cannot start: %s", worker->id, reply->error.detail);
        reap(worker, 0);
        note_failed_start(worker, MOST_FAILED_STARTS, reply->error.detail);
        if (supervisor->fork_main || reply->error.code == ERROR_BAD_EFFECT)
            supervisor->start_error = reply->error;
        return;
    }
    LOG(worker, "worker %d is ready on %s", worker->id, reply->renderer);
    memcpy(supervisor->renderer, reply->renderer, sizeof supervisor->renderer);
    worker->failed_starts = 0;
    enter(worker, WORKER_IDLE);
}

static struct pool_job *on_death(struct worker *worker, enum channel_event event) {
    struct worker dead = *worker;
    int status = reap(worker, 0);
    bool lacked_memory = WIFEXITED(status) && WEXITSTATUS(status) == EXIT_OUT_OF_MEMORY;
    char cause[64] = "it stopped responding", sentence[128];
    if (dead.state != WORKER_KILLED) {
        if (lacked_memory || WIFSIGNALED(status))
            snprintf(cause, sizeof cause, "%s",
                     lacked_memory ? "out of memory" : strsignal(WTERMSIG(status)));
        else
            snprintf(cause, sizeof cause, "exit status %d", WEXITSTATUS(status));
        LOG(worker, "worker %d died (%s)", dead.id, cause);
        worker->supervisor->restarts[lacked_memory ? RESTART_SPENT : RESTART_DIED]++;
    }
    snprintf(sentence, sizeof sentence, "The last one died (%s).", cause);
    if (dead.state == WORKER_STARTING)
        note_failed_start(worker, 1, sentence);
    if (dead.job && worker->supervisor->fork_main)
        pool_job_fail(dead.job, ERROR_WORKER_DIED,
                      "The process that rendered it died (%s). If memory ran out, lower --jobs.",
                      cause);
    else if (!dead.job || dead.is_probing || event == CHANNEL_CLOSED_UNREAD)
        return dead.job; /* it never began, so it did not cause the death */
    else if (!lacked_memory)
        pool_job_fail(dead.job, ERROR_WORKER_DIED,
                      "The worker died while rendering this (%s). Try again, or ask for less.",
                      cause);
    else if (memory_ulimit())
        pool_job_fail(dead.job, ERROR_TOO_LARGE,
                      "This needs more memory than a worker may have. Ask for less, or raise %s or "
                      "--worker-memory.",
                      memory_ulimit());
    else
        pool_job_fail(dead.job, ERROR_TOO_LARGE,
                      "This needs more than a worker's %zu MiB of memory. Ask for less, or raise "
                      "--worker-memory.",
                      worker->supervisor->setup.memory >> 20);
    return NULL;
}

/* Returns the job if it was declined. */
static struct pool_job *on_result(struct worker *worker, const struct reply *reply, int result) {
    struct pool_job *declined = reply->declined ? worker->job : NULL;
    if (declined)
        declined->is_long = true;
    worker->supervisor->shaders.hits += reply->shaders.hits;
    worker->supervisor->shaders.misses += reply->shaders.misses;
    if (worker->job && !declined)
        finish(worker->job, reply, result);
    else if (result >= 0)
        close(result);
    worker->job = NULL;
    worker->last_used = seconds_now();
    worker->since_probe = 0;
    if (worker->state == WORKER_BUSY)
        enter(worker, WORKER_IDLE);
    return declined;
}

struct pool_job *worker_receive(struct worker *worker) {
    struct reply reply;
    int result = -1;
    bool has_result = worker->job && !worker->is_probing;
    enum channel_event event =
        channel_receive(worker->channel, &reply, sizeof reply, has_result ? &result : NULL);
    if (event != CHANNEL_MESSAGE)
        return on_death(worker, event);
    struct pool_job *declined = NULL;
    if (worker->state == WORKER_STARTING)
        on_started(worker, &reply);
    else if (worker->is_probing) /* a probe is answered before a job that was sent after it */
        worker->is_probing = reply.needs_restart;
    else
        declined = on_result(worker, &reply, result);
    if (reply.needs_restart)
        worker_replace(worker, RESTART_SPENT);
    return declined;
}

void worker_check(struct worker *worker) {
    if (worker->state == WORKER_ABSENT || worker->state == WORKER_KILLED)
        return;
    double cpu = cpu_seconds(worker);
    worker->in_state += CHECK_SECONDS;
    worker->since_probe += CHECK_SECONDS;
    worker->stopped = is_stopped_or_dead(worker) ? worker->stopped + CHECK_SECONDS : 0;
    worker->without_cpu = cpu > worker->cpu || cpu < 0 ? 0 : worker->without_cpu + CHECK_SECONDS;
    worker->cpu = cpu;

    if (worker->stopped > UNREADY_SECONDS || silence(worker) > STUCK_SECONDS ||
        (worker->state == WORKER_STARTING && worker->in_state > START_SECONDS)) {
        worker_replace(worker, RESTART_STUCK);
    } else if (worker->state == WORKER_BUSY && !worker->job && worker->in_state > ORPHAN_SECONDS) {
        worker_replace(worker, RESTART_CANCELLED);
    } else if (worker->state == WORKER_IDLE && !worker->is_probing &&
               worker->since_probe >= PROBE_SECONDS) {
        worker->is_probing = send_task(worker, &(struct task){-1, TASK_PROBE});
        worker->since_probe = 0;
    }
}
