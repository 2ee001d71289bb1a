#include "server/pool/cache.h"

#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    MOST_ENTRIES = 4096, /* few enough to search one by one */
    SHARE_OF_FILES = 4   /* each entry is an open file, and connections need theirs */
};

/* A job that the pool is running, or the result of one. */
struct cache_entry {
    struct scope *scope;
    struct cache *cache;
    struct pool_job job;
    struct digest key;
    bool is_private; /* it bypasses the cache */
    LIST_HEAD(, cache_request) waiters;
    TAILQ_ENTRY(cache_entry) link;
};

const char *const cache_outcome_names[] = {NULL, "hit", "miss", "shared", "bypass"};

/* A file in memory takes whole pages. */
static size_t cost_of(const struct cache_entry *entry) {
    size_t page = (size_t)getpagesize();
    return (entry->job.reply.size + page - 1) / page * page + sizeof *entry;
}

static struct cache_entry *find(const struct cache_entries *entries, struct digest key) {
    struct cache_entry *entry = TAILQ_FIRST(entries);
    while (entry && (entry->is_private || !digests_equal(entry->key, key)))
        entry = TAILQ_NEXT(entry, link);
    return entry;
}

static void evict(struct cache *cache, struct cache_entry *entry) {
    TAILQ_REMOVE(&cache->kept, entry, link);
    cache->bytes -= cost_of(entry);
    cache->count--;
    close(entry->job.result);
    scope_destroy(entry->scope);
}

/* Copies of the file share an offset, which sending does not use. */
static void give_result(struct cache_request *request, const struct pool_job *job, bool copy) {
    request->job.reply = job->reply;
    request->job.result =
        copy && job->result >= 0 ? fcntl(job->result, F_DUPFD_CLOEXEC, 0) : job->result;
}

static void stop_waiting(struct cache_request *request) {
    LIST_REMOVE(request, link);
    request->awaited = NULL;
}

static void on_finished(void *context) {
    struct cache_entry *entry = context;
    struct cache *cache = entry->cache;
    struct cache_request *request = LIST_FIRST(&entry->waiters);
    bool keep = !entry->is_private && !entry->job.reply.failed && entry->job.result >= 0 &&
                cost_of(entry) <= cache->most_bytes &&
                request->key_is_current(request->job.context);
    while ((request = LIST_FIRST(&entry->waiters))) {
        stop_waiting(request);
        give_result(request, &entry->job, keep || !LIST_EMPTY(&entry->waiters));
        request->job.waited = entry->job.waited;
        request->job.finished(request->job.context);
    }
    TAILQ_REMOVE(&cache->running, entry, link);
    if (!keep) {
        scope_destroy(entry->scope);
        return;
    }
    TAILQ_INSERT_HEAD(&cache->kept, entry, link);
    cache->bytes += cost_of(entry);
    cache->count++;
    while (cache->bytes > cache->most_bytes || cache->count > cache->most_count)
        evict(cache, TAILQ_LAST(&cache->kept, cache_entries));
}

void cache_submit(struct scope *scope, struct cache *cache, struct cache_request *request,
                  bool bypass) {
    bypass |= !cache->most_bytes;
    struct cache_entry *entry = bypass ? NULL : find(&cache->kept, request->key);
    if (entry && strcmp(entry->job.reply.renderer, cache->pool->supervisor.renderer) == 0) {
        TAILQ_REMOVE(&cache->kept, entry, link);
        TAILQ_INSERT_HEAD(&cache->kept, entry, link);
        give_result(request, &entry->job, true);
        request->outcome = CACHE_HIT;
        return;
    }
    if (entry) /* a worker that was replaced has come back on another device */
        evict(cache, entry);
    entry = bypass ? NULL : find(&cache->running, request->key);
    if (entry) {
        request->outcome = CACHE_SHARED;
        /* The queue's length does not bound those that share a job, so they keep no body. */
        (void)!ftruncate(request->job.task.file, 0);
    } else {
        pool_check_room(scope, cache->pool);
        request->outcome = bypass ? CACHE_BYPASS : CACHE_MISS;
        struct scope *own = scope_create();
        entry = NEW(own, struct cache_entry, 1);
        *entry = (struct cache_entry){
            own, cache, {request->job.task, on_finished, entry}, request->key, bypass};
        TAILQ_INSERT_HEAD(&cache->running, entry, link);
        pool_submit(cache->pool, &entry->job);
    }
    LIST_INSERT_HEAD(&entry->waiters, request, link);
    request->awaited = entry;
}

void cache_cancel(struct cache_request *request) {
    struct cache_entry *entry = request->awaited;
    if (!entry)
        return;
    request->is_cancelled = true;
    stop_waiting(request);
    const struct cache_request *other = LIST_FIRST(&entry->waiters);
    int *body = &entry->job.task.file;
    if (!other) {
        pool_cancel(entry->cache->pool, &entry->job);
        TAILQ_REMOVE(&entry->cache->running, entry, link);
        scope_destroy(entry->scope);
    } else if (*body == request->job.task.file) { /* which is about to be closed */
        dup3(*body, other->job.task.file, O_CLOEXEC);
        *body = other->job.task.file;
    }
    pool_job_fail(&request->job, ERROR_BAD_REQUEST,
                  "The client closed its connection before the answer. Keep both directions open.");
}

static void release(void *object) {
    struct cache *cache = object;
    while (cache->count)
        evict(cache, TAILQ_FIRST(&cache->kept));
}

struct cache *cache_create(struct scope *scope, struct pool *pool, size_t bytes) {
    struct rlimit files = {0};
    getrlimit(RLIMIT_NOFILE, &files);
    size_t share = files.rlim_cur / SHARE_OF_FILES;
    struct cache *cache = NEW(scope, struct cache, 1);
    *cache = (struct cache){pool, .most_bytes = bytes,
                            .most_count = share < MOST_ENTRIES ? share : MOST_ENTRIES};
    TAILQ_INIT(&cache->kept);
    TAILQ_INIT(&cache->running);
    scope_defer(scope, release, cache);
    return cache;
}
