/* The files that Make builds into the program, by their paths in the source tree. */
#pragma once

#include <stddef.h>

struct embedded_file {
    const char *path;
    const char *data; /* followed by a zero byte */
    size_t size;
};

/* Sorted by path; the last entry's path is NULL. */
extern const struct embedded_file embedded_files[];

/* NULL when there is no such file. */
const struct embedded_file *embedded_find(const char *path);
