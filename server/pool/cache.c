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

/* A job that the pool has, and the tickets that wait for it. */
struct flight {
    struct scope *scope;
    struct cache *cache;
    struct job job;
    struct digest key;
    bool is_private; /* it bypasses the cache */
    LIST_HEAD(, ticket) tickets;
    LIST_ENTRY(flight) link;
};

struct cache {
    struct pool *pool;
    size_t bytes, most_bytes, count, most_count;
    TAILQ_HEAD(entries, entry) entries; /* the most recently used first */
    LIST_HEAD(, flight) flights;
};

const char *const cache_outcome_names[] = {NULL, "hit", "miss", "shared", "bypass"};

bool ticket_has_own_worker(const struct ticket *ticket) {
    return ticket->outcome == CACHE_MISS || ticket->outcome == CACHE_BYPASS;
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
    while (entry && !digests_equal(entry->key, ticket->key))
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

static void board(struct flight *flight, struct ticket *ticket) {
    LIST_INSERT_HEAD(&flight->tickets, ticket, link);
    ticket->flight = flight;
    ticket->is_pending = true;
}

static void leave(struct ticket *ticket) {
    LIST_REMOVE(ticket, link);
    ticket->is_pending = false;
}

static void end_flight(struct flight *flight) {
    LIST_REMOVE(flight, link);
    scope_destroy(flight->scope);
}

static bool follow(struct cache *cache, struct ticket *ticket) {
    struct flight *flight = LIST_FIRST(&cache->flights);
    while (flight && (flight->is_private || !digests_equal(flight->key, ticket->key)))
        flight = LIST_NEXT(flight, link);
    if (!flight)
        return false;
    board(flight, ticket);
    /* Followers are not held to the queue's length, so they keep no body. */
    (void)!ftruncate(ticket->job.order.file, 0);
    return true;
}

static void on_finished(void *context) {
    struct flight *flight = context;
    const struct job *job = &flight->job;
    const struct ticket *any = LIST_FIRST(&flight->tickets);
    if (!flight->is_private && any->key_holds(any->job.context))
        keep(flight->cache, &flight->key, job);
    for (struct ticket *ticket; (ticket = LIST_FIRST(&flight->tickets));) {
        leave(ticket);
        bool is_last = LIST_EMPTY(&flight->tickets);
        hand_over(&ticket->job, &job->reply, is_last ? job->result : copy_of(job->result));
        ticket->job.waited = job->waited;
        ticket->job.finished(ticket->job.context);
    }
    end_flight(flight);
}

static void launch(struct cache *cache, struct ticket *ticket) {
    struct scope *own = scope_create();
    struct flight *flight = NEW(own, struct flight, 1);
    *flight = (struct flight){own,
                              cache,
                              {ticket->job.order, on_finished, flight},
                              ticket->key,
                              ticket->outcome == CACHE_BYPASS};
    LIST_INSERT_HEAD(&cache->flights, flight, link);
    board(flight, ticket);
    pool_submit(cache->pool, &flight->job);
}

void cache_submit(struct scope *scope, struct cache *cache, struct ticket *ticket, bool bypass) {
    bypass |= !cache->most_bytes;
    if (!bypass && recall(cache, ticket)) {
        ticket->outcome = CACHE_HIT;
    } else if (!bypass && follow(cache, ticket)) {
        ticket->outcome = CACHE_SHARED;
    } else {
        pool_check_room(scope, cache->pool);
        ticket->outcome = bypass ? CACHE_BYPASS : CACHE_MISS;
        launch(cache, ticket);
    }
}

void cache_cancel(struct ticket *ticket) {
    if (!ticket->is_pending)
        return;
    struct flight *flight = ticket->flight;
    ticket->is_cancelled = true;
    leave(ticket);
    const struct ticket *heir = LIST_FIRST(&flight->tickets);
    int *body = &flight->job.order.file;
    if (!heir) {
        pool_cancel(flight->cache->pool, &flight->job);
        end_flight(flight);
    } else if (*body == ticket->job.order.file) { /* which is about to be closed */
        dup3(*body, heir->job.order.file, O_CLOEXEC);
        *body = heir->job.order.file;
    }
    job_fail(&ticket->job, ERROR_BAD_REQUEST,
             "The client closed its connection before the answer. Keep both directions open.");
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
