/* HTTP by hand, for what curl is too well-behaved to do. */
#pragma once

#include "tests/server/harness.h"

#include <arpa/inet.h>

static inline int connect_and_say(const struct service *service, const char *text) {
    struct sockaddr_in address = {AF_INET,
                                  htons((uint16_t)strtol(strrchr(service->url, ':') + 1, NULL, 10)),
                                  {htonl(INADDR_LOOPBACK)}};
    int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    ck_assert_int_eq(connect(connection, (struct sockaddr *)&address, sizeof address), 0);
    ck_assert_int_eq(write(connection, text, strlen(text)), strlen(text));
    return connection;
}

static inline const char *head_of(size_t length) {
    return FORMAT("POST /v1/render HTTP/1.1\r\nHost: 127.0.0.1\r\n" JSON_TYPE
                  "\r\nContent-Length: %zu\r\n\r\n",
                  length);
}

static inline void expect_status(int connection, const char *start) {
    char text[16] = "";
    ck_assert_int_gt(recv(connection, text, sizeof text - 1, MSG_WAITALL), 0);
    assert_contains(text, start);
    close(connection);
}
