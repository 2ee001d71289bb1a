/* libpng knows no APNG, so each frame is handed to it as a plain PNG of the frame's size. */
#include "api/files/bytes.h"
#include "api/files/clip_formats.h"

#include <libdeflate.h>

enum {
    SIGNATURE_SIZE = 8,
    CHUNK_HEAD = 8,
    CHECKSUM = 4,
    HEADER_SIZE = 13,
    ANIMATION_CONTROL_SIZE = 8,
    FRAME_CONTROL_SIZE = 26,
    SEQUENCE_SIZE = 4,
};

static uint32_t get_number(const uint8_t *at) {
    uint32_t number = 0;
    memcpy(&number, at, sizeof number);
    return __builtin_bswap32(number);
}

static struct bytes after_signature(const struct decoding *job) {
    struct bytes file = job->file->bytes;
    if (file.size < SIGNATURE_SIZE)
        decoding_fail(job, "it is cut off");
    if (!bytes_start_with(file, "\x89PNG\r\n\x1a\n"))
        decoding_fail(job, "its line ends were changed, as if it were text");
    return bytes_after(file, SIGNATURE_SIZE);
}

/* Moves past a chunk and returns its content. The type is in the four bytes before that. */
static struct bytes take_chunk(const struct decoding *job, struct bytes *rest) {
    if (rest->size < CHUNK_HEAD + CHECKSUM ||
        get_number(rest->data) > rest->size - CHUNK_HEAD - CHECKSUM)
        decoding_fail(job, "it is cut off");
    struct bytes content = {rest->data + CHUNK_HEAD, get_number(rest->data)};
    *rest = bytes_after(*rest, CHUNK_HEAD + content.size + CHECKSUM);
    return content;
}

static void check_chunk(const struct decoding *job, struct bytes content) {
    if (libdeflate_crc32(0, content.data - 4, content.size + 4) !=
        get_number(content.data + content.size))
        decoding_fail(job, "its pixels fail their checksum");
}

static bool chunk_is(struct bytes content, const char *type) {
    return memcmp(content.data - 4, type, 4) == 0;
}

static struct bytes whole_chunk(struct bytes content) {
    return (struct bytes){content.data - CHUNK_HEAD, CHUNK_HEAD + content.size + CHECKSUM};
}

static void put_number(uint8_t *at, size_t number) {
    memcpy(at, &(uint32_t){__builtin_bswap32((uint32_t)number)}, 4);
}

/* Writes what stands around the content from `start` to `end`. Returns the chunk's end. */
static uint8_t *finish_chunk(const char *type, uint8_t *start, uint8_t *end) {
    size_t size = (size_t)(end - start);
    put_number(start - CHUNK_HEAD, size);
    memcpy(start - 4, type, 4);
    put_number(end, libdeflate_crc32(0, start - 4, size + 4));
    return end + CHECKSUM;
}

static uint8_t *put_pixels(const struct decoding *job, struct bytes rest, uint8_t *start) {
    uint8_t *end = start;
    while (rest.size) {
        struct bytes chunk = take_chunk(job, &rest);
        size_t skip = chunk_is(chunk, "fdAT") ? SEQUENCE_SIZE : 0;
        if (skip || chunk_is(chunk, "IDAT")) {
            check_chunk(job, chunk);
            end = mempcpy(end, chunk.data + skip, chunk.size - skip);
        }
    }
    return finish_chunk("IDAT", start, end);
}

static const struct image *decode(const struct decoding *job, const struct clip *clip,
                                  const struct patch *patch) {
    size_t header_end = SIGNATURE_SIZE + CHUNK_HEAD + HEADER_SIZE;
    uint8_t *start = scope_reserve(
        job->scratch, header_end + clip->head.size + patch->data.size + 2 * CHUNK_HEAD, 1);
    uint8_t *header = start + SIGNATURE_SIZE + CHUNK_HEAD;
    memcpy(start, job->file->bytes.data, header_end);
    put_number(header, (size_t)patch->area.width);
    put_number(header + 4, (size_t)patch->area.height);
    uint8_t *end = finish_chunk("IHDR", header, start + header_end);
    if (clip->head.size)
        end = mempcpy(end, clip->head.data, clip->head.size);
    end = put_pixels(job, patch->data, end + CHUNK_HEAD);
    struct decoding plain = *job;
    plain.file = &(struct file){job->file->path, {start, (size_t)(end - start)}};
    return png_decode(&plain);
}

/* Clamped, so that sums cannot overflow and a length that is too large still fails. */
static int length_at(const uint8_t *at) {
    return floor_int(get_number(at));
}

