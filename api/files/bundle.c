#include "api/files/bundle.h"

#include "api/files/bytes.h"
#include "api/files/disk.h"
#include "api/files/image.h"
#include "api/files/index.h"
#include "render/base/limits.h"

#include <limits.h>

struct entry {
    struct file file;
    const struct image *image;
    const char *stands_for; /* the longer path under which it was last found, or NULL */
};

struct bundle {
    struct scope *scope;
    bool on_disk;
    struct index *by_path;
    VECTOR(struct entry *) entries;
};

struct bundle *bundle_create(struct scope *scope) {
    struct bundle *bundle = NEW(scope, struct bundle, 1);
    *bundle = (struct bundle){.scope = scope, .by_path = index_create(scope)};
    return bundle;
}

struct bundle *bundle_create_on_disk(struct scope *scope) {
    struct bundle *bundle = bundle_create(scope);
    bundle->on_disk = true;
    return bundle;
}

size_t bundle_count(const struct bundle *bundle) {
    return bundle->entries.count;
}

const struct file *bundle_file(const struct bundle *bundle, size_t index) {
    return &bundle->entries.items[index]->file;
}

static const char *checked_path(struct scope *scope, const char *path, struct place asker) {
    if (strlen(path) >= PATH_MAX)
        fail_at(scope, ERROR_BAD_VALUE, asker,
                "The path \"%.60s...\" is too long. Keep it under %d bytes.", path, PATH_MAX);
    return path_resolve(scope, asker.file, path);
}

static struct entry *add_entry(struct bundle *bundle, const char *path, struct bytes bytes) {
    limit_check(bundle->scope, LIMIT_FILES, (double)bundle->entries.count + 1, (struct place){0});
    struct entry *entry = NEW(bundle->scope, struct entry, 1);
    entry->file = (struct file){path, bytes};
    index_set(bundle->by_path, path, entry);
    vector_push(bundle->scope, &bundle->entries, entry); /* NOLINT(bugprone-sizeof-expression) */
    return entry;
}

const struct file *bundle_add(struct bundle *bundle, const char *path, struct bytes bytes) {
    path = checked_path(bundle->scope, path, (struct place){0});
    const struct entry *known = index_get(bundle->by_path, path);
    if (!known)
        return &add_entry(bundle, path, bytes)->file;
    if (known->file.bytes.size != bytes.size ||
        (bytes.size && memcmp(known->file.bytes.data, bytes.data, bytes.size) != 0))
        fail_at(bundle->scope, ERROR_BAD_UPLOAD, (struct place){.file = path},
                "Two different files are both called \"%s\". Give each its whole path, as in "
                "curl -F 'art/tiles.png=@art/tiles.png'.",
                path);
    return &known->file;
}

static const char *describe_wish(struct scope *scope, const char *path, struct place asker) {
    if (!asker.file)
        return scope_format(scope, "The file \"%s\"", path);
    return scope_format(scope, "The file \"%s\", which \"%s\" asks for,", path, asker.file);
}

/* A question that offers the candidate whose name is most like that of `path`, or nothing. */
static const char *suggest(struct scope *scope, const struct names *candidates, const char *path) {
    struct names names = {0};
    vector_each (candidate, candidates)
        vector_push(scope, &names, path_name(*candidate));
    const char *nearest = names_nearest(&names, path_name(path));
    vector_each (candidate, candidates)
        if (path_name(*candidate) == nearest && strcmp(*candidate, path) != 0)
            return scope_format(scope, " Did you mean \"%s\"?", *candidate);
    return "";
}

static struct entry *read_from_disk(struct bundle *bundle, const char *path, struct place asker) {
    struct scope *scope = bundle->scope;
    struct bytes bytes = {0};
    const char *cause = disk_read(scope, path, asker, &bytes);
    if (!cause)
        return add_entry(bundle, path, bytes);
    struct names neighbours = disk_neighbours(scope, path);
    fail_at(scope, ERROR_MISSING_FILE, asker,
            "%s cannot be read: %s.%s Put the file there, or correct the path.",
            describe_wish(scope, path, asker), cause, suggest(scope, &neighbours, path));
}

static noreturn void fail_not_uploaded(struct bundle *bundle, const char *path,
                                       struct place asker) {
    struct scope *scope = bundle->scope;
    struct names paths = {0};
    vector_each (entry, &bundle->entries)
        vector_push(scope, &paths, (*entry)->file.path);
    fail_at(scope, ERROR_MISSING_FILE, asker,
            "%s is not in the request.%s Upload it, as in curl -F 'file=@%s', or put it in the "
            "scene's \"files\". Files in the request: %s.",
            describe_wish(scope, path, asker), suggest(scope, &paths, path), path_name(path),
            names_join(scope, &paths));
}

/* Browsers and curl send a file's name without its folders. The longest end that matches wins. */
static struct entry *find_shortened(struct bundle *bundle, const char *path, struct place asker) {
    struct entry *entry = NULL;
    for (const char *slash = strchr(path, '/'); slash && !entry; slash = strchr(slash + 1, '/'))
        entry = index_get(bundle->by_path, slash + 1);
    if (!entry)
        fail_not_uploaded(bundle, path, asker);
    if (entry->stands_for && !paths_agree(entry->stands_for, path))
        fail_at(bundle->scope, ERROR_MISSING_FILE, asker,
                "The uploaded \"%s\" could be \"%s\" or \"%s\". Upload both with their whole "
                "paths, as in curl -F '%s=@%s'.",
                entry->file.path, entry->stands_for, path, path, path);
    entry->stands_for = path;
    return entry;
}

/* `path` is normalised. */
static struct entry *find_entry(struct bundle *bundle, const char *path, struct place asker) {
    struct entry *entry = index_get(bundle->by_path, path);
    if (!entry)
        entry = (bundle->on_disk ? read_from_disk : find_shortened)(bundle, path, asker);
    if (bytes_start_with(entry->file.bytes, "version https://git-lfs."))
        fail_at(bundle->scope, ERROR_LFS_POINTER, asker,
                "%s is a Git LFS pointer, not the file itself. Run \"git lfs pull\" to fetch it.",
                describe_wish(bundle->scope, path, asker));
    return entry;
}

const struct file *bundle_open(struct bundle *bundle, const char *path, struct place asker) {
    path = checked_path(bundle->scope, path, asker);
    const struct file *file = &find_entry(bundle, path, asker)->file;
    if (strcmp(file->path, path) == 0)
        return file;
    return scope_copy(bundle->scope, &(struct file){path, file->bytes}, sizeof *file);
}

const struct image *bundle_image(struct bundle *bundle, const char *path, struct place asker) {
    struct entry *entry = find_entry(bundle, checked_path(bundle->scope, path, asker), asker);
    if (!entry->image)
        entry->image = image_decode(bundle->scope, &entry->file);
    return entry->image;
}
