#include "server/remote/client.h"

#include "render/base/log.h"
#include "render/base/text.h"
#include "server/token.h"
#include "server/version.h"

#include <curl/curl.h>
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

enum {
    CONNECT_SECONDS = 30,
    RETRY_SECONDS = 120, /* for a service that says it is busy */
    TOO_MANY_REQUESTS = 429,
    UNAVAILABLE = 503
};

/* clang-format off */
#define LIBCURL_FUNCTIONS(X) \
    X(global_init) X(easy_init) X(easy_setopt) X(easy_perform) X(easy_getinfo) \
    X(easy_strerror) X(easy_cleanup) X(slist_append) X(slist_free_all) X(mime_init) \
    X(mime_addpart) X(mime_name) X(mime_data) X(mime_free)
/* clang-format on */

/* Loaded on first use: linking it and its thirty libraries would slow every start. */
static struct {
#define X(name) __typeof__(curl_##name) *(name);
    LIBCURL_FUNCTIONS(X)
#undef X
    char problem[256];
} curl;

static void *checked(void *found) {
    if (!found && !*curl.problem)
        snprintf(curl.problem, sizeof curl.problem, "%s", dlerror());
    return found;
}

static void load_libcurl(void) {
    void *library = checked(dlopen("libcurl.so.4", RTLD_LAZY));
    if (!library)
        return;
#define X(name) curl.name = checked(dlsym(library, "curl_" #name));
    LIBCURL_FUNCTIONS(X)
#undef X
    if (!*curl.problem && curl.global_init(CURL_GLOBAL_DEFAULT))
        snprintf(curl.problem, sizeof curl.problem, "it does not start");
}

struct client {
    struct scope *scope;

    const char *url;
    CURL *handle;
    struct curl_slist *headers;
    curl_mime *form;
    char problem[CURL_ERROR_SIZE];
};

#define SET(client, option, value) curl.easy_setopt((client)->handle, option, value)

static void release(void *object) {
    struct client *client = object;
    curl.easy_cleanup(client->handle);
    curl.mime_free(client->form);
    curl.slist_free_all(client->headers);
}

static size_t collect(char *data, size_t size, size_t count, void *text) {
    text_add_bytes(text, data, size * count);
    return size * count;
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

struct client *client_create(struct scope *scope, const char *url) {
    struct client *client = NEW(scope, struct client, 1);
    client->scope = scope;
    client->url = checked_url(scope, url);
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_libcurl);
    if (*curl.problem)
        fail(scope, ERROR_INTERNAL, "Asking a service needs libcurl: %s. Install libcurl4.",
             curl.problem);
    client->handle = curl.easy_init();
    if (!client->handle)
        fail(scope, ERROR_INTERNAL, "Cannot start libcurl.");
    scope_defer(scope, release, client);
    SET(client, CURLOPT_ERRORBUFFER, client->problem);
    SET(client, CURLOPT_USERAGENT, "tarn/" VERSION);
    SET(client, CURLOPT_NOSIGNAL, 1L);
    SET(client, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    SET(client, CURLOPT_TCP_KEEPALIVE, 1L); /* a render has no deadline, but its machine may go */
    SET(client, CURLOPT_HEADERFUNCTION, collect);
    SET(client, CURLOPT_WRITEFUNCTION, collect);
    const char *token = token_from_environment(scope);
    if (token)
        client->headers =
            curl.slist_append(NULL, scope_format(scope, "Authorization: Bearer %s", token));
    SET(client, CURLOPT_HTTPHEADER, client->headers);
    return client;
}

const char *client_name(const struct client *client) {
    const char *at = strrchr(client->url, '@');
    return at ? at + 1 : client->url;
}

static void set_form(struct client *client, const struct parts *parts) {

    curl.mime_free(client->form);
    client->form = curl.mime_init(client->handle);
    vector_each (part, parts) {
        curl_mimepart *field = curl.mime_addpart(client->form);
        if (curl.mime_name(field, part->name) ||
            curl.mime_data(field, part->bytes.size ? (const char *)part->bytes.data : "",
                           part->bytes.size))
            fail(client->scope, ERROR_INTERNAL, "There is not enough memory for the upload.");
    }
    SET(client, CURLOPT_MIMEPOST, client->form);
}

static struct response perform(struct client *client, const char *route) {
    struct text headers = {.scope = client->scope}, body = headers;
    SET(client, CURLOPT_URL, scope_format(client->scope, "%s%s", client->url, route));
    SET(client, CURLOPT_HEADERDATA, &headers);
    SET(client, CURLOPT_WRITEDATA, &body);
    CURLcode code = curl.easy_perform(client->handle);
    if (code)
        fail(client->scope, code == CURLE_URL_MALFORMAT ? ERROR_BAD_USAGE : ERROR_INTERNAL,
             "There is no answer from %s: %s. Check the address, and that the service is running.",
             client_name(client), *client->problem ? client->problem : curl.easy_strerror(code));
    struct response response = {
        0, text_string(&headers), {(const uint8_t *)text_string(&body), body.size}};
    curl.easy_getinfo(client->handle, CURLINFO_RESPONSE_CODE, &response.status);
    return response;
}

/* False if the service is not busy, or will be until after `deadline`. */
static bool wait_to_retry(const struct client *client, long status, double deadline) {
    if (status != UNAVAILABLE && status != TOO_MANY_REQUESTS)
        return false;
    curl_off_t seconds = 0;
    curl.easy_getinfo(client->handle, CURLINFO_RETRY_AFTER, &seconds);
    seconds = seconds < 1 ? 1 : seconds;
    if (seconds_now() + (double)seconds > deadline)
        return false;
    sleep((unsigned)seconds);
    return true;
}

struct response client_probe(struct client *client, const char *route, long seconds,
                             bool is_local) {
    if (is_local)
        SET(client, CURLOPT_NOPROXY, "*");

    SET(client, CURLOPT_TIMEOUT, seconds);
    return perform(client, route);
}

struct response client_call(struct client *client, const char *route, const struct parts *parts) {

    if (parts)
        set_form(client, parts);
    else
        SET(client, CURLOPT_HTTPGET, 1L);
    struct response response = perform(client, route);
    double deadline = seconds_now() + RETRY_SECONDS;
    while (wait_to_retry(client, response.status, deadline))
        response = perform(client, route);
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
