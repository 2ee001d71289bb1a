#include "server/batch/shelf.h"

#include "api/files/bytes.h"
#include "api/files/index.h"
#include "server/batch/gallery.h"

#include <libgen.h>
#include <stdio.h>
#include <unistd.h>

struct shelf {
    struct scope *scope;
    const char *folder;
    struct manifest earlier;
    struct index *entries; /* of `earlier`, by name */
    struct index *inputs;  /* their paths, by device and inode */
};

static const char *locate(struct scope *scope, const struct shelf *shelf, const char *path) {
    return scope_format(scope, "%s%s", shelf->folder, path);
}

struct shelf *shelf_open(struct scope *scope, const char *folder) {
    struct shelf *shelf = NEW(scope, struct shelf, 1);
    *shelf =
        (struct shelf){scope, scope_format(scope, "%s%s", folder, *path_name(folder) ? "/" : ""),
                       .entries = index_create(scope), .inputs = index_create(scope)};
    output_make_folder(scope, folder);
    gallery_check(scope, locate(scope, shelf, GALLERY_NAME));
    const char *manifest = locate(scope, shelf, MANIFEST_NAME);
    output_prepare(scope, manifest);
    shelf->earlier = manifest_load(scope, manifest);
    vector_each (entry, &shelf->earlier.entries)
        index_set(shelf->entries, entry->name, entry);
    return shelf;
}

const struct entry *shelf_recall(const struct shelf *shelf, const char *name) {
    return index_get(shelf->entries, name);
}

/* Outputs are large, so one that is older than the manifest is not read. */
static bool is_intact(struct scope *scope, const struct shelf *shelf, const struct written *file) {
    const char *path = locate(scope, shelf, file->path);
    struct stat status;
    return stat(path, &status) == 0 && (size_t)status.st_size == file->size &&
           (status.st_mtime < shelf->earlier.written_at ||
            strcmp(digest_file(scope, path), file->digest) == 0);
}

bool shelf_holds(struct scope *scope, const struct shelf *shelf, const struct entry *entry) {
    vector_each (file, &entry->outputs)
        if (!is_intact(scope, shelf, file))
            return false;
    return entry->outputs.count > 0;
}

/* The same for every name of one file. Empty if there is no file. */
static const char *identity(struct scope *scope, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return "";
    return scope_format(scope, "%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
}

void shelf_spare(struct shelf *shelf, const struct uses *uses) {
    vector_each (use, uses) {
        const char *key = identity(shelf->scope, use->path);
        if (*key)
            index_set(shelf->inputs, key, scope_format(shelf->scope, "%s", use->path));
    }
}

static struct index *by_path(struct scope *scope, const struct writings *files) {
    struct index *index = index_create(scope);
    vector_each (file, files)
        index_set(index, file->path, file);
    return index;
}

/* Unless it is an input, has been altered, or lies outside the folder. */
static void remove_own(struct scope *scope, const struct shelf *shelf, const struct written *file) {
    const char *path = locate(scope, shelf, file->path);
    if (!strstr(scope_format(scope, "/%s", file->path), "/../") && *file->digest &&
        !index_get(shelf->inputs, identity(scope, path)) &&
        strcmp(digest_file(scope, path), file->digest) == 0)
        unlink(path);
}

/* Frames past the end of a shorter animation would be played as part of it. */
static void remove_surplus(struct scope *scope, const struct shelf *shelf,
                           const struct entry *entry, const struct writings *fresh) {
    const char *frames = scope_format(scope, "%s.frames/", entry->name);
    size_t length = strlen(frames);
    if (!fresh->count || strncmp(fresh->items[0].path, frames, length) != 0)
        return;
    struct index *kept = by_path(scope, fresh);
    vector_each (file, &entry->outputs)
        if (strncmp(file->path, frames, length) == 0 && !strchr(file->path + length, '/') &&
            !index_get(kept, file->path))
            remove_own(scope, shelf, file);
}

void shelf_sweep(struct scope *scope, const struct shelf *shelf, const struct manifest *manifest) {
    /* Outputs go by identity, since a file system may take two names for one. */
    struct index *names = index_create(scope), *inputs = index_create(scope),
                 *kept = index_create(scope);
    vector_each (entry, &manifest->entries) {
        index_set(names, entry->name, entry);
        index_set(inputs, entry->input, entry);
        vector_each (file, &entry->outputs)
            index_set(kept, identity(scope, locate(scope, shelf, file->path)), file);
    }
    vector_each (entry, &shelf->earlier.entries) {
        bool is_left_out = !index_get(inputs, entry->input) && access(entry->input, F_OK) == 0;
        if (index_get(names, entry->name) || is_left_out)
            continue;
        vector_each (file, &entry->outputs)
            if (!index_get(kept, identity(scope, locate(scope, shelf, file->path))))
                remove_own(scope, shelf, file);
    }
}

static struct written describe(const struct shelf *shelf, const struct parcel *parcel) {
    struct written file = {scope_format(shelf->scope, "%s", parcel->path + strlen(shelf->folder)),
                           digest_pieces(shelf->scope, parcel->pieces, parcel->piece_count)};
    for (size_t i = 0; i < parcel->piece_count; i++)
        file.size += parcel->pieces[i].size;
    return file;
}

bool shelf_put(struct scope *scratch, struct shelf *shelf, struct entry *entry,
               const struct result *result, bool wary) {
    struct parcels parcels = parcels_named(scratch, result, locate(scratch, shelf, entry->name));
    struct output *outputs = NEW(scratch, struct output, parcels.count);
    struct index *own = by_path(scratch, &entry->outputs);
    struct writings fresh = {0};
    for (size_t i = 0; i < parcels.count; i++) {
        const char *path = parcels.items[i].path;
        struct written file = describe(shelf, &parcels.items[i]);
        vector_push(shelf->scope, &fresh, file);
        output_make_folder(scratch, dirname(scope_format(scratch, "%s", path)));
        outputs[i] = output_prepare(scratch, path);
        const char *input = index_get(shelf->inputs, identity(scratch, path));
        if (input)
            output_spare(scratch, &outputs[i], input);
        const struct written *earlier = index_get(own, file.path);
        if (wary && outputs[i].exists && !(earlier && is_intact(scratch, shelf, earlier)) &&
            strcmp(digest_file(scratch, path), file.digest) != 0)
            return false;
        sheet_check(scratch, &outputs[i]);
    }
    for (size_t i = 0; i < parcels.count; i++)
        output_write(scratch, &outputs[i], parcels.items[i].pieces, parcels.items[i].piece_count);
    remove_surplus(scratch, shelf, entry, &fresh);
    entry->outputs = fresh;
    return true;
}

static void write_text(struct scope *scope, const char *path, const char *text) {
    struct output output = output_prepare(scope, path);
    struct bytes bytes = bytes_of(text);
    output_write(scope, &output, &bytes, 1);
}

void shelf_close(struct scope *scope, struct shelf *shelf, const struct manifest *manifest) {
    write_text(scope, locate(scope, shelf, MANIFEST_NAME), manifest_text(scope, manifest));
    write_text(scope, locate(scope, shelf, GALLERY_NAME), gallery_text(scope, manifest));
}
