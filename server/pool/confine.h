/* What a worker does to itself, so that one request cannot harm the machine or the front. */
#pragma once

#include "render/base/scope.h"

/* No new privileges, no core dump, few files, and first in line when the kernel lacks memory. */
void confine_process(struct scope *scope);

/* Lets the process allocate `bytes` more than it has now, and write no larger file. */
void confine_memory(struct scope *scope, size_t bytes);

/* The memory that the process really holds, apart from mapped files. */
size_t resident_bytes(void);
