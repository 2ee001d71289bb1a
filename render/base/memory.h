/* Running out of memory ends the process, with a message and a status of its own. */
#pragma once

#include <stdnoreturn.h>

enum {
    EXIT_OUT_OF_MEMORY = 3,
    KEPT_BYTES = 256 << 20 /* about what a render of 1920x1080 takes */
};

noreturn void memory_exhausted(void);

/* Makes a library that crashes on a failed allocation end in the same way. Call it once, first. */
void memory_guard(void);

/* Keeps up to KEPT_BYTES of freed memory for reuse: fresh pages cost as much as painting them. */
void memory_keep_freed(void);

/* "ulimit -v" or "ulimit -d" if the process is under that limit, or else NULL. */
const char *memory_ulimit(void);
