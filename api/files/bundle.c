#include "api/files/bundle.h"

#include "api/files/bytes.h"
#include "api/files/disk.h"
#include "api/files/image.h"
#include "api/files/index.h"
#include "api/files/match.h"
#include "render/base/limits.h"

#include <limits.h>

struct entry {
    struct file file;
    const struct image *image;
    const char *stands_for; /* the longer path under which it was last found, or NULL */
    bool used, is_asset;
};

struct bundle {
    struct scope *scope;
    bool on_disk;
    const char *assets; /* a folder, or NULL */
    struct index *by_path;
    struct index
        *by_wish; /* paths that no file has, and the entries that they turned out to mean */
    struct index *by_name; /* folded names, and the `struct names` of the paths that end in them */
    double art;            /* the pixels decoded so far */
    VECTOR(struct entry *) entries;
    struct names missed;
    size_t assets_sought; /* found or not */
};

struct bundle *bundle_create(struct scope *scope) {
    struct bundle *bundle = NEW(scope, struct bundle, 1);
    *bundle = (struct bundle){.scope = scope,
                              .by_path = index_create(scope),
                              .by_wish = index_create(scope),
                              .by_name = index_create(scope)};
    return bundle;
}

struct bundle *bundle_create_on_disk(struct scope *scope) {
    struct bundle *bundle = bundle_create(scope);
    bundle->on_disk = true;
    return bundle;
}

void bundle_use_assets(struct bundle *bundle, const char *folder) {
    bundle->assets = folder;
}

bool bundle_is_on_disk(const struct bundle *bundle) {
    return bundle->on_disk;
}

size_t bundle_count(const struct bundle *bundle) {
    return bundle->entries.count;
}

const struct file *bundle_file(const struct bundle *bundle, size_t index) {
    return &bundle->entries.items[index]->file;
}

struct names bundle_used(const struct bundle *bundle) {
    struct names paths = {0};
    vector_each (entry, &bundle->entries)
        if ((*entry)->used)
            vector_push(bundle->scope, &paths, (*entry)->file.path);
    return paths;
}

struct names bundle_missed(const struct bundle *bundle) {
    return bundle->missed;
}

static bool asset_is_unchanged(const struct bundle *bundle, const struct file *asset) {
    struct bytes now = {0};
    return bundle->assets &&
           disk_read_beneath(bundle->scope, bundle->assets, asset->path, (struct place){0}, &now) &&
           bytes_equal(now, asset->bytes);
}

bool bundle_repeats(const struct bundle *bundle, const struct bundle *earlier,
                    const struct file *exempt) {
    if (bundle->on_disk || earlier->on_disk || bundle_count(bundle) > bundle_count(earlier))
        return false;
    for (size_t i = 0; i < bundle_count(bundle); i++) {
        const struct entry *old = earlier->entries.items[i];
        const struct file *file = bundle_file(bundle, i);
        bool may_differ = &old->file == exempt && !old->used;
        if (strcmp(file->path, old->file.path) != 0 ||
            !(may_differ || bytes_equal(file->bytes, old->file.bytes)))
            return false;
    }
    /* Some readers go on without a file, which may be there by now. */
    size_t unchanged = 0;
    vector_each (old, &earlier->entries)
        unchanged += (*old)->is_asset && asset_is_unchanged(bundle, &(*old)->file);
    return unchanged == earlier->assets_sought;
}

