/* A loopback port of the test's own, which takes connections and never answers. */
#pragma once

#include "tests/server/harness.h"

#include <netinet/in.h>
#include <poll.h>

struct silent_server {
    int listener;
    const char *url;
};

static inline struct silent_server silent_server_start(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    ck_assert(listener >= 0 && bind(listener, (struct sockaddr *)&address, size) == 0 &&
              listen(listener, 8) == 0 &&
              getsockname(listener, (struct sockaddr *)&address, &size) == 0);
    return (struct silent_server){listener, FORMAT("http://127.0.0.1:%d", ntohs(address.sin_port))};
}

static inline bool silent_server_was_called(struct silent_server silent) {
    return poll(&(struct pollfd){.fd = silent.listener, .events = POLLIN}, 1, 0) == 1;
}
