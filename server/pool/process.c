#include "server/pool/process.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Runs this very binary, even if its file has since been replaced. Returns 0 or an errno. */
static int spawn(pid_t *id, int channel) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, channel, STDIN_FILENO);

    char *words[] = {"tarn", "worker", NULL};
    int reason = posix_spawn(id, "/proc/self/exe", &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return reason;
}

bool process_start(struct process *process, const struct worker_setup *setup) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    process->channel = ends[0];
    int reason = channel_send(ends[0], setup, sizeof *setup, setup->plugins)
                     ? spawn(&process->id, ends[1])
                     : errno;
    close(ends[1]);
    if (reason)
        close(ends[0]);
    errno = reason;
    return !reason;
}

bool process_is_halted(const struct process *process) {
    siginfo_t info = {0};
    waitid(P_PID, (id_t)process->id, &info, WSTOPPED | WEXITED | WNOHANG | WNOWAIT);
    return info.si_pid != 0;
}

double process_work(const struct process *process) {
    clockid_t clock = 0;
    struct timespec used;
    if (clock_getcpuclockid(process->id, &clock) != 0 || clock_gettime(clock, &used) != 0)
        return -1;
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

int process_end(const struct process *process, int patience) {
    shutdown(process->channel, SHUT_WR);
    poll(&(struct pollfd){.fd = process->channel}, 1, patience);
    kill(process->id, SIGKILL);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(process->id, &status, 0));
    close(process->channel);
    return status;
}
