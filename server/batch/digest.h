/* SHA-256 in hexadecimal, by which a run knows what has changed. */
#pragma once

#include "api/files/bundle.h"

const char *digest_pieces(struct scope *scope, const struct bytes *pieces, size_t count);
/* Lists that differ only in where one name ends have different digests. */
const char *digest_names(struct scope *scope, const struct names *names);
/* Empty if `path` is not a plain file that can be read. */
const char *digest_file(struct scope *scope, const char *path);

/* A file that a render depends on, as it was then. The digest is empty if it was missing. */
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
