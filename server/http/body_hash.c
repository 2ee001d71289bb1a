/*
 * Clients choose a new boundary for every form, so a form is hashed as the stretches between its
 * delimiters. If one of those might not be a real delimiter, the boundary is hashed too.
 */
#include "server/http/body_hash.h"

#include "api/files/bytes.h"

enum {
    WINDOW_BYTES = 16 << 10,
    LONGEST_BOUNDARY = 1024
};

struct body_hash {
    struct digest digest;      /* of the context, and of each stretch that has ended */
    struct sha256_ctx stretch; /* of the bytes since then */
    const char *content_type;
    struct bytes delimiter; /* empty unless it is a form */
    bool has_started, has_delimiter, is_ambiguous;
    size_t held;
    uint8_t window[WINDOW_BYTES]; /* the bytes that are not hashed yet */
};

struct body_hash *body_hash_create(struct scope *scope, struct digest context,
                                   const char *content_type) {
    /* Only a type that cannot be read in two ways, as curl and browsers write it. */
    static const char form[] = "multipart/form-data; boundary=";
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.+=";
    struct body_hash *hash = NEW(scope, struct body_hash, 1);
    const char *type = hash->content_type =
        scope_format(scope, "%s", content_type ? content_type : "");
    const char *boundary = bytes_start_with(bytes_of(type), form) ? type + strlen(form) : "";
    hash->digest = context;
    sha256_init(&hash->stretch);
    if (*boundary && !boundary[strspn(boundary, letters)] && strlen(boundary) <= LONGEST_BOUNDARY) {
        hash->delimiter = bytes_of(scope_format(scope, "\r\n--%s", boundary));
        body_hash_add(hash, bytes_of("\r\n")); /* the first has no line break before it */
    }
    return hash;
}

/* Hashes the window, but for its last `keep` bytes and a delimiter that starts in those. */
static void drain(struct body_hash *hash, size_t keep) {
    struct bytes rest = {hash->window, hash->held}, delimiter = hash->delimiter;
    while (rest.size > keep) {
        const uint8_t *found =
            delimiter.size ? memmem(rest.data, rest.size, delimiter.data, delimiter.size) : NULL;
        bool is_delimiter = found && found < rest.data + rest.size - keep;
        size_t size = is_delimiter ? (size_t)(found - rest.data) : rest.size - keep;
        sha256_update(&hash->stretch, size, rest.data);
        rest = bytes_after(rest, size + (is_delimiter ? delimiter.size : 0));
        hash->has_started |= size > 0;
        if (!is_delimiter)
            break;
        hash->is_ambiguous |= (hash->has_started && !hash->has_delimiter) ||
                              !(bytes_start_with(rest, "\r\n") || bytes_start_with(rest, "--")) ||
                              bytes_hold_at(rest, 0, delimiter);
        hash->has_delimiter = true;
        hash->digest = digest_with_hash(hash->digest, &hash->stretch);
    }
    memmove(hash->window, rest.data, rest.size);
    hash->held = rest.size;
}

void body_hash_add(struct body_hash *hash, struct bytes chunk) {
    while (chunk.size) {
        size_t room = WINDOW_BYTES - hash->held, size = chunk.size < room ? chunk.size : room;
        memcpy(hash->window + hash->held, chunk.data, size);
        hash->held += size;
        chunk = bytes_after(chunk, size);
        if (size == room)
            drain(hash, 2 * hash->delimiter.size); /* a delimiter, and what follows it */
    }
}

struct digest body_hash_finish(struct body_hash *hash) {
    drain(hash, 0);
    bool is_form = hash->has_delimiter && !hash->is_ambiguous;
    return digest_with(digest_with_hash(hash->digest, &hash->stretch),
                       bytes_of(is_form ? "\n" : hash->content_type));
}
