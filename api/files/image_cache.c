#include "api/files/image_cache.h"

#include "api/files/bytes.h"
#include "api/files/decoders.h"

enum {
    MOST_IMAGES = 256,
    MOST_BYTES = 32 << 20
};

struct cached_image {
    struct scope *scope; /* owns this struct too */
    struct bytes file;
    const struct image *image;
    size_t size;
    int references;
};

static struct cached_image *cache[MOST_IMAGES]; /* the most recently used is last */
static size_t count, total_size;

static void release(void *context) {
    struct cached_image *entry = context;
    if (!--entry->references)
        scope_destroy(entry->scope);
}

static struct cached_image *remove_at(size_t index) {
    struct cached_image *entry = cache[index];
    for (count--; index < count; index++)
        cache[index] = cache[index + 1];
    total_size -= entry->size;
    return entry;
}

static const struct image *share(struct scope *scope, struct cached_image *entry) {
    while (count == MOST_IMAGES || total_size + entry->size > MOST_BYTES)
        release(remove_at(0));
    cache[count++] = entry;
    total_size += entry->size;
    entry->references++;
    scope_defer(scope, release, entry);
    scope_charge(scope, entry->size);
    return entry->image;
}

const struct image *image_cache_decode(struct scope *scope, const struct file *file, double art) {
    for (size_t i = 0; i < count; i++)
        if (bytes_equal(cache[i]->file, file->bytes)) {
            decoding_check_size(&(struct decoding){.scope = scope, .file = file, .art = art},
                                cache[i]->image->width, cache[i]->image->height);
            return share(scope, remove_at(i));
        }
    struct scope *own = scope_create_child(scope);
    const struct image *image = image_decode_after(own, file, art);
    size_t size = scope_size(own) + file->bytes.size;
    if (size > MOST_BYTES)
        return image;
    scope_move(own, NULL);
    struct bytes copy = {scope_copy(own, file->bytes.data, file->bytes.size), file->bytes.size};
    struct cached_image entry = {own, copy, image, size, .references = 1};
    return share(scope, scope_copy(own, &entry, sizeof entry));
}
