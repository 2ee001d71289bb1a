#include "api/output/deflate.h"

#include "render/base/log.h"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <stdlib.h>

enum {
    SMALL_LEVEL = 7,
    SHORT_START = 16
};

size_t deflate_bound(size_t size) {
    return libdeflate_deflate_compress_bound(NULL, size) + size / 16 +
           2 * (size_t)ISAL_DEF_MAX_HDR_SIZE;
}

/* Given the bound's room, neither library can fail but for want of memory. */
static size_t checked(size_t size) {
    if (!size) {
        log_line("compression failed");
        abort();
    }
    return size;
}

static bool feed(struct isal_zstream *stream, size_t size, int flush, bool last) {
    stream->avail_in = (uint32_t)size;
    stream->flush = (uint16_t)flush;
    stream->end_of_stream = last;
    return isal_deflate(stream) == COMP_OK && !stream->avail_in && stream->avail_out;
}

size_t deflate_fast(struct bytes input, bool last, uint8_t *output) {
    struct scope *scratch = scope_create();
    struct isal_zstream *stream = scope_alloc(scratch, 1, sizeof *stream);
    isal_deflate_init(stream);
    stream->level = 1;
    stream->level_buf = scope_reserve(scratch, 1, ISAL_DEF_LVL1_DEFAULT);
    stream->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    stream->next_in = (uint8_t *)input.data;
    stream->next_out = output;
    stream->avail_out = (uint32_t)deflate_bound(input.size);
    /*
     * When ISA-L 2.30's main loop meets a stream's first byte it hashes the stream's address, so
     * that one run in a few thousand gives other bytes. A start too short for that loop avoids it.
     */
    size_t start = input.size > SHORT_START ? SHORT_START : 0;
    bool done = (!start || feed(stream, start, SYNC_FLUSH, false)) &&
                feed(stream, input.size - start, last ? NO_FLUSH : FULL_FLUSH, last);
    size_t size = done ? stream->total_out : 0;
    scope_destroy(scratch);
    return checked(size);
}

size_t deflate_small(struct bytes input, uint8_t *output) {
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(SMALL_LEVEL);
    size_t size = compressor ? libdeflate_deflate_compress(compressor, input.data, input.size,
                                                           output, deflate_bound(input.size))
                             : 0;
    libdeflate_free_compressor(compressor);
    return checked(size);
}

void inflate_part(struct bytes input, uint8_t *output, size_t size) {
    struct scope *scratch = scope_create();
    struct inflate_state *state = scope_reserve(scratch, 1, sizeof *state);
    isal_inflate_init(state);
    state->next_in = (uint8_t *)input.data;
    state->avail_in = (uint32_t)input.size;
    state->next_out = output;
    state->avail_out = (uint32_t)size;
    checked(isal_inflate(state) == ISAL_DECOMP_OK && !state->avail_out);
    scope_destroy(scratch);
}
