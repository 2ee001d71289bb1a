/*
 * A request on its way to a worker, as one file in memory: the content type, then each override's
 * path and value, all ended by zero bytes, then the body. The worker maps it and copies nothing.
 */
#pragma once

#include "api/scene/request.h"

enum purpose {
    PURPOSE_RENDER,
    PURPOSE_INSPECT,
    PURPOSE_DIFF,
    PURPOSE_UNPACK,
    PURPOSE_PROBE, /* a test draw; it has no file */
};

struct order {
    int file;
    enum purpose purpose;
    size_t body_offset;
    bool is_compressed; /* the body, as by Content-Encoding */
    double most_work;   /* as LIMIT_WORK counts it; with more it is handed back. 0 for any */
};

/* An order with an empty body, which grows by adding to `file`. `content_type` may be NULL. */
struct order order_create(struct scope *scope, const char *content_type,
                          const struct override *overrides, size_t count);

struct upload order_open(struct scope *scope, const struct order *order);

/* For workers alone: this parses the upload. */
struct request order_read(struct scope *scope, const struct order *order);
