/* Walking the chunks of a PNG. A chunk is known by its content, which its type stands before. */
#pragma once

#include "api/files/decoders.h"

enum {
    SIGNATURE_SIZE = 8,
    CHUNK_HEAD = 8,
    CHECKSUM = 4,
};

/* Big-endian, as all numbers in a PNG. */
uint32_t png_number(const uint8_t *at);

/* The file after its signature. */
struct bytes png_chunks(const struct decoding *job);
/* Moves past a chunk, and returns its content. */
struct bytes png_take_chunk(const struct decoding *job, struct bytes *rest);
/* Fails unless the chunk has the right CRC. */
void png_check_chunk(const struct decoding *job, struct bytes content);
