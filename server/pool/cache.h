/* Results that are kept, and those being made, so that no job is done twice. */
#pragma once

#include "server/digest.h"
#include "server/pool/pool.h"

enum cache_outcome {
    CACHE_UNASKED,
    CACHE_HIT,
    CACHE_MISS,
    CACHE_SHARED, /* an identical job was under way */
    CACHE_BYPASS,
    CACHE_OUTCOMES
};

/* NULL for CACHE_UNASKED. */
extern const char *const cache_outcome_names[CACHE_OUTCOMES];

/* A job that goes through the cache. The submitter owns it, and fills in the first three. */
struct cache_request {
    struct pool_job job;
    struct digest key;
    /* Gets the job's context. False if something in the key changed during the render. */
    bool (*key_is_current)(void *context);

    enum cache_outcome outcome;
    bool is_cancelled;
    struct cache_entry *awaited; /* NULL unless it is waiting */
    LIST_ENTRY(cache_request) link;
};

/* Only cache.c writes these. */
struct cache {
    struct pool *pool;
    size_t bytes, most_bytes, count, most_count;          /* of the kept entries */
    TAILQ_HEAD(cache_entries, cache_entry) kept, running; /* the most recently used first */
};

/* Keeps at most `bytes`; with 0 every job bypasses it. Stop the pool before the scope ends. */
struct cache *cache_create(struct scope *scope, struct pool *pool, size_t bytes);

/* Fails if the pool has no room. A hit has its reply at once and `finished` is not called. */
void cache_submit(struct scope *scope, struct cache *cache, struct cache_request *request,
                  bool bypass);
/* Fails a waiting request. Its render is given up unless another request waits for it. */
void cache_cancel(struct cache_request *request);
