#include "api/files/bytes.h"

#include "render/base/text.h"

#include <ctype.h>
#include <libdeflate.h>
#include <nettle/base64.h>
#include <stdlib.h>
#include <zstd.h>

bool base64_read(struct scope *scope, struct bytes text, struct bytes *decoded) {
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    size_t size = BASE64_DECODE_LENGTH(text.size);
    uint8_t *data = scope_reserve(scope, size, 1);
    bool sound = base64_decode_update(&decoder, &size, data, text.size, (const char *)text.data) &&
                 base64_decode_final(&decoder);
    *decoded = (struct bytes){data, sound ? size : 0};
    return sound;
}

struct bytes percent_read(struct scope *scope, struct bytes text) {
    uint8_t *data = NEW(scope, uint8_t, text.size + 1);
    size_t size = 0;
    for (size_t i = 0; i < text.size; i++) {
        const uint8_t *at = text.data + i;
        bool escaped = *at == '%' && i + 2 < text.size && isxdigit(at[1]) && isxdigit(at[2]);
        data[size++] =
            escaped ? (uint8_t)strtol((char[]){(char)at[1], (char)at[2], 0}, NULL, 16) : *at;
        i += escaped ? 2 : 0;
    }
    return (struct bytes){data, size};
}

const char *percent_write(struct scope *scope, const char *text) {
    struct text escaped = {.scope = scope};
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        text_add(&escaped, isalnum(*at) || strchr("/.-_~", *at) ? "%c" : "%%%02X", *at);
    return text_string(&escaped);
}

bool color_parse(const char *text, pixel *color) {
    size_t digits = text[0] == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 3 && digits != 6 && digits != 8) || text[digits + 1])
        return false;
    uint32_t bits = (uint32_t)strtoul(text + 1, NULL, 16);
    if (digits == 3)
        bits = ((bits & 0xf00) << 8 | (bits & 0xf0) << 4 | (bits & 0xf)) * 0x11;
    *color = __builtin_bswap32(digits == 8 ? bits : bits << 8 | 0xff);
    return true;
}

bool bytes_unpack(enum packing packing, struct bytes packed, void *out, size_t size) {
    if (packing == PACKING_ZSTD)
        return ZSTD_decompress(out, size, packed.data, packed.size) == size;
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    bool sound =
        inflater &&
        (packing == PACKING_GZIP ? libdeflate_gzip_decompress : libdeflate_zlib_decompress)(
            inflater, packed.data, packed.size, out, size, NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    return sound;
}
