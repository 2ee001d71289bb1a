/* One request and its response. Whatever fails in its scope is answered as a problem document. */
#pragma once

#include "api/describe/describe.h"
#include "server/pool/cache.h"

#include <microhttpd.h>

#define SMALL_BODY_BYTES (64 << 10) /* a body up to this size is read whatever the load */

/* What the routes answer from. */
struct backend {
    struct pool *pool;
    const struct catalog *catalog;
    struct cache *cache;
    struct digest digest; /* of the program and its plugins */
    const struct access *access;
    struct metrics *metrics;
    struct assets *assets; /* or NULL */
};

enum timing {
    TIMING_QUEUE,
    TIMING_READ,
    TIMING_PREPARE,
    TIMING_RENDER,
    TIMING_TOTAL,
    TIMINGS
};

extern const char *const timing_names[TIMINGS];

struct header {
    const char *name, *value;
};

struct exchange {
    struct scope *scope;
    struct MHD_Connection *connection;
    const struct backend *backend;
    const char *id, *method, *path;
    const struct route *route; /* or NULL */
    double began_at;

    struct bytes chunk; /* the part of the body that has just arrived */
    size_t body_size;
    struct body_hash *body_hash; /* NULL drops the body; otherwise it goes to the task's file */
    struct digest assets_at_start;
    struct cache_request work;
    bool submitted;

    bool failed;
    struct error error;
    unsigned status;
    struct MHD_Response *response;
    VECTOR(struct header) headers; /* for the response, whether or not it is a problem */
};

struct route {
    struct operation operation;
    /* Called once the body is in. Sets `response`, or suspends and is called again on resuming. */
    void (*answer)(struct exchange *exchange);
    enum task_kind task; /* of a POST */
    bool is_polled;      /* by machines or browsers, so only its failures are logged */
};

/* Neither text is copied. */
void exchange_add_header(struct exchange *exchange, const char *name, const char *value);
/* NULL when the request has no such header. */
const char *exchange_header(const struct exchange *exchange, const char *name);
/* Whether the client waits to be asked for the body. */
bool exchange_expects_continue(const struct exchange *exchange);
/* Its Content-Length, or -1. */
double exchange_declared_size(const struct exchange *exchange);

/* Whether a worker ran for this very request. */
bool exchange_had_worker(const struct exchange *exchange);
/* So far. 0 for a stage that it did not run. */
double exchange_seconds(const struct exchange *exchange, enum timing stage);

void exchange_answer_text(struct exchange *exchange, const char *media_type, const char *text);
/* Frees the body. The rest of it is read and dropped, so that the client gets to see the error. */
void exchange_fail(struct exchange *exchange, const struct error *error);
/* Queues the response, or the error as an RFC 9457 problem document. */
enum MHD_Result exchange_respond(struct exchange *exchange);

unsigned problem_status(enum error_code code);
