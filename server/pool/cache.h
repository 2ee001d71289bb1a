/* Results that are kept, and those being made, so that no job is done twice. */
#pragma once

#include "server/pool/fingerprint.h"
#include "server/pool/pool.h"

struct cache;

enum cache_outcome {
    CACHE_BYPASS,
    CACHE_MISS,
    CACHE_SHARED, /* an identical job was under way */
    CACHE_HIT,
};

/* A job that goes through the cache. The submitter owns it, and fills in `job` and `key`. */
struct ticket {
    struct job job;
    struct digest key;
    enum cache_outcome outcome;

    struct cache *cache;
    struct job errand; /* what the pool has, for this ticket and its followers */
    LIST_HEAD(, ticket) followers;
    LIST_ENTRY(ticket) link;
};

/* Keeps at most `bytes`; with 0 every job bypasses it. Stop the pool before the scope ends. */
struct cache *cache_create(struct scope *scope, struct pool *pool, size_t bytes);

/* As `pool_submit`, except that a hit has its reply at once and `finished` is not called. */
void cache_submit(struct scope *scope, struct cache *cache, struct ticket *ticket, bool bypass);

struct cache_use {
    size_t count, bytes;
};

struct cache_use cache_use(const struct cache *cache);
