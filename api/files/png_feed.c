#include "api/files/png_feed.h"

#include "api/files/bytes.h"
#include "api/files/png_chunk.h"

#include <isa-l/igzip_lib.h>

enum {
    ZLIB_HEAD = 2,
    BLOCK_HEAD = 5,
    LONGEST_BLOCK = 65535,
};

struct png_feed {
    const struct decoding *job;
    struct bytes ready; /* at first the file up to its pixels, then a part of `chunk` */
    bool started, ended;
    struct inflate_state inflater;
    uint8_t chunk[CHUNK_HEAD + ZLIB_HEAD + BLOCK_HEAD + LONGEST_BLOCK + 2 * CHECKSUM];
};

static bool starts_pixels(struct bytes rest) {
    return bytes_hold_at(rest, 4, bytes_of("IDAT"));
}

struct png_feed *png_feed_create(const struct decoding *job) {
    struct bytes file = job->file->bytes;
    struct bytes rest = png_chunks(job);
    while (!starts_pixels(rest))
        png_take_chunk(job, &rest);
    struct png_feed *feed = NEW(job->scratch, struct png_feed, 1);
    feed->job = job;
    feed->ready = (struct bytes){file.data, file.size - rest.size};

    uint8_t *packed = scope_reserve(job->scratch, rest.size, 1), *end = packed;
    while (starts_pixels(rest)) {
        struct bytes content = png_take_chunk(job, &rest);
        png_check_chunk(job, content);
        end = mempcpy(end, content.data, content.size);
    }
    if (end - packed < ZLIB_HEAD)
        decoding_fail(job, "it has no pixels");
    isal_inflate_init(&feed->inflater);
    feed->inflater.next_in = packed + ZLIB_HEAD;
    feed->inflater.avail_in = (uint32_t)(end - packed - ZLIB_HEAD);
    return feed;
}

/* Returns how many bytes it wrote. */
static uint16_t inflate_block(struct png_feed *feed, uint8_t *out) {
    struct inflate_state *inflater = &feed->inflater;
    inflater->next_out = out;
    inflater->avail_out = LONGEST_BLOCK;
    if (isal_inflate(inflater) != ISAL_DECOMP_OK)
        decoding_fail(feed->job, "its pixels cannot be unpacked");
    /* libpng knows whether a stream that stops short has lost any rows. */
    feed->ended = inflater->block_state == ISAL_BLOCK_FINISH || inflater->avail_out > 0;
    return (uint16_t)(LONGEST_BLOCK - inflater->avail_out);
}

static void make_chunk(struct png_feed *feed) {
    if (feed->ended)
        decoding_fail(feed->job, "it is cut off");
    uint8_t *block = mempcpy(feed->chunk + 4, "IDAT\x78\x01", feed->started ? 4 : 4 + ZLIB_HEAD);
    uint16_t size = inflate_block(feed, block + BLOCK_HEAD);
    block[0] = feed->ended;
    memcpy(block + 1, (uint16_t[]){size, (uint16_t)~size}, BLOCK_HEAD - 1);
    size_t end = (size_t)(block - feed->chunk) + BLOCK_HEAD + size + (feed->ended ? CHECKSUM : 0);
    memcpy(feed->chunk, &(uint32_t){__builtin_bswap32((uint32_t)end - CHUNK_HEAD)}, 4);
    feed->ready = (struct bytes){feed->chunk, end + CHECKSUM};
    feed->started = true;
}

void png_feed_read(struct png_feed *feed, uint8_t *out, size_t size) {
    while (size) {
        if (!feed->ready.size)
            make_chunk(feed);
        size_t part = size < feed->ready.size ? size : feed->ready.size;
        out = mempcpy(out, feed->ready.data, part);
        feed->ready = bytes_after(feed->ready, part);
        size -= part;
    }
}
