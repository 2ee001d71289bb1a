#include "server/batch/digest.h"

#include "api/files/index.h"
#include "api/files/match.h"

#include <fcntl.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

void uses_add(struct scope *scope, struct uses *uses, const char *path, const char *digest) {
    vector_push(scope, uses, {scope_format(scope, "%s", path), scope_format(scope, "%s", digest)});
}

void uses_add_bundle(struct scope *scope, struct uses *uses, const struct bundle *bundle) {
    for (size_t i = 0; bundle && i < bundle_count(bundle); i++) {
        const struct file *file = bundle_file(bundle, i);
        uses_add(scope, uses, file->path, digest_pieces(scope, &file->bytes, 1));
    }
}

struct disk_cache {
    struct scope *scope;
    struct index *digests;
    struct matcher *matcher;
};

struct disk_cache *disk_cache_create(struct scope *scope) {
    struct disk_cache cache = {scope, index_create(scope), matcher_create(scope, true)};
    return scope_copy(scope, &cache, sizeof cache);
}

static const char *digest_now(struct disk_cache *cache, const char *path) {
    if (!index_get(cache->digests, path))
        index_set(cache->digests, path, (void *)digest_file(cache->scope, path));
    return index_get(cache->digests, path);
}

bool uses_hold(struct scope *scope, const struct uses *uses, struct disk_cache *cache) {
    struct index *used = index_create(scope);
    vector_each (use, uses) {
        if (strcmp(digest_now(cache, use->path), use->digest) != 0)
            return false;
        index_set(used, use->path, use);
    }
    vector_each (use, uses) {
        if (*use->digest)
            continue;
        struct names spellings = match_pattern(cache->matcher, use->path);
        vector_each (spelling, &spellings)
            if (!index_get(used, *spelling) && *digest_now(cache, *spelling))
                return false;
    }
    return true;
}
