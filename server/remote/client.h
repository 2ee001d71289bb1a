/* Calls to a service over HTTP. */
#pragma once

#include "api/files/multipart.h"

struct client;

struct response {
    long status;
    const char *headers;
    struct bytes body;
};

/* Lives as long as the scope, and fails into it. Sends TARN_TOKEN, if set, as a bearer token. */
struct client *client_create(struct scope *scope, const char *url);

/*
 * Posts `parts` as a form, or gets `route` if they are NULL. Waits for a service that is busy.
 * Follows no redirect.
 */
struct response client_call(struct client *client, const char *route, const struct parts *parts);

/* Gets `route` once, with a new client, within `seconds`. A local one ignores http_proxy. */
struct response client_probe(struct client *client, const char *route, long seconds, bool is_local);

/* The URL without any password, for messages. */
const char *client_name(const struct client *client);

/* NULL if there is no such header. */
const char *response_header(struct scope *scope, const struct response *response, const char *name);