static struct patch read_frame_control(const struct decoding *job, struct bytes chunk) {
    const uint8_t *at = chunk.data;
    if (chunk.size != FRAME_CONTROL_SIZE || at[24] > DISPOSAL_RESTORE || at[25] > 1)
        decoding_fail(job, "a frame's header is wrong");
    check_chunk(job, chunk);
    uint32_t numerator = get_number(at + 20) >> 16, denominator = get_number(at + 20) & 0xffff;
    return (struct patch){
        .area = {length_at(at + 12), length_at(at + 16), length_at(at + 4), length_at(at + 8)},
        .delay = (double)numerator / (denominator ? denominator : 100),
        .blends = at[25],
        .disposal = at[24]};
}

static void extend(struct bytes *run, struct bytes content) {
    struct bytes chunk = whole_chunk(content);
    run->data = run->data ? run->data : chunk.data;
    run->size = (size_t)(chunk.data - run->data) + chunk.size;
}

/* Keeps the palette and its alphas alone, since they are copied for every frame. */
static void keep_colors(const struct decoding *job, struct bytes *head, struct bytes content) {
    struct bytes chunk = whole_chunk(content);
    if (head->size + chunk.size > 256 * 4 + 2 * (CHUNK_HEAD + CHECKSUM))
        decoding_fail(job, "its palette is too long");
    uint8_t *both = scope_reserve(job->scope, head->size + chunk.size, 1);
    memcpy(head->size ? mempcpy(both, head->data, head->size) : both, chunk.data, chunk.size);
    *head = (struct bytes){both, head->size + chunk.size};
}

static void read_header(const struct decoding *job, struct clip *clip, struct bytes chunk) {
    if (!chunk_is(chunk, "IHDR") || chunk.size != HEADER_SIZE)
        decoding_fail(job, "its header is wrong");
    check_chunk(job, chunk);
    decoding_check_size(job, get_number(chunk.data), get_number(chunk.data + 4));
    clip->width = length_at(chunk.data);
    clip->height = length_at(chunk.data + 4);
    clip->decode = decode;
}

struct listing {
    struct clip *clip;
    struct bytes still; /* the IDAT chunks, which need not be a frame */
    bool moves;
    uint32_t frame_count, sequence;
};

static void read_chunk(const struct decoding *job, struct listing *listing, struct bytes chunk) {
    struct clip *clip = listing->clip;
    bool control = chunk_is(chunk, "fcTL"), first_pixels = chunk_is(chunk, "IDAT");
    bool numbered = listing->moves && (control || chunk_is(chunk, "fdAT"));
    if (numbered && (chunk.size < SEQUENCE_SIZE || get_number(chunk.data) != listing->sequence++))
        decoding_fail(job, "its frames are out of order");
    if (first_pixels)
        extend(&listing->still, chunk);
    if (numbered && control) {
        clip_add(job, clip, read_frame_control(job, chunk));
    } else if ((numbered || first_pixels) && clip->frames.count) {
        extend(&clip->frames.items[clip->frames.count - 1].data, chunk);
    } else if (chunk_is(chunk, "fdAT") && chunk.size < SEQUENCE_SIZE) {
        decoding_fail(job, "a frame's header is wrong");
    } else if (!listing->still.size && (chunk_is(chunk, "PLTE") || chunk_is(chunk, "tRNS"))) {
        keep_colors(job, &clip->head, chunk);
    }
}

/* acTL may stand anywhere before the pixels, even after the first frame's header. */
static void find_animation(const struct decoding *job, struct listing *listing, struct bytes rest) {
    for (struct bytes chunk; !chunk_is(chunk = take_chunk(job, &rest), "IDAT");)
        if (chunk_is(chunk, "acTL") && chunk.size == ANIMATION_CONTROL_SIZE) {
            listing->moves = true;
            listing->frame_count = get_number(chunk.data);
        }
}

void png_list_frames(const struct decoding *job, struct clip *clip) {
    struct bytes rest = after_signature(job);
    struct listing listing = {clip};
    read_header(job, clip, take_chunk(job, &rest));
    find_animation(job, &listing, rest);
    for (struct bytes chunk; !chunk_is(chunk = take_chunk(job, &rest), "IEND");)
        read_chunk(job, &listing, chunk);
    if (!listing.moves)
        clip_add(job, clip,
                 (struct patch){{0, 0, clip->width, clip->height}, .data = listing.still});
    else if (clip->frames.count != listing.frame_count)
        decoding_fail(job, "it has not as many frames as it says");
}
