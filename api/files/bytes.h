/* Looking at users' bytes, and unpacking them. */
#pragma once

#include "render/base/scope.h"

#include <string.h>

static inline struct bytes bytes_of(const char *text) {
    return (struct bytes){(const uint8_t *)text, strlen(text)};
}

static inline struct bytes bytes_after(struct bytes bytes, size_t count) {
    return (struct bytes){bytes.data + count, bytes.size - count};
}

static inline bool bytes_start_with(struct bytes bytes, const char *prefix) {
    return bytes.size >= strlen(prefix) && memcmp(bytes.data, prefix, strlen(prefix)) == 0;
}

/* Skips white space. False if `text` is not base64. */
bool base64_read(struct scope *scope, struct bytes text, struct bytes *decoded);

/* Undoes the %XX escapes of a URL. A zero byte follows the result. */
struct bytes percent_read(struct scope *scope, struct bytes text);

enum packing {
    PACKING_ZLIB,
    PACKING_GZIP,
};

/* False unless `packed` is sound and unpacks to exactly `size` bytes. */
bool bytes_unpack(enum packing packing, struct bytes packed, void *out, size_t size);
