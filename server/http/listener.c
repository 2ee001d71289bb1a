#include "server/http/listener.h"

#include "render/base/log.h"

#include <errno.h>
#include <netdb.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static void free_addresses(void *addresses) {
    freeaddrinfo(addresses);
}

static const struct addrinfo *resolve(struct scope *scope, const struct address *address) {
    struct addrinfo hints = {.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM}, *found = NULL;
    int reason =
        getaddrinfo(address->host, scope_format(scope, "%d", address->port), &hints, &found);
    if (reason)
        fail(scope, ERROR_BAD_USAGE,
             "Cannot listen on \"%s\": %s. Give an address of this machine.", address->host,
             gai_strerror(reason));
    scope_defer(scope, free_addresses, found);
    return found;
}

bool socket_address_is_loopback(const struct sockaddr *address) {
    if (address->sa_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address)->sin6_addr);
    return address->sa_family == AF_INET &&
           ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) >> IN_CLASSA_NSHIFT ==
               IN_LOOPBACKNET;
}

bool address_is_loopback(struct scope *scope, const struct address *address) {
    for (const struct addrinfo *place = resolve(scope, address); place; place = place->ai_next)
        if (!socket_address_is_loopback(place->ai_addr))
            return false;
    return true;
}

/* -1, with errno set, on failure. */
static int listen_at(const struct addrinfo *place) {
    int listener = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener < 0)
        return -1;
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (bind(listener, place->ai_addr, place->ai_addrlen) == 0 && listen(listener, SOMAXCONN) == 0)
        return listener;
    int reason = errno;
    close(listener);
    errno = reason;
    return -1;
}

static void log_address(int listener) {
    struct sockaddr_storage bound;
    socklen_t size = sizeof bound;
    char host[NI_MAXHOST] = "?", port[NI_MAXSERV] = "?";
    if (getsockname(listener, (struct sockaddr *)&bound, &size) == 0)
        getnameinfo((struct sockaddr *)&bound, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV);
    log_line(strchr(host, ':') ? "listening on http://[%s]:%s" : "listening on http://%s:%s", host,
             port);
}

int listener_open(struct scope *scope, const struct address *address) {
    int listener = -1;
    /* A name may stand for an address that the machine lacks; any other failure is final. */
    for (const struct addrinfo *place = resolve(scope, address); place; place = place->ai_next) {
        listener = listen_at(place);
        if (listener >= 0 || (errno != EAFNOSUPPORT && errno != EADDRNOTAVAIL))
            break;
    }
    if (listener < 0)
        fail(scope, ERROR_INTERNAL,
             "Cannot listen on port %d of %s: %s. Choose another with --listen.", address->port,
             address->host, strerror(errno));
    log_address(listener);
    return listener;
}
