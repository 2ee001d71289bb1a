#include "server/pool/cache.h"

#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    MOST_ENTRIES = 4096, /* few enough to search one by one */
    SHARE_OF_FILES = 4   /* each entry is an open file, and connections need theirs */
};

struct entry {
    struct scope *scope;
    struct digest key;
    struct reply reply;
    int file;
    TAILQ_ENTRY(entry) link;
};

struct cache {
    struct pool *pool;
    size_t bytes, most_bytes, count, most_count;
    TAILQ_HEAD(entries, entry) entries; /* the most recently used first */
    LIST_HEAD(, ticket) leaders;
};

static bool same_key(const struct digest *a, const struct digest *b) {
    return memcmp(a->bytes, b->bytes, sizeof a->bytes) == 0;
}

/* A file in memory takes whole pages. */
static size_t cost_of(const struct reply *reply) {
    size_t page = (size_t)getpagesize();
    return (reply->size + page - 1) / page * page + sizeof(struct entry);
}

/* The copies share an offset, which sending does not use. */
static int copy_of(int file) {
    return file < 0 ? -1 : fcntl(file, F_DUPFD_CLOEXEC, 0);
}

static void drop(struct cache *cache, struct entry *entry) {
    TAILQ_REMOVE(&cache->entries, entry, link);
    cache->bytes -= cost_of(&entry->reply);
    cache->count--;
    close(entry->file);
    scope_destroy(entry->scope);
}

static void keep(struct cache *cache, const struct digest *key, const struct job *job) {
    size_t cost = cost_of(&job->reply);
    int file = job->reply.failed || cost > cache->most_bytes ? -1 : copy_of(job->result);
    if (file < 0)
        return;
    struct scope *scope = scope_create();
    struct entry *entry = NEW(scope, struct entry, 1);
    *entry = (struct entry){scope, *key, job->reply, file};
    TAILQ_INSERT_HEAD(&cache->entries, entry, link);
    cache->bytes += cost;
    cache->count++;
    while (cache->bytes > cache->most_bytes || cache->count > cache->most_count)
        drop(cache, TAILQ_LAST(&cache->entries, entries));
}

static void hand_over(struct job *job, const struct reply *reply, int result) {
    job->reply = *reply;
    job->result = result;
}

static bool recall(struct cache *cache, struct ticket *ticket) {
    struct entry *entry = TAILQ_FIRST(&cache->entries);
    while (entry && !same_key(&entry->key, &ticket->key))
        entry = TAILQ_NEXT(entry, link);
    if (!entry)
        return false;
    /* A worker that was replaced may have come back on another device. */
    if (strcmp(entry->reply.renderer, pool_renderer(cache->pool)) != 0) {
        drop(cache, entry);
        return false;
    }
    TAILQ_REMOVE(&cache->entries, entry, link);
    TAILQ_INSERT_HEAD(&cache->entries, entry, link);
    hand_over(&ticket->job, &entry->reply, copy_of(entry->file));
    return true;
}

static bool follow(struct cache *cache, struct ticket *ticket) {
    struct ticket *leader = LIST_FIRST(&cache->leaders);
    while (leader && !same_key(&leader->key, &ticket->key))
        leader = LIST_NEXT(leader, link);
    if (!leader)
        return false;
    LIST_INSERT_HEAD(&leader->followers, ticket, link);
    /* Followers are not held to the queue's length, so they keep no body. */
    (void)!ftruncate(ticket->job.order.file, 0);
    return true;
}

static void on_finished(void *context) {
    struct ticket *leader = context;
    const struct job *errand = &leader->errand;
    LIST_REMOVE(leader, link);
    keep(leader->cache, &leader->key, errand);
    for (struct ticket *follower; (follower = LIST_FIRST(&leader->followers));) {
        LIST_REMOVE(follower, link);
        hand_over(&follower->job, &errand->reply, copy_of(errand->result));
        follower->job.finished(follower->job.context);
    }
    hand_over(&leader->job, &errand->reply, errand->result);
    leader->job.waited = errand->waited;
    leader->job.finished(leader->job.context);
}

void cache_submit(struct scope *scope, struct cache *cache, struct ticket *ticket, bool bypass) {
    if (bypass || !cache->most_bytes) {
        ticket->outcome = CACHE_BYPASS;
        pool_submit(scope, cache->pool, &ticket->job);
    } else if (recall(cache, ticket)) {
        ticket->outcome = CACHE_HIT;
    } else if (follow(cache, ticket)) {
        ticket->outcome = CACHE_SHARED;
    } else {
        ticket->outcome = CACHE_MISS;
        ticket->cache = cache;
        ticket->errand = (struct job){ticket->job.order, on_finished, ticket};
        pool_submit(scope, cache->pool, &ticket->errand);
        LIST_INSERT_HEAD(&cache->leaders, ticket, link);
    }
}

static void release(void *object) {
    struct cache *cache = object;
    while (cache->count)
        drop(cache, TAILQ_FIRST(&cache->entries));
}

struct cache *cache_create(struct scope *scope, struct pool *pool, size_t bytes) {
    struct rlimit files = {0};
    getrlimit(RLIMIT_NOFILE, &files);
    size_t share = files.rlim_cur / SHARE_OF_FILES;
    struct cache *cache = NEW(scope, struct cache, 1);
    *cache = (struct cache){pool, .most_bytes = bytes,
                            .most_count = share < MOST_ENTRIES ? share : MOST_ENTRIES};
    TAILQ_INIT(&cache->entries);
    scope_defer(scope, release, cache);
    return cache;
}

struct cache_use cache_use(const struct cache *cache) {
    return (struct cache_use){cache->count, cache->bytes};
}
