/* One pool of threads for the process, started at first use. */
#pragma once

#include "render/base/geometry.h"
#include "render/base/scope.h"

/*
 * For a function whose loops gain from wider vectors: it is compiled a second time, for the
 * processors that have them. The results are the same.
 */
#if defined(__x86_64__) && !defined(__clang__)
#define WIDE_LOOPS __attribute__((target_clones("avx2", "default"), flatten))
#else
#define WIDE_LOOPS
#endif

/* The cores that this process may use, by its affinity and its cgroup's quota. */
int core_count(void);

/*
 * Calls `task` once for each index below `count`, on all cores, and waits for them. A task may
 * start a loop of its own, but must not fail.
 */
void parallel_for(int count, void (*task)(void *context, int index), void *context);

/* The same for bands of an area's rows, which are thin enough that all cores get some. */
void parallel_bands(struct rect area, void (*task)(void *context, struct rect band), void *context);

typedef void scoped_task(struct scope *scope, void *context, int index);

/*
 * Like parallel_for, for tasks that may fail. Each gets its own child of `scope`, which outlives
 * the call. Once all have ended, this fails as the first of them did, by index.
 */
void parallel_try(struct scope *scope, int count, scoped_task *task, void *context);
