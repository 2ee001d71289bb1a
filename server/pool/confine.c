#include "server/pool/confine.h"

#include "server/descriptor.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    MOST_FILES = 1024,
    NO_CORE = 1 /* unlike 0, this also stops a dump into a pipe */
};

/* The columns of /proc/self/statm. */
enum column {
    RESIDENT = 1,
    SHARED = 2,
    DATA = 5,
    COLUMNS
};

static void measure(size_t bytes[COLUMNS]) {
    char line[256] = "", *rest = line;
    int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        (void)!read(file, line, sizeof line - 1);
        close(file);
    }
    for (int i = 0; i < COLUMNS; i++)
        bytes[i] = strtoul(rest, &rest, 10) * (size_t)getpagesize();
}

size_t resident_bytes(void) {
    size_t bytes[COLUMNS];
    measure(bytes);
    return bytes[RESIDENT] - bytes[SHARED];
}

static void lower(struct scope *scope, int resource, rlim_t most) {
    struct rlimit limit = {0};
    system_check(scope, getrlimit(resource, &limit), "read a resource limit");
    limit.rlim_cur = limit.rlim_max = most < limit.rlim_max ? most : limit.rlim_max;
    system_check(scope, setrlimit(resource, &limit), "set a resource limit");
}

void confine_process(struct scope *scope) {
    system_check(scope, prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "give up new privileges");
    lower(scope, RLIMIT_CORE, NO_CORE);
    lower(scope, RLIMIT_NOFILE, MOST_FILES);
    int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    if (score >= 0) {
        (void)!write(score, "1000", 4);
        close(score);
    }
}

/*
 * GPU drivers reserve vast address space, so the limit is on writable memory alone. Sanitizers
 * reserve that too, so it counts from what is there already.
 */
void confine_memory(struct scope *scope, size_t bytes) {
    size_t now[COLUMNS];
    measure(now);
    lower(scope, RLIMIT_DATA, now[DATA] + bytes);
    signal(SIGXFSZ, SIG_IGN);
    lower(scope, RLIMIT_FSIZE, bytes);
}
