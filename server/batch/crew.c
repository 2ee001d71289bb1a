#include "server/batch/crew.h"

#include "server/batch/hand.h"
#include "server/descriptor.h"
#include "server/pool/channel.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct hand {
    pid_t id; /* 0 if there is no process */
    int channel;
    size_t job;
};

static void release_signals(void *mask) {
    sigprocmask(SIG_SETMASK, mask, NULL);
}

/* Readable once a signal asks to stop. It is never read, so the signal acts when it is released. */
static int hold_signals(struct scope *scope) {
    static const int numbers[] = {SIGHUP, SIGINT, SIGTERM, SIGPIPE};
    sigset_t stops, *before = NEW(scope, sigset_t, 1);
    sigemptyset(&stops);
    for (size_t i = 0; i < COUNT(numbers); i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&stops, numbers[i]);
    }
    sigprocmask(SIG_BLOCK, &stops, before);
    scope_defer(scope, release_signals, before);
    return descriptor_own(scope, signalfd(-1, &stops, SFD_CLOEXEC), "watch for signals");
}

static void hire(struct scope *scope, const struct crew_plan *plan, struct hand *hand) {
    int ends[2];
    system_check(scope, socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends),
                 "start a process");
    pid_t id = fork();
    if (id == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        close(ends[0]);
        hand_work(plan, ends[1]);
    }
    close(ends[1]);
    if (id < 0)
        close(ends[0]);
    *hand = (struct hand){system_check(scope, id, "start a process"), ends[0]};
}

/* Returns how the process ended. */
static int dismiss(struct hand *hand) {
    int status = 0;
    if (hand->id) {
        kill(hand->id, SIGKILL);
        close(hand->channel);
        TEMP_FAILURE_RETRY(waitpid(hand->id, &status, 0));
    }
    hand->id = 0;
    return status;
}

static void dismiss_at_end(void *hand) {
    dismiss(hand);
}

static struct outcome receive(struct scope *scope, const struct crew_plan *plan,
                              struct hand *hand) {
    struct hand_reply reply;
    int file = -1;
    if (channel_receive(hand->channel, &reply, sizeof reply, &file) == CHANNEL_MESSAGE)
        return hand_read_reply(scope, &reply, file);
    int status = dismiss(hand);
    const char *input = plan->jobs[hand->job].input;
    struct outcome outcome = {.failed = true};
    error_set(&outcome.error, ERROR_WORKER_DIED, (struct place){.file = input},
              scope_format(scope,
                           "The process that rendered it died (%s). If memory ran out, lower "
                           "--jobs.",
                           WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited"));
    uses_add(scope, &outcome.uses, input, digest_file(scope, input));
    return outcome;
}

/* Returns the channel to wait on, or -1 if no job is left. */
static int assign(struct scope *scope, const struct crew_plan *plan, struct hand *hand,
                  size_t *next) {
    if (*next == plan->job_count) {
        dismiss(hand);
        return -1;
    }
    if (!hand->id)
        hire(scope, plan, hand);
    hand->job = (*next)++;
    channel_send(hand->channel, &hand->job, sizeof hand->job, -1); /* a death shows at the reply */
    return hand->channel;
}

bool crew_run(struct scope *scope, const struct crew_plan *plan) {
    size_t size = (size_t)plan->size, next = 0;
    struct pollfd *watches = NEW(scope, struct pollfd, size + 1);
    watches[size] = (struct pollfd){hold_signals(scope), POLLIN};
    signal(SIGCHLD, SIG_DFL); /* if ignored, a dead process's id could be reused before the kill */
    struct hand *hands = NEW(scope, struct hand, size);
    for (size_t i = 0; i < size; i++) {
        scope_defer(scope, dismiss_at_end, &hands[i]);
        watches[i] = (struct pollfd){assign(scope, plan, &hands[i], &next), POLLIN};
    }
    for (size_t done = 0; done < plan->job_count;) {
        system_check(scope, (int)TEMP_FAILURE_RETRY(poll(watches, size + 1, -1)), "wait");
        if (watches[size].revents)
            return false;
        for (size_t i = 0; i < size; i++) {
            if (!watches[i].revents)
                continue;
            struct scope *scratch = scope_create_child(scope);
            size_t job = hands[i].job;
            struct outcome outcome = receive(scratch, plan, &hands[i]);
            watches[i].fd = assign(scope, plan, &hands[i], &next);
            plan->take(scratch, plan->context, job, &outcome);
            scope_destroy(scratch);
            done++;
        }
    }
    return true;
}
