#include "server/batch/dependencies.h"

#include "api/files/index.h"
#include "api/files/match.h"

#include <string.h>

static void add(struct scope *scope, struct dependencies *dependencies, const char *path,
                const char *digest) {
    vector_push(scope, dependencies,
                {scope_format(scope, "%s", path), scope_format(scope, "%s", digest)});
}

void dependencies_copy(struct scope *scope, struct dependencies *to,
                       const struct dependencies *from) {
    vector_each (file, from)
        add(scope, to, file->path, file->digest);
}

void dependencies_add_bundle(struct scope *scope, struct dependencies *dependencies,
                             const struct bundle *bundle) {
    for (size_t i = 0; bundle && i < bundle_count(bundle); i++) {
        const struct file *file = bundle_file(bundle, i);
        add(scope, dependencies, file->path, digest_pieces(scope, &file->bytes, 1));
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

bool dependencies_unchanged(struct scope *scope, const struct dependencies *dependencies,
                            struct disk_cache *cache) {
    struct index *used = index_create(scope);
    vector_each (file, dependencies) {
        if (strcmp(digest_now(cache, file->path), file->digest) != 0)
            return false;
        index_set(used, file->path, file);
    }
    vector_each (file, dependencies) {
        if (*file->digest)
            continue;
        struct names spellings = match_pattern(cache->matcher, file->path);
        vector_each (spelling, &spellings)
            if (!index_get(used, *spelling) && *digest_now(cache, *spelling))
                return false;
    }
    return true;
}
