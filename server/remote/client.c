#include "server/remote/client.h"

#include "render/base/log.h"
#include "server/descriptor.h"
#include "server/remote/libcurl.h"
#include "server/token.h"
#include "server/version.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    CONNECT_SECONDS = 30,
    PATIENCE_SECONDS = 120, /* with a service that says it is busy */
    TOO_MANY_REQUESTS = 429,
    UNAVAILABLE = 503
};

struct client {
    struct scope *scope;
    const struct libcurl *curl;
    const char *url;
    CURL *handle;
    struct curl_slist *headers;
    curl_mime *form;
    char problem[CURL_ERROR_SIZE];
};

/* Gathers what libcurl writes. */
struct sink {
    FILE *stream;
    char *data;
    size_t size;
};

#define SET(client, option, value) (client)->curl->easy_setopt((client)->handle, option, value)

static void release(void *object) {
    struct client *client = object;
    client->curl->easy_cleanup(client->handle);
    client->curl->mime_free(client->form);
    client->curl->slist_free_all(client->headers);
}

static const char *checked_url(struct scope *scope, const char *url) {
    if ((strncasecmp(url, "http://", strlen("http://")) != 0 &&
         strncasecmp(url, "https://", strlen("https://")) != 0) ||
        strpbrk(url, "?#"))
        fail(scope, ERROR_BAD_USAGE,
             "--server takes the service's URL with no query, as in http://127.0.0.1:8080.");
    int length = (int)strlen(url);
    return scope_format(scope, "%.*s", length - (url[length - 1] == '/'), url);
}

static void add_token(struct client *client, const char *token) {
    client->headers = client->curl->slist_append(
        NULL, scope_format(client->scope, "Authorization: Bearer %s", token));
    SET(client, CURLOPT_HTTPHEADER, client->headers);
}

struct client *client_create(struct scope *scope, const char *url) {
    struct client *client = NEW(scope, struct client, 1);
    client->scope = scope;
    client->url = checked_url(scope, url);
    client->curl = libcurl_load(scope);
    client->handle = client->curl->easy_init();
    if (!client->handle)
        fail(scope, ERROR_INTERNAL, "Cannot start libcurl.");
    scope_defer(scope, release, client);
    SET(client, CURLOPT_ERRORBUFFER, client->problem);
    SET(client, CURLOPT_USERAGENT, "tarn/" VERSION);
    SET(client, CURLOPT_NOSIGNAL, 1L);
    SET(client, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    SET(client, CURLOPT_TCP_KEEPALIVE, 1L); /* a render has no deadline, but its machine may go */
    const char *token = token_from_environment(scope);
    if (token)
        add_token(client, token);
    return client;
}

const char *client_name(const struct client *client) {
    const char *at = strrchr(client->url, '@');
    return at ? at + 1 : client->url;
}

static void set_form(struct client *client, const struct parts *parts) {
    const struct libcurl *curl = client->curl;
    curl->mime_free(client->form);
    client->form = curl->mime_init(client->handle);
    vector_each (part, parts) {
        curl_mimepart *field = curl->mime_addpart(client->form);
        if (curl->mime_name(field, part->name) ||
            curl->mime_data(field, part->bytes.size ? (const char *)part->bytes.data : "",
                            part->bytes.size))
            fail(client->scope, ERROR_INTERNAL, "There is not enough memory for the upload.");
    }
    SET(client, CURLOPT_MIMEPOST, client->form);
}

static void close_sink(void *object) {
    struct sink *sink = object;
    fclose(sink->stream);
    free(sink->data);
}

static struct sink *open_sink(struct client *client, CURLoption option) {
    struct sink *sink = NEW(client->scope, struct sink, 1);
    sink->stream = open_memstream(&sink->data, &sink->size);
    system_check(client->scope, sink->stream ? 0 : -1, "make room for the answer");
    scope_defer(client->scope, close_sink, sink);
    SET(client, option, sink->stream);
    return sink;
}

static struct response perform(struct client *client) {
    struct sink *headers = open_sink(client, CURLOPT_HEADERDATA);
    struct sink *body = open_sink(client, CURLOPT_WRITEDATA);
    CURLcode code = client->curl->easy_perform(client->handle);
    if (code)
        fail(client->scope, code == CURLE_URL_MALFORMAT ? ERROR_BAD_USAGE : ERROR_INTERNAL,
             "There is no answer from %s: %s. Check the address, and that the service is running.",
             client_name(client),
             *client->problem ? client->problem : client->curl->easy_strerror(code));
    system_check(client->scope, fflush(headers->stream) | fflush(body->stream), "keep the answer");
    struct response response = {0, headers->data, {(const uint8_t *)body->data, body->size}};
    client->curl->easy_getinfo(client->handle, CURLINFO_RESPONSE_CODE, &response.status);
    return response;
}

/* False if the service is not busy, or will be until after `deadline`. */
static bool wait_for_turn(const struct client *client, long status, double deadline) {
    if (status != UNAVAILABLE && status != TOO_MANY_REQUESTS)
        return false;
    curl_off_t seconds = 0;
    client->curl->easy_getinfo(client->handle, CURLINFO_RETRY_AFTER, &seconds);
    seconds = seconds < 1 ? 1 : seconds;
    if (seconds_now() + (double)seconds > deadline)
        return false;
    sleep((unsigned)seconds);
    return true;
}

static void set_route(struct client *client, const char *route) {
    SET(client, CURLOPT_URL, scope_format(client->scope, "%s%s", client->url, route));
}

void client_avoid_proxies(struct client *client) {
    SET(client, CURLOPT_NOPROXY, "*");
}

struct response client_probe(struct client *client, const char *route, long seconds) {
    set_route(client, route);
    SET(client, CURLOPT_TIMEOUT, seconds);
    return perform(client);
}

struct response client_call(struct client *client, const char *route, const struct parts *parts) {
    set_route(client, route);
    if (parts)
        set_form(client, parts);
    else
        SET(client, CURLOPT_HTTPGET, 1L);
    struct response response = perform(client);
    double deadline = seconds_now() + PATIENCE_SECONDS;
    while (wait_for_turn(client, response.status, deadline))
        response = perform(client);
    return response;
}

const char *response_header(struct scope *scope, const struct response *response,
                            const char *name) {
    const char *value = strcasestr(response->headers, scope_format(scope, "\n%s:", name));
    if (!value)
        return NULL;
    value = strchr(value, ':') + 1;
    value += strspn(value, " \t");
    return scope_format(scope, "%.*s", (int)strcspn(value, "\r\n"), value);
}
