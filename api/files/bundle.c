#include "api/files/bundle.h"

#include "api/files/bytes.h"
#include "api/files/disk.h"
#include "api/files/image_cache.h"
#include "api/files/index.h"
#include "api/files/match.h"
#include "render/base/limits.h"

#include <limits.h>

/* Some readers go on without a file, and each suggestion takes a search of all the others. */
enum {
    MOST_SUGGESTIONS = 16
};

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
    struct matcher *matcher;
    double art; /* the pixels decoded so far */
    VECTOR(struct entry *) entries;
    struct names missed;
    struct guesses guesses;
    int suggestions;
    size_t assets_sought; /* found or not */
};

static struct bundle *create(struct scope *scope, bool on_disk) {
    struct bundle *bundle = NEW(scope, struct bundle, 1);
    *bundle = (struct bundle){.scope = scope,
                              .on_disk = on_disk,
                              .by_path = index_create(scope),
                              .by_wish = index_create(scope),
                              .matcher = matcher_create(scope, on_disk)};
    return bundle;
}

struct bundle *bundle_create(struct scope *scope) {
    return create(scope, false);
}

struct bundle *bundle_create_on_disk(struct scope *scope) {
    return create(scope, true);
}

void bundle_use_assets(struct bundle *bundle, const char *folder) {
    bundle->assets = folder;
}

bool bundle_is_on_disk(const struct bundle *bundle) {
    return bundle->on_disk;
}

