#pragma once

#include "render/base/scope.h"

struct address {
    const char *host;
    int port; /* 0 for any free one */
};

/* A listening socket, which the caller owns. Logs the address that it really has. */
int listener_open(struct scope *scope, const struct address *address);
