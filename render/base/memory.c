#include "render/base/memory.h"

#include "render/base/geometry.h"
#include "render/base/log.h"

#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    LEAST_KEPT_BYTES = 64 << 20,
    MOST_KEPT_BYTES = 256 << 20, /* about what a render of 1920x1080 takes */
    KEPT_SHARE = 8 /* up to this many automatic workers are each allowed the same memory */
};

static struct sigaction earlier_actions[NSIG];
static const char *inherited_ulimit;

const char *memory_ulimit(void) {
    return inherited_ulimit;
}

void memory_exhausted(void) {
    if (inherited_ulimit)
        log_line("out of memory: ask for less, or raise %s", inherited_ulimit);
    else
        log_line("out of memory");
    _exit(EXIT_OUT_OF_MEMORY);
}

/*
 * Mesa uses many allocations unchecked and LLVM aborts, so errno still says why they crash. Any
 * other crash goes on to the earlier handler: a fault by recurring, a sent signal by being raised.
 */
static void on_crash(int number, siginfo_t *info, void *unused) {
    (void)unused;
    if (errno == ENOMEM)
        memory_exhausted();
    sigaction(number, &earlier_actions[number], NULL);
    if (info->si_code <= 0)
        raise(number);
}

static bool is_limited(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

void memory_keep_freed(void) {
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, MOST_KEPT_BYTES);
}

size_t memory_keep_within(size_t allowed) {
    size_t kept = (size_t)clamp((double)allowed / KEPT_SHARE, LEAST_KEPT_BYTES, MOST_KEPT_BYTES);
    mallopt(M_TRIM_THRESHOLD, (int)kept);
    return kept;
}

void memory_guard(void) {
    if (is_limited(RLIMIT_DATA))
        inherited_ulimit = "ulimit -d";
    if (is_limited(RLIMIT_AS)) {
        inherited_ulimit = "ulimit -v";
        mallopt(M_ARENA_MAX, 1); /* each thread's own would take 64 MiB of address space */
    }
    struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(SIGSEGV, &action, &earlier_actions[SIGSEGV]);
    sigaction(SIGABRT, &action, &earlier_actions[SIGABRT]);
}
