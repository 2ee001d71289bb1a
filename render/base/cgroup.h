/* What a container may use, which the kernel's counts of cores and memory do not show. */
#pragma once

/* The tightest limits of a group and those above it, in version 1 or 2. INFINITY for none. */
struct cgroup_limits {
    double cores, bytes;
};

/* `membership` is a file like /proc/self/cgroup, and `root` a folder like /sys/fs/cgroup. */
struct cgroup_limits cgroup_read(const char *membership, const char *root);

/* Those of this process, read once. */
struct cgroup_limits cgroup_own(void);

/* The bytes of memory that this process and the others in its cgroup may use together. */
double memory_size(void);
