#pragma once

#include "render/base/scope.h"

#include <sys/socket.h>

struct address {
    const char *host;
    int port; /* 0 for any free one */
};

/* A listening socket, which the caller owns. Logs the address that it really has. */
int listener_open(struct scope *scope, const struct address *address);

/* Whether only this machine can reach it, whichever of the host's addresses is taken. */
bool address_is_loopback(struct scope *scope, const struct address *address);
bool socket_address_is_loopback(const struct sockaddr *address);
