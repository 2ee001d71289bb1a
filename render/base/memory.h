/* Running out of memory ends the process, with a message and a status of its own. */
#pragma once

#include <stddef.h>
#include <stdnoreturn.h>

enum {
    EXIT_OUT_OF_MEMORY = 3
};

noreturn void memory_exhausted(void);

/* Makes a library that crashes on a failed allocation end in the same way. Call it once, first. */
void memory_guard(void);

/* Keeps up to 256 MiB of freed memory for reuse: fresh pages cost as much as painting them. */
void memory_keep_freed(void);

/* Lowers that for a process that may allocate only `allowed` bytes. Returns what it now keeps. */
size_t memory_keep_within(size_t allowed);

/* "ulimit -v" or "ulimit -d" if the process is under that limit, or else NULL. */
const char *memory_ulimit(void);
