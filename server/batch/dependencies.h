/* The files that a render depends on, and whether they have changed since. */
#pragma once

#include "api/files/bundle.h"
#include "server/digest.h"

/* A file as it was at the render. The digest is empty if it was missing. */
struct dependency {
    const char *path, *digest;
};

VECTOR_TYPE(dependencies, struct dependency);

/* Appends copies, strings included. */
void dependencies_copy(struct scope *scope, struct dependencies *to,
                       const struct dependencies *from);
/* `bundle` may be NULL. */
void dependencies_add_bundle(struct scope *scope, struct dependencies *dependencies,
                             const struct bundle *bundle);

/* Remembers what it has seen of the disk, so that a shared file or folder is read once. */
struct disk_cache *disk_cache_create(struct scope *scope);

/* Whether all are still as they were, and no missing file has arrived in any spelling. */
bool dependencies_unchanged(struct scope *scope, const struct dependencies *dependencies,
                            struct disk_cache *cache);
