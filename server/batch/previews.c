#include "server/batch/previews.h"

#include "api/files/bytes.h"
#include "api/files/index.h"
#include "server/batch/gallery.h"
#include "server/cli/folder.h"

/* No input has this name. */
static const char index_group[] = "/";

struct previews {
    struct scope *scope;
    struct folder *folder;
    const char *real_path; /* ends with a slash */
    struct manifest earlier;
    struct index *entries; /* of `earlier`, by name */
};

struct previews *previews_open(struct scope *scope, const char *folder) {
    struct previews *previews = NEW(scope, struct previews, 1);
    *previews =
        (struct previews){scope, folder_open(scope, folder), .entries = index_create(scope)};
    previews->real_path = real_folder(scope, folder);
    const char *manifest = folder_locate(scope, previews->folder, MANIFEST_NAME);
    folder_claim(scope, previews->folder, index_group, GALLERY_NAME, SIGNED_GALLERY);
    output_prepare(scope, manifest);
    previews->earlier = manifest_load(
        scope, manifest,
        folder_claim(scope, previews->folder, index_group, MANIFEST_NAME, SIGNED_MANIFEST));
    /* The manifest lists the outputs too, in case the record is missing. */
    vector_each (entry, &previews->earlier.entries) {
        index_set(previews->entries, entry->name, entry);
        vector_each (file, &entry->outputs)
            folder_adopt(previews->folder, entry->name, file->path, file->digest);
    }
    return previews;
}

const struct entry *previews_recall(const struct previews *previews, const char *name) {
    return index_get(previews->entries, name);
}

/* Outputs are large, so one that is older than the manifest is not read. */
static bool is_intact(struct scope *scope, const struct previews *previews,
                      const struct written *file) {
    const char *path = folder_locate(scope, previews->folder, file->path);
    struct stat status;
    return stat(path, &status) == 0 && (size_t)status.st_size == file->size &&
           (status.st_mtime < previews->earlier.written_at ||
            strcmp(digest_file(scope, path), file->digest) == 0);
}

bool previews_hold(struct scope *scope, const struct previews *previews,
                   const struct entry *entry) {
    vector_each (file, &entry->outputs)
        if (!is_intact(scope, previews, file))
            return false;
    return entry->outputs.count > 0;
}

const char *previews_source(struct scope *scope, const struct previews *previews,
                            const struct input *input) {
    return path_from(scope, previews->real_path, input->real_path);
}

void previews_spare(struct previews *previews, const struct uses *uses) {
    vector_each (use, uses)
        folder_spare(previews->folder, use->path);
}

void previews_put(struct scope *scratch, struct previews *previews, struct entry *entry,
                  const struct result *result) {
    struct scope *scope = previews->scope;
    struct output_files files =
        result ? result_files(scratch, result, entry->name) : (struct output_files){0};
    struct names kept = folder_write(scratch, previews->folder, entry->name, &files);
    vector_each (remark, &kept)
        vector_push(scope, &entry->remarks, as_unicode(scope, *remark));
    entry->outputs = (struct writings){0};
    vector_each (file, &files)
        vector_push(scope, &entry->outputs,
                    {scope_format(scope, "%s", file->path),
                     folder_digest(previews->folder, file->path), pieces_size(file->pieces)});
}

/*
 * Where an earlier input is now, or NULL. The working folder may be another by now, and the output
 * folder may have moved, so each way of finding it is tried.
 */
static const char *find_input(struct scope *scope, const struct previews *previews,
                              const struct inputs *inputs, const struct entry *entry) {
    const char *paths[] = {
        entry->source ? scope_format(scope, "%s%s", previews->real_path, entry->source) : "",
        entry->input, scope_format(scope, "%s%s", inputs->root, entry->name)};
    for (size_t i = 0; i < COUNT(paths); i++)
        if (*file_identity(scope, paths[i]))
            return scope_format(scope, "%s%s", real_folder(scope, paths[i]), path_name(paths[i]));
    return NULL;
}

void previews_sweep(struct scope *scope, struct previews *previews, const struct inputs *inputs) {
    struct index *names = index_create(scope), *present = index_create(scope);
    /* An input that is where it was shows that the others, too, are sought in the right place. */
    bool sources_hold = false, inputs_hold = false;
    vector_each (input, inputs) {
        index_set(names, input->name, previews);
        index_set(present, input->real_path, previews);
        const struct entry *earlier = previews_recall(previews, input->name);
        inputs_hold |= earlier && strcmp(earlier->input, input->path) == 0;
        sources_hold |= earlier && earlier->source &&
                        strcmp(earlier->source, previews_source(scope, previews, input)) == 0;
    }
    vector_each (entry, &previews->earlier.entries) {
        if (index_get(names, entry->name))
            continue;
        const char *path = find_input(scope, previews, inputs, entry);
        bool is_under_root =
            entry->source && strcmp(path_resolve(scope, previews->real_path, entry->source),
                                    path_resolve(scope, inputs->root, entry->name)) == 0;
        if (path ? index_get(present, path) != NULL
                 : is_under_root || (entry->source && sources_hold) || inputs_hold)
            folder_write(scope, previews->folder, entry->name, &(struct output_files){0});
    }
}

void previews_finish(struct scope *scope, struct previews *previews,
                     const struct manifest *manifest) {
    struct bytes texts[] = {bytes_of(manifest_text(scope, manifest)),
                            bytes_of(gallery_text(scope, manifest))};
    struct output_file files[] = {{MANIFEST_NAME, {&texts[0], 1}}, {GALLERY_NAME, {&texts[1], 1}}};
    folder_write(scope, previews->folder, index_group, &(struct output_files){files, COUNT(files)});
    folder_finish(scope, previews->folder);
}