static struct names *namesakes(struct bundle *bundle, const char *path) {
    const char *name = path_fold(bundle->scope, path_name(path));
    struct names *paths = index_get(bundle->by_name, name);
    if (!paths) {
        paths = NEW(bundle->scope, struct names, 1);
        index_set(bundle->by_name, name, paths);
    }
    return paths;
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
    if (!known) {
        struct names *paths = namesakes(bundle, path);
        vector_push(bundle->scope, paths, path);
        return &add_entry(bundle, path, bytes)->file;
    }
    if (!bytes_equal(known->file.bytes, bytes))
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

/* NULL if there is none. */
static const char *only_match(struct scope *scope, struct names matches, const char *path,
                              struct place asker) {
    if (matches.count > 1)
        fail_at(scope, ERROR_MISSING_FILE, asker,
                "%s is not there, and could be any of %s. Correct the path to name one of them.",
                describe_wish(scope, path, asker), names_join(scope, &matches));
    return matches.count ? matches.items[0] : NULL;
}

/* A path that left its project, for a folder that this disk does not have, is its author's own. */
static bool is_from_another_disk(struct scope *scope, const char *written, const char *path) {
    return path_is_absolute(written) ||
           (strncmp(path_resolve(scope, NULL, written), "../../", strlen("../../")) == 0 &&
            !disk_is_folder(scope_format(scope, "%.*s.", (int)(path_name(path) - path), path)));
}

/* Files of the same name close by, or else those where it should be, but never the asker. */
static struct names near_misses(struct scope *scope, const char *path, struct place asker) {
    struct names found = asker.file ? match_nearby(scope, path, asker.file) : (struct names){0};
    if (!found.count)
        found = disk_neighbours(scope, path);
    if (!found.count && asker.file)
        found = disk_neighbours(scope, asker.file);
    struct names others = {0};
    vector_each (name, &found)
        if (!asker.file || strcmp(*name, asker.file) != 0)
            vector_push(scope, &others, *name);
    return others;
}

static struct entry *find_on_disk(struct bundle *bundle, const char *written, const char *path,
                                  struct place asker) {
    struct scope *scope = bundle->scope;
    struct bytes bytes = {0};
    const char *cause = disk_read(scope, path, asker, &bytes);
    if (!cause)
        return add_entry(bundle, path, bytes);
    vector_push(scope, &bundle->missed, path);
    struct names matches = match_spellings(scope, path);
    if (!matches.count && asker.file && is_from_another_disk(scope, written, path))
        matches = match_nearby(scope, path, asker.file);
    const char *match = only_match(scope, matches, path, asker);
    struct entry *known = match ? index_get(bundle->by_path, match) : NULL;
    if (known)
        return known;
    if (match && !disk_read(scope, match, asker, &bytes))
        return add_entry(bundle, match, bytes);
    struct names neighbours = near_misses(scope, path, asker);
    fail_at(scope, ERROR_MISSING_FILE, asker,
            "%s cannot be read: %s.%s Put the file there, or correct the path.",
            describe_wish(scope, path, asker), cause, suggest(scope, &neighbours, path));
}

static noreturn void fail_not_uploaded(struct bundle *bundle, const char *path,
                                       struct place asker) {
    struct scope *scope = bundle->scope;
    struct names paths = {0};
    vector_each (entry, &bundle->entries)
        if (!(*entry)->is_asset)
            vector_push(scope, &paths, (*entry)->file.path);
    const char *detail = scope_format(
        scope,
        "%s is not in the request%s.%s Correct the path, or add the file: to the archive, to the "
        "scene's \"files\", or to an upload, as in curl -F 'file=@%s'. Files in the request: %s.",
        describe_wish(scope, path, asker), bundle->assets ? " or the service's assets" : "",
        suggest(scope, &paths, path), path_name(path), names_join(scope, &paths));
    struct error error;
    error_set(&error, ERROR_MISSING_FILE, asker, detail);
    error_set_missing(&error, path);
    fail_with(scope, &error);
}

/* Browsers and curl send a file's name without its folders, so two paths may end in one upload. */
static void claim(struct scope *scope, struct entry *entry, const char *path, struct place asker) {
    if (entry->stands_for &&
        !paths_agree(path_fold(scope, entry->stands_for), path_fold(scope, path)))
        fail_at(scope, ERROR_MISSING_FILE, asker,
                "The uploaded \"%s\" could be \"%s\" or \"%s\". Upload both with their whole "
                "paths, as in curl -F '%s=@%s'.",
                entry->file.path, entry->stands_for, path, path, path);
    entry->stands_for = path;
}

/* Whatever keeps a file from being an asset, the error is the same, and names no other. */
static struct entry *find_in_assets(struct bundle *bundle, const char *path, struct place asker) {
    bool is_hidden = *path == '.' || strstr(path, "/.");
    struct bytes bytes = {0};
    if (!bundle->assets || is_hidden)
        fail_not_uploaded(bundle, path, asker);
    bundle->assets_sought++;
    if (!disk_read_beneath(bundle->scope, bundle->assets, path, asker, &bytes))
        fail_not_uploaded(bundle, path, asker);
    struct entry *entry = add_entry(bundle, path, bytes);
    entry->is_asset = true;
    return entry;
}

static struct entry *find_in_upload(struct bundle *bundle, const char *path, struct place asker) {
    struct scope *scope = bundle->scope;
    /* A name that the user typed has no folder to be relative to. */
    bool bare = !asker.file && !strchr(path, '/');
    bool leads_elsewhere = bare || path_is_absolute(path) || strncmp(path, "../", 3) == 0;
    const char *match = only_match(
        scope, match_best(scope, namesakes(bundle, path), path, leads_elsewhere), path, asker);
    if (!match)
        return find_in_assets(bundle, path, asker);
    struct entry *entry = index_get(bundle->by_path, match);
    /* Two authors' disks may both lead to one "art/tiles.png". */
    if (!path_is_absolute(path) || !strchr(match, '/') || !path_ends_with(path, match))
        claim(scope, entry, path, asker);
    return entry;
}

static struct entry *find_entry(struct bundle *bundle, const char *written, struct place asker) {
    const char *path = checked_path(bundle->scope, written, asker);
    struct entry *entry = index_get(bundle->by_path, path);
    if (!entry)
        entry = index_get(bundle->by_wish, path);
    if (!entry) {
        entry = bundle->on_disk ? find_on_disk(bundle, written, path, asker)
                                : find_in_upload(bundle, path, asker);
        index_set(bundle->by_wish, path, entry);
    }
    entry->used = true;
    if (bytes_start_with(entry->file.bytes, "version https://git-lfs."))
        fail_at(bundle->scope, ERROR_LFS_POINTER, asker,
                "%s is a Git LFS pointer, not the file itself. Run \"git lfs pull\" to fetch it.",
                describe_wish(bundle->scope, path, asker));
    return entry;
}

const struct file *bundle_open(struct bundle *bundle, const char *path, struct place asker) {
    const struct file *file = &find_entry(bundle, path, asker)->file;
    path = path_resolve(bundle->scope, asker.file, path);
    bool lost_folders = !path_is_absolute(path) && strcmp(path, file->path) != 0 &&
                        path_ends_with(path, file->path);
    return lost_folders ? scope_copy(bundle->scope, &(struct file){path, file->bytes}, sizeof *file)
                        : file;
}

struct names bundle_seek(struct bundle *bundle, const char *name, const char *holder) {
    if (!bundle->on_disk)
        return *namesakes(bundle, name);
    struct scope *scope = bundle->scope;
    const char *above = path_resolve(scope, holder, scope_format(scope, "../%s", name));
    struct names found = match_spellings(scope, above);
    for (int i = 0; i < 2; i++) {
        struct names folders = disk_neighbours(scope, i ? above : holder);
        vector_each (folder, &folders) {
            struct names paths =
                match_spellings(scope, scope_format(scope, "%s/%s", *folder, name));
            vector_each (path, &paths)
                names_add(scope, &found, *path);
        }
    }
    return found;
}

const struct image *bundle_image(struct bundle *bundle, const char *path, struct place asker) {
    struct entry *entry = find_entry(bundle, path, asker);
    if (!entry->image) {
        entry->image = image_decode_after(bundle->scope, &entry->file, bundle->art);
        bundle->art += (double)rect_area(image_rect(entry->image));
    }
    return entry->image;
}
