#include "server/http/access.h"

#include "api/files/bytes.h"
#include "render/base/log.h"
#include "server/token.h"

#include <arpa/inet.h>
#include <nettle/memops.h>
#include <stdlib.h>
#include <string.h>

enum {
    TOKEN_BYTES = 24
};

struct access {
    bool needs_token, on_loopback;
    struct digest token;
    const char *host; /* as given to --listen */
};

/* Digests have one length, so comparing them does not tell the token's. */
static struct digest digest_of(const char *token) {
    return digest_with((struct digest){0}, bytes_of(token));
}

const struct access *access_create(struct scope *scope, const struct address *address,
                                   bool no_token) {
    const char *token = token_from_environment(scope);
    if (token && no_token)
        fail(scope, ERROR_BAD_USAGE,
             TOKEN_VARIABLE " is set, yet --no-token or TARN_NO_TOKEN asks for none. Remove one.");
    bool on_loopback = address_is_loopback(scope, address);
    if (!on_loopback && no_token) {
        log_line("no token is required: whoever can reach this address can use the service");
    } else if (!on_loopback && !token) {
        token = token_random(scope, TOKEN_BYTES);
        log_line(TOKEN_VARIABLE " is not set, so this run requires \"Authorization: Bearer %s\"",
                 token);
    }
    struct access access = {token != NULL, on_loopback, digest_of(token ? token : ""),
                            address->host};
    unsetenv(TOKEN_VARIABLE); /* workers have no use for it */
    return scope_copy(scope, &access, sizeof access);
}

/* NULL if the request has none. */
static const char *bearer_token(const struct exchange *exchange) {
    static const char scheme[] = "Bearer ";
    const char *value = exchange_header(exchange, MHD_HTTP_HEADER_AUTHORIZATION);
    if (!value || strncasecmp(value, scheme, strlen(scheme)) != 0)
        return NULL;
    value += strlen(scheme);
    return value + strspn(value, " ");
}

static void check_token(struct exchange *exchange, const struct access *access) {
    const char *token = bearer_token(exchange);
    struct digest offered = digest_of(token ? token : "");
    if (memeql_sec(offered.bytes, access->token.bytes, sizeof offered.bytes))
        return;
    exchange_add_header(exchange, MHD_HTTP_HEADER_WWW_AUTHENTICATE,
                        token ? "Bearer realm=\"tarn\", error=\"invalid_token\""
                              : "Bearer realm=\"tarn\"");
    fail(exchange->scope, ERROR_UNAUTHORIZED,
         "%s Send \"Authorization: Bearer TOKEN\", or set " TOKEN_VARIABLE " for the tarn command. "
         "It is the service's own " TOKEN_VARIABLE ", or else in its log from when it started.",
         token ? "The token is wrong." : "The service requires a token.");
}

static const char *without_port(struct scope *scope, const char *host) {
    bool bracket = *host == '[';
    return scope_format(scope, "%.*s", (int)strcspn(host + bracket, bracket ? "]" : ":"),
                        host + bracket);
}

/* A name is never looked up: its owner could point it at this machine. */
static bool names_loopback(const struct access *access, const char *name) {
    struct sockaddr_in four = {.sin_family = AF_INET};
    struct sockaddr_in6 six = {.sin6_family = AF_INET6};
    if (inet_pton(AF_INET, name, &four.sin_addr) == 1)
        return socket_address_is_loopback((struct sockaddr *)&four);
    if (inet_pton(AF_INET6, name, &six.sin6_addr) == 1)
        return socket_address_is_loopback((struct sockaddr *)&six);
    return strcasecmp(name, "localhost") == 0 || strcasecmp(name, access->host) == 0;
}

/* The scheme is left out, since a proxy may have added TLS. */
static bool is_own_origin(const char *origin, const char *host) {
    const char *authority = strstr(origin, "://");
    return host && authority && strcasecmp(authority + strlen("://"), host) == 0;
}

/* Browsers always send Host, and Origin with every POST. Other clients need send neither. */
static void check_page(struct exchange *exchange, const struct access *access) {
    const char *host = exchange_header(exchange, MHD_HTTP_HEADER_HOST);
    const char *origin = exchange_header(exchange, MHD_HTTP_HEADER_ORIGIN);
    if (host && access->on_loopback && !names_loopback(access, without_port(exchange->scope, host)))
        fail(exchange->scope, ERROR_FORBIDDEN,
             "The host \"%.200s\" is not a loopback name. Use localhost or 127.0.0.1, or start the "
             "service with " TOKEN_VARIABLE " and send that token.",
             host);
    if (origin && !is_own_origin(origin, host))
        fail(exchange->scope, ERROR_FORBIDDEN,
             "A page from \"%.200s\" may not use this service. Open the page at the service's own "
             "address.",
             origin);
}

void access_check(struct exchange *exchange) {
    const struct access *access = exchange->backend->access;
    (access->needs_token ? check_token : check_page)(exchange, access);
}
