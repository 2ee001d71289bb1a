#include "server/digest.h"

#include <fcntl.h>
#include <nettle/base16.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool digests_equal(struct digest a, struct digest b) {
    return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

struct digest digest_with(struct digest digest, struct bytes bytes) {
    struct sha256_ctx hash;
    sha256_init(&hash);
    sha256_update(&hash, bytes.size, bytes.data);
    return digest_with_hash(digest, &hash);
}

struct digest digest_with_hash(struct digest digest, struct sha256_ctx *hash) {
    sha256_update(hash, sizeof digest.bytes, digest.bytes);
    sha256_digest(hash, sizeof digest.bytes, digest.bytes);
    return digest;
}

/* The time of the last change cannot be set back, as that of the last write can. */
struct digest digest_with_status(struct digest digest, const struct stat *status) {
    int64_t facts[] = {(int64_t)status->st_ino, status->st_size,        status->st_mtim.tv_sec,
                       status->st_mtim.tv_nsec, status->st_ctim.tv_sec, status->st_ctim.tv_nsec};
    return digest_with(digest, (struct bytes){(const uint8_t *)facts, sizeof facts});
}

static const char *finish(struct scope *scope, struct sha256_ctx *hash) {
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_digest(hash, sizeof digest, digest);
    char *text = NEW(scope, char, BASE16_ENCODE_LENGTH(sizeof digest) + 1);
    base16_encode_update(text, sizeof digest, digest);
    return text;
}

const char *digest_pieces(struct scope *scope, const struct bytes *pieces, size_t count) {
    struct sha256_ctx hash;
    sha256_init(&hash);
    for (size_t i = 0; i < count; i++)
        if (pieces[i].size)
            sha256_update(&hash, pieces[i].size, pieces[i].data);
    return finish(scope, &hash);
}

const char *digest_names(struct scope *scope, const struct names *names) {
    struct sha256_ctx hash;
    sha256_init(&hash);
    vector_each (name, names)
        sha256_update(&hash, strlen(*name) + 1, (const uint8_t *)*name);
    return finish(scope, &hash);
}

const char *digest_file(struct scope *scope, const char *path) {
    struct stat status;
    int file =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return "";
    struct sha256_ctx hash;
    sha256_init(&hash);
    uint8_t block[1 << 16];
    ssize_t size = 0;
    while ((size = read(file, block, sizeof block)) > 0)
        sha256_update(&hash, (size_t)size, block);
    close(file);
    return size < 0 ? "" : finish(scope, &hash);
}
