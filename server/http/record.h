/* What is remembered of a request: a line in the log, and its share of the metrics. */
#pragma once

#include "server/http/exchange.h"

#define REQUEST_ID_HEADER "X-Request-Id"

enum timed_stage {
    TIMED_QUEUE,
    TIMED_READ,
    TIMED_PREPARE,
    TIMED_RENDER,
    TIMED_TOTAL,
    TIMED_COUNT
};

extern const char *const timed_stage_names[TIMED_COUNT];

struct record {
    const char *route; /* from a fixed set, and never freed */
    unsigned status;
    enum cache_outcome cache;
    double seconds[TIMED_COUNT]; /* 0 for a stage that it did not run */
};

/* The client's own if that is a plain word, so that a proxy's log and this one can be joined. */
const char *record_id(struct exchange *exchange);

struct record record_so_far(const struct exchange *exchange);

/* Call it once the exchange is over. `delivered` is false if the client left before its answer. */
void record_exchange(struct exchange *exchange, bool delivered);
