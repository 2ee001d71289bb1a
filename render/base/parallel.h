/* One pool of threads for the process, started at first use. */
#pragma once

/* The cores that this process may use, by its affinity and its cgroup's quota. */
int core_count(void);

/*
 * Calls `task` once for each index below `count`, on all cores, and waits for them. Tasks must
 * not fail or start a loop of their own, and only one thread at a time may call this.
 */
void parallel_for(int count, void (*task)(void *context, int index), void *context);
