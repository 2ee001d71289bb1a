/*
 * A form is hashed as its bytes without the delimiters, and the places where those stood. That
 * decides its parts only if each is a true delimiter; after any doubt the boundary counts too.
 */
#include "server/pool/fingerprint.h"

#include "api/files/bytes.h"

struct fingerprint {
    struct digest context;
    const char *content_type;
    struct sha256_ctx content, places;
    uint64_t size; /* of the content so far */

    struct bytes delimiter; /* none unless it is a form */
    size_t matched;         /* how much of it the latest bytes are; they are held back */
    bool opened;            /* there has been one */
    char after[2];          /* what follows the latest */
    size_t after_size;
    bool in_doubt;
};

bool digests_equal(struct digest a, struct digest b) {
    return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

struct digest digest_with(struct digest digest, struct bytes bytes) {
    struct sha256_ctx hash;
    sha256_init(&hash);
    sha256_update(&hash, sizeof digest.bytes, digest.bytes);
    sha256_update(&hash, bytes.size, bytes.data);
    sha256_digest(&hash, sizeof digest.bytes, digest.bytes);
    return digest;
}

/* Only of a type that cannot be read in two ways, as curl and browsers write it. Else NULL. */
static const char *plain_boundary(const char *content_type) {
    static const char start[] = "multipart/form-data; boundary=";
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.+=";
    if (strncmp(content_type, start, strlen(start)) != 0)
        return NULL;
    const char *boundary = content_type + strlen(start);
    return *boundary && !boundary[strspn(boundary, letters)] ? boundary : NULL;
}

struct fingerprint *fingerprint_create(struct scope *scope, struct digest context,
                                       const char *content_type) {
    struct fingerprint *print = NEW(scope, struct fingerprint, 1);
    print->context = context;
    print->content_type = scope_format(scope, "%s", content_type ? content_type : "");
    sha256_init(&print->content);
    sha256_init(&print->places);
    const char *boundary = plain_boundary(print->content_type);
    if (boundary) {
        print->delimiter = bytes_of(scope_format(scope, "\r\n--%s", boundary));
        print->matched = strlen("\r\n"); /* the first has no line break before it */
    }
    return print;
}

static void add_content(struct fingerprint *print, const uint8_t *data, size_t size) {
    for (size_t i = 0; i < size && print->after_size < sizeof print->after; i++)
        print->after[print->after_size++] = (char)data[i];
    sha256_update(&print->content, size, data);
    print->size += size;
}

static bool latest_is_true(const struct fingerprint *print) {
    return print->opened && print->after_size == sizeof print->after &&
           (memcmp(print->after, "\r\n", 2) == 0 || memcmp(print->after, "--", 2) == 0);
}

static void add_delimiter(struct fingerprint *print) {
    print->in_doubt |= print->opened ? !latest_is_true(print) : print->size > 0;
    sha256_update(&print->places, sizeof print->size, (const uint8_t *)&print->size);
    print->opened = true;
    print->after_size = 0;
    print->matched = 0;
}

static void release_held(struct fingerprint *print) {
    if (print->matched)
        add_content(print, print->delimiter.data, print->matched);
    print->matched = 0;
}

/* Where the first delimiter starts, or else what may be the start of one that the chunk cuts. */
static const uint8_t *find_delimiter(struct bytes chunk, struct bytes delimiter) {
    const uint8_t *found = memmem(chunk.data, chunk.size, delimiter.data, delimiter.size);
    size_t tail = chunk.size < delimiter.size ? chunk.size : delimiter.size;
    return found ? found : memrchr(chunk.data + chunk.size - tail, '\r', tail);
}

/* A delimiter has one carriage return, at its start, so none begins inside a failed match. */
void fingerprint_add(struct fingerprint *print, struct bytes chunk) {
    while (chunk.size) {
        if (!print->matched) {
            const uint8_t *start =
                print->delimiter.size ? find_delimiter(chunk, print->delimiter) : NULL;
            size_t size = start ? (size_t)(start - chunk.data) : chunk.size;
            add_content(print, chunk.data, size);
            print->matched = start != NULL;
            chunk = bytes_after(chunk, size + print->matched);
        } else if (*chunk.data != print->delimiter.data[print->matched]) {
            release_held(print);
        } else {
            chunk = bytes_after(chunk, 1);
            if (++print->matched == print->delimiter.size)
                add_delimiter(print);
        }
    }
}

static struct digest with_hash(struct digest digest, struct sha256_ctx *hash) {
    uint8_t bytes[SHA256_DIGEST_SIZE];
    sha256_digest(hash, sizeof bytes, bytes);
    return digest_with(digest, (struct bytes){bytes, sizeof bytes});
}

struct digest fingerprint_finish(struct fingerprint *print) {
    release_held(print);
    struct digest digest = with_hash(with_hash(print->context, &print->content), &print->places);
    bool is_sure = latest_is_true(print) && !print->in_doubt;
    return is_sure ? digest : digest_with(digest, bytes_of(print->content_type));
}