bool bundle_peek(struct scope *scope, const struct bundle *bundle, struct file *file) {
    const struct entry *entry = index_get(bundle->by_path, file->path);
    if (entry)
        file->bytes = entry->file.bytes;
    if (entry || !bundle->on_disk || !disk_has(file->path) || disk_is_folder(file->path))
        return entry;
    const char *cause = disk_read(scope, file->path, (struct place){0}, &file->bytes);
    if (cause)
        fail(scope, ERROR_MISSING_FILE, "The file \"%s\" cannot be read: %s.", file->path, cause);
    return true;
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

struct guesses bundle_guesses(const struct bundle *bundle) {
    return bundle->guesses;
}

void bundle_add_guess(struct bundle *bundle, struct guess guess) {
    vector_push(bundle->scope, &bundle->guesses, guess);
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
        bool may_differ = !old->used && (&old->file == exempt ||
                                         strcmp(path_name(file->path), PROJECT_NAME) == 0);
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
        matcher_add(bundle->matcher, path);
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
static struct entry *only_match(struct bundle *bundle, struct names matches, const char *path,
                                struct place asker) {
    if (matches.count > 1)
        fail_at(bundle->scope, ERROR_MISSING_FILE, asker,
                "%s is not there, and could be any of %s. Correct the path to name one of them.",
                describe_wish(bundle->scope, path, asker), names_join(bundle->scope, &matches));
    return matches.count ? index_get(bundle->by_path, matches.items[0]) : NULL;
}

/* Two paths may end in one file, as when a browser or curl sends its name without its folders. */
static void claim(struct bundle *bundle, struct entry *entry, const char *path,
                  struct place asker) {
    struct scope *scope = bundle->scope;
    const char *folded = path_fold(scope, path), *own = path_fold(scope, entry->file.path);
    /* Two authors' disks may both lead to one "art/tiles.png". */
    if ((bundle->on_disk || path_is_absolute(path)) && path_ends_with(own, path_end(folded, 2)))
        return;
    if (entry->stands_for && !paths_agree(path_fold(scope, entry->stands_for), folded))
        fail_at(scope, ERROR_MISSING_FILE, asker, "The file \"%s\" could be \"%s\" or \"%s\". %s",
                entry->file.path, entry->stands_for, path,
                bundle->on_disk
                    ? "Correct the paths."
                    : scope_format(scope,
                                   "Upload both with their whole paths, as in curl -F '%s=@%s'.",
                                   path, path));
    entry->stands_for = path;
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

/* The outcome of a search depends on every match, so each counts as an input. */
static void read_matches(struct bundle *bundle, const struct names *matches, struct place asker) {
    struct bytes bytes = {0};
    vector_each (match, matches)
        if (!index_get(bundle->by_path, *match) && !disk_read(bundle->scope, *match, asker, &bytes))
            add_entry(bundle, *match, bytes);
}

static struct entry *find_on_disk(struct bundle *bundle, const char *written, const char *path,
                                  struct place asker) {
    struct scope *scope = bundle->scope;
    struct bytes bytes = {0};
    const char *cause = disk_read(scope, path, asker, &bytes);
    if (!cause)
        return add_entry(bundle, path, bytes);
    struct names missed = {0}, matches = match_spellings(bundle->matcher, path);
    vector_push(scope, &missed, path);
    bool is_guess = !matches.count && asker.file && is_from_another_disk(scope, written, path);
    if (is_guess)
        matches = match_end(bundle->matcher, path, asker.file, &missed);
    read_matches(bundle, &matches, asker);
    vector_each (absent, &missed)
        vector_push(scope, &bundle->missed, *absent);
    struct entry *entry = only_match(bundle, matches, path, asker);
    if (entry && is_guess) {
        claim(bundle, entry, path, asker);
        bundle_add_guess(bundle, (struct guess){path, entry->file.path});
    }
    if (entry)
        return entry;
    struct names neighbours = bundle->suggestions++ < MOST_SUGGESTIONS
                                  ? near_misses(scope, path, asker)
                                  : (struct names){0};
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
        bundle->suggestions++ < MOST_SUGGESTIONS ? suggest(scope, &paths, path) : "",
        path_name(path), names_join(scope, &paths));
    struct error error;
    error_set(&error, ERROR_MISSING_FILE, asker, detail);
    error_set_missing(&error, path);
    fail_with(scope, &error);
}

static bool is_hidden(const char *path) {
    return *path == '.' || strstr(path, "/.");
}

/* Whatever keeps a file from being an asset, the error is the same, and names no other. */
static struct entry *find_in_assets(struct bundle *bundle, const char *path, struct place asker) {
    struct bytes bytes = {0};
    if (!bundle->assets || is_hidden(path))
        fail_not_uploaded(bundle, path, asker);
    bundle->assets_sought++;
    if (!disk_read_beneath(bundle->scope, bundle->assets, path, asker, &bytes))
        fail_not_uploaded(bundle, path, asker);
    struct entry *entry = add_entry(bundle, path, bytes);
    entry->is_asset = true;
    return entry;
}

static struct entry *find_in_upload(struct bundle *bundle, const char *path, struct place asker) {
    const char *tail = path_without_climbs(path);
    bool leads_elsewhere = path_is_absolute(path) || tail != path;
    struct names matches = match_spellings(bundle->matcher, path);
    bool is_guess = !matches.count && leads_elsewhere;
    /* A name that the user typed has no folder to be relative to. */
    if (!matches.count && (strchr(tail, '/') ? tail != path : !asker.file))
        matches = match_longer(bundle->matcher, tail);
    if (!matches.count)
        matches = match_end(bundle->matcher, path, leads_elsewhere ? asker.file : NULL,
                            &(struct names){0});
    struct entry *entry = only_match(bundle, matches, path, asker);
    if (!entry)
        return find_in_assets(bundle, path, asker);
    claim(bundle, entry, path, asker);
    if (is_guess)
        bundle_add_guess(bundle, (struct guess){path, entry->file.path});
    return entry;
}

bool is_lfs_pointer(const struct file *file) {
    return bytes_start_with(file->bytes, "version https://git-lfs.");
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
    if (is_lfs_pointer(&entry->file))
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
        return match_longer(bundle->matcher, name);
    struct scope *scope = bundle->scope;
    static const char *const folders[] = {"..", "*", "../*"};
    struct names found = {0};
    for (size_t i = 0; i < COUNT(folders); i++) {
        const char *pattern =
            path_resolve(scope, holder, scope_format(scope, "%s/%s", folders[i], name));
        struct names paths = match_pattern(bundle->matcher, pattern);
        if (paths.count != 1 || strcmp(*paths.items, pattern) != 0)
            vector_push(scope, &bundle->missed, pattern);
        vector_each (path, &paths)
            names_add(scope, &found, *path);
    }
    read_matches(bundle, &found, (struct place){.file = holder});
    return found;
}

const struct image *bundle_image(struct bundle *bundle, const char *path, struct place asker) {
    struct entry *entry = find_entry(bundle, path, asker);
    if (!entry->image) {
        entry->image = image_cache_decode(bundle->scope, &entry->file, bundle->art);
        bundle->art += (double)rect_area(image_rect(entry->image));
    }
    return entry->image;
}

/* On the disk, or among the assets, which are listed no further than they can be read. */
static struct names stored_matches(struct bundle *bundle, struct scope *scratch,
                                   const char *pattern) {
    struct names found = {0}, paths = {0};
    if (bundle->on_disk) {
        vector_push(bundle->scope, &bundle->missed, pattern);
        paths = match_pattern(bundle->matcher, pattern);
    } else if (bundle->assets && !is_hidden(pattern) && !path_is_absolute(pattern)) {
        paths = match_pattern(matcher_create(scratch, true),
                              scope_format(scratch, "%s/%s", bundle->assets, pattern));
    }
    vector_each (listed, &paths) {
        const char *path = path_resolve(bundle->scope, pattern, path_name(*listed));
        if (bundle->on_disk ? !disk_is_folder(path)
                            : disk_read_beneath(scratch, bundle->assets, path, (struct place){0},
                                                &(struct bytes){0}))
            vector_push(bundle->scope, &found, path);
    }
    return found;
}

struct names bundle_find_above(struct bundle *bundle, const char *path, const char *extension) {
    const int most_folders = 8;
    struct scope *scratch = scope_create_child(bundle->scope);
    struct names found = {0};
    const char *name = scope_format(scratch, "*%s", extension);
    for (int i = 0; i < most_folders && !found.count; i++) {
        const char *pattern = path_resolve(bundle->scope, path, name);
        vector_each (entry, &bundle->entries) {
            const char *other = (*entry)->file.path;
            if (path_has_extension(other, extension) &&
                strcmp(path_resolve(scratch, pattern, path_name(other)), other) == 0)
                vector_push(bundle->scope, &found, other);
        }
        if (!found.count)
            found = stored_matches(bundle, scratch, pattern);
        name = scope_format(scratch, "../%s", name);
    }
    scope_destroy(scratch);
    names_sort(&found);
    return found;
}

struct names bundle_find_matching(struct bundle *bundle, const char *path, const char *regex) {
    struct scope *scope = bundle->scope, *scratch = scope_create_child(scope);
    const char *folder = path_folder(scratch, path);
    struct names added = {0};
    vector_each (entry, &bundle->entries)
        if (strcmp(path_folder(scratch, (*entry)->file.path), folder) == 0)
            vector_push(scratch, &added, (*entry)->file.path);
    struct names found = match_regex(scope, &added, regex);
    /* A slash would end the name. */
    struct text pattern = {.scope = scope};
    text_add(&pattern, "%s*=", folder);
    for (const char *at = percent_write(scratch, regex); *at; at++)
        text_add(&pattern, *at == '/' ? "%%%02X" : "%c", *at);
    struct names stored = stored_matches(bundle, scratch, pattern.data);
    vector_each (other, &stored)
        if (!index_get(bundle->by_path, *other))
            vector_push(scope, &found, *other);
    scope_destroy(scratch);
    names_sort(&found);
    return found;
}
