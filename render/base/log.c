#include "render/base/log.h"

#include <ctype.h>
#include <poll.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>

static bool never_waits;
static _Atomic long lost_lines;

void log_never_wait(void) {
    never_waits = true;
}

long log_lost_lines(void) {
    return lost_lines;
}

void log_write(const char *line, size_t size) {
    struct pollfd room = {.fd = fileno(stderr), .events = POLLOUT};
    if ((never_waits && poll(&room, 1, 0) != 1) || fwrite(line, 1, size, stderr) != size)
        lost_lines++;
}

void log_line(const char *format, ...) {
    char words[2048], line[sizeof words + sizeof "tarn: \n"];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    for (char *at = words; *at; at++)
        if (iscntrl((unsigned char)*at))
            *at = '?';
    log_write(line, (size_t)snprintf(line, sizeof line, "tarn: %s\n", words));
}

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
