/* Looking at users' bytes, and unpacking them. */
#pragma once

#include "render/base/image.h"

#include <string.h>

/* A string literal, zero bytes and all, as an initialiser. */
#define BYTES(literal)                                                                             \
    { (const uint8_t *)(literal), sizeof(literal) - 1 }

static inline struct bytes bytes_of(const char *text) {
    return (struct bytes){(const uint8_t *)text, strlen(text)};
}

static inline struct bytes bytes_after(struct bytes bytes, size_t count) {
    return (struct bytes){bytes.data + count, bytes.size - count};
}

static inline bool bytes_equal(struct bytes a, struct bytes b) {
    return a.size == b.size && (!a.size || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool bytes_hold_at(struct bytes bytes, size_t offset, struct bytes part) {
    return bytes.size >= offset + part.size &&
           memcmp(bytes.data + offset, part.data, part.size) == 0;
}

static inline bool bytes_start_with(struct bytes bytes, const char *prefix) {
    return bytes_hold_at(bytes, 0, bytes_of(prefix));
}

/* Skips white space. False if `text` is not base64. */
bool base64_read(struct scope *scope, struct bytes text, struct bytes *decoded);

/* Undoes the %XX escapes of a URL. A zero byte follows the result. */
struct bytes percent_read(struct scope *scope, struct bytes text);

/* Escapes all but letters, digits and the marks of a plain path. */
const char *percent_write(struct scope *scope, const char *text);

/* False unless it is #rgb, #rrggbb or #rrggbbaa. */
bool color_parse(const char *text, pixel *color);

enum packing {
    PACKING_ZLIB,
    PACKING_GZIP,
    PACKING_ZSTD,
};

/* False unless `packed` is sound and unpacks to exactly `size` bytes. */
bool bytes_unpack(enum packing packing, struct bytes packed, void *out, size_t size);
