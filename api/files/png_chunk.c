#include "api/files/png_chunk.h"

#include "api/files/bytes.h"

#include <libdeflate.h>

uint32_t png_number(const uint8_t *at) {
    uint32_t number = 0;
    memcpy(&number, at, sizeof number);
    return __builtin_bswap32(number);
}

struct bytes png_chunks(const struct decoding *job) {
    struct bytes file = job->file->bytes;
    if (file.size < SIGNATURE_SIZE)
        decoding_fail(job, "it is cut off");
    if (!bytes_start_with(file, "\x89PNG\r\n\x1a\n"))
        decoding_fail(job, "its line ends were changed, as if it were text");
    return bytes_after(file, SIGNATURE_SIZE);
}

struct bytes png_take_chunk(const struct decoding *job, struct bytes *rest) {
    if (rest->size < CHUNK_HEAD + CHECKSUM ||
        png_number(rest->data) > rest->size - CHUNK_HEAD - CHECKSUM)
        decoding_fail(job, "it is cut off");
    struct bytes content = {rest->data + CHUNK_HEAD, png_number(rest->data)};
    *rest = bytes_after(*rest, CHUNK_HEAD + content.size + CHECKSUM);
    return content;
}

void png_check_chunk(const struct decoding *job, struct bytes content) {
    if (libdeflate_crc32(0, content.data - 4, content.size + 4) !=
        png_number(content.data + content.size))
        decoding_fail(job, "its pixels fail their checksum");
}
