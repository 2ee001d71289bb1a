/* File descriptors in the manner of scopes. */
#pragma once

#include "render/base/scope.h"

/* Fails with "Cannot `action`" and the reason in errno if `result` is negative. Returns it. */
int system_check(struct scope *scope, int result, const char *action);

/* Checks `descriptor` as above, and closes it when the scope ends. */
int descriptor_own(struct scope *scope, int descriptor, const char *action);

/* Writes all the pieces in order. Returns 0, or -1 with errno set. */
int descriptor_write(int descriptor, const struct bytes *pieces, size_t count);

/* An empty file in memory, owned by the scope. */
int memory_file_create(struct scope *scope, const char *name);
void memory_file_add(struct scope *scope, int file, const struct bytes *pieces, size_t count);
/* The whole of a file that is not empty, for as long as the scope lives. */
struct bytes memory_file_map(struct scope *scope, int file);
