#include "render/base/cgroup.h"

#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The first or second number of a file. NAN if it is absent, "max" or -1, which mean no limit. */
static double number_in(const char *folder, const char *name, bool second) {
    char path[PATH_MAX + NAME_MAX], line[64] = "", *rest = line;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return NAN;
    double number = fgets(line, sizeof line, file) ? strtod(line, &rest) : 0;
    fclose(file);
    if (second)
        number = strtod(rest, NULL);
    return number > 0 ? number : NAN;
}

/* Each version lacks the other's files, and fmin ignores NAN. */
static void tighten(struct cgroup_limits *limits, const char *folder) {
    double cores = fmin(number_in(folder, "cpu.max", false) / number_in(folder, "cpu.max", true),
                        number_in(folder, "cpu.cfs_quota_us", false) /
                            number_in(folder, "cpu.cfs_period_us", false));
    double bytes = fmin(number_in(folder, "memory.max", false),
                        number_in(folder, "memory.limit_in_bytes", false));
    *limits = (struct cgroup_limits){fmin(limits->cores, cores), fmin(limits->bytes, bytes)};
}

/* A container may see its own group at the top, under none of the folders that its path names. */
static void read_ancestors(struct cgroup_limits *limits, const char *root, const char *controller,
                           const char *group) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s/%s%s", root, controller, strcmp(group, "/") ? group : "");
    size_t top = strlen(root) + 1 + strlen(controller);
    for (char *end = folder + strlen(folder); end && end >= folder + top;
         end = strrchr(folder, '/')) {
        *end = 0;
        tighten(limits, folder);
    }
}

struct cgroup_limits cgroup_read(const char *membership, const char *root) {
    struct cgroup_limits limits = {INFINITY, INFINITY};
    FILE *file = fopen(membership, "re");
    if (!file)
        return limits;
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) { /* ID:CONTROLLERS:GROUP */
        char *group = line;
        line[strcspn(line, "\n")] = 0;
        strsep(&group, ":");
        char *controllers = strsep(&group, ":");
        for (const char *name; group && (name = strsep(&controllers, ","));)
            if (!*name || strcmp(name, "cpu") == 0 || strcmp(name, "memory") == 0)
                read_ancestors(&limits, root, name, group);
    }
    fclose(file);
    return limits;
}

static struct cgroup_limits own;

static void read_own(void) {
    own = cgroup_read("/proc/self/cgroup", "/sys/fs/cgroup");
}

struct cgroup_limits cgroup_own(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_own);
    return own;
}

double memory_size(void) {
    return fmin(cgroup_own().bytes, (double)sysconf(_SC_PHYS_PAGES) * getpagesize());
}
