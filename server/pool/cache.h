/* Results that are kept, and those being made, so that no job is done twice. */
#pragma once

#include "server/pool/fingerprint.h"
#include "server/pool/pool.h"

struct cache;

enum cache_outcome {
    CACHE_UNASKED,
    CACHE_HIT,
    CACHE_MISS,
    CACHE_SHARED, /* an identical job was under way */
    CACHE_BYPASS,
    CACHE_OUTCOMES
};

/* One lower-case word each, and NULL for CACHE_UNASKED. */
extern const char *const cache_outcome_names[CACHE_OUTCOMES];

/* A job that goes through the cache. The submitter owns it, and fills in the first three. */
struct ticket {
    struct job job;
    struct digest key;
    /* Called with the job's context. A result is kept only if the key still stands for it. */
    bool (*key_holds)(void *context);
    enum cache_outcome outcome;

    bool is_pending; /* submitted, and not yet finished */
    bool is_cancelled;

    struct flight *flight;
    LIST_ENTRY(ticket) link;
};

/* Whether a worker ran for this very ticket. */
bool ticket_has_own_worker(const struct ticket *ticket);

/* Keeps at most `bytes`; with 0 every job bypasses it. Stop the pool before the scope ends. */
struct cache *cache_create(struct scope *scope, struct pool *pool, size_t bytes);

/* Fails if the pool has no room. A hit has its reply at once and `finished` is not called. */
void cache_submit(struct scope *scope, struct cache *cache, struct ticket *ticket, bool bypass);
/* Fails a pending ticket. Its render is given up unless another ticket waits for it. */
void cache_cancel(struct ticket *ticket);

struct cache_use {
    size_t count, bytes;
};

struct cache_use cache_use(const struct cache *cache);
