/* One request and its response. Whatever fails in its scope is answered as a problem document. */
#pragma once

#include "api/describe/describe.h"
#include "server/pool/cache.h"

#include <microhttpd.h>

struct exchange;

/* What the routes answer from. */
struct backend {
    struct pool *pool;
    const struct catalog *catalog;
    struct cache *cache;
    struct digest digest; /* of the service itself */
    const struct access *access;
    struct metrics *metrics;
    struct assets *assets; /* or NULL */
};

struct route {
    struct operation operation;
    /* Called once the headers are in, to open `body_file`. NULL ignores the body. */
    void (*begin)(struct exchange *exchange);
    /* Called once the body is in. To answer later, suspend, and return NULL until resumed. */
    struct MHD_Response *(*answer)(struct exchange *exchange);
    bool is_polled; /* by machines or browsers, so only its failures are logged */
};

struct header {
    const char *name, *value;
};

struct exchange {
    struct scope *scope;
    struct MHD_Connection *connection;
    struct backend backend;
    const char *id, *method, *path;
    const struct route *route;
    double began_at;

    struct bytes chunk; /* the part of the body that has just arrived */
    size_t body_size;
    int body_file;                   /* -1 drops the body */
    struct fingerprint *fingerprint; /* or NULL */

    struct digest assets_at_start;
    struct ticket ticket;
    bool submitted;

    bool failed;
    struct error error;
    unsigned status;
    struct MHD_Response *response;
    VECTOR(struct header) headers; /* for the response, whether or not it is a problem */
};

/* Neither text is copied. */
void exchange_add_header(struct exchange *exchange, const char *name, const char *value);
/* NULL when the request has no such header. */
const char *exchange_header(const struct exchange *exchange, const char *name);

/* Whether the client waits to be asked for the body. */
bool exchange_holds_body_back(const struct exchange *exchange);
/* Its Content-Length, or -1. */
double exchange_declared_size(const struct exchange *exchange);

/* Frees the body. The rest of it is read and dropped, so that the client gets to see the error. */
void exchange_fail(struct exchange *exchange, const struct error *error);

/* Once the headers are judged: asks for the body, or answers a refusal at once. */
enum MHD_Result exchange_admit(struct exchange *exchange);

/* libmicrohttpd's access handler and its completion callback. */
enum MHD_Result exchange_continue(void *backend, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *chunk, size_t *chunk_size, void **state);
void exchange_end(void *unused, struct MHD_Connection *connection, void **state,
                  enum MHD_RequestTerminationCode reason);
