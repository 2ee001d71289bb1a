/* The plugins as the front read them, so that every worker has the same whatever the disk holds. */
#pragma once

#include "api/files/bundle.h"

/* A file in memory, owned by the scope. `files` may be NULL. */
int snapshot_create(struct scope *scope, const struct bundle *files);

/* Takes over the descriptor. */
struct bundle *snapshot_read(struct scope *scope, int snapshot);
