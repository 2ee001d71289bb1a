/* The files that a render depends on, and whether they have changed since. */
#pragma once

#include "api/files/bundle.h"
#include "server/digest.h"

/* A file as it was at the render. The digest is empty if it was missing. */
struct use {
    const char *path, *digest;
};

struct uses {
    struct use *items;
    size_t count, capacity;
};

/* Copies the strings. */
void uses_add(struct scope *scope, struct uses *uses, const char *path, const char *digest);
/* `bundle` may be NULL. */
void uses_add_bundle(struct scope *scope, struct uses *uses, const struct bundle *bundle);

/* Remembers what it has seen of the disk, so that a shared file or folder is read once. */
struct disk_cache;
struct disk_cache *disk_cache_create(struct scope *scope);

/* Whether all are still as they were, and no missing file has arrived in any spelling. */
bool uses_hold(struct scope *scope, const struct uses *uses, struct disk_cache *cache);
