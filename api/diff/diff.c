#include "api/diff/diff.h"

#include "api/files/archive.h"
#include "api/files/bytes.h"
#include "api/files/image.h"

#include <stdlib.h>
#include <string.h>

static const char *const extensions[] = {".png",  ".apng", ".gif", ".webp",
                                         ".webm", ".jpg",  ".jpeg"};

static bool is_render(const char *path) {
    const char *suffix = strstr(path, GALLERY_VIDEO);
    if (suffix && strcmp(suffix, GALLERY_VIDEO) == 0)
        return false;
    for (size_t i = 0; *path_name(path) != '.' && i < COUNT(extensions); i++)
        if (path_has_extension(path, extensions[i]))
            return true;
    return false;
}

struct side side_from_file(struct scope *scope, struct file file) {
    struct side side = {file.path, is_archive(file.bytes)};
    if (!side.is_folder) {
        vector_push(scope, &side.files, file);
        return side;
    }
    struct unpacked unpacked = {0};
    unpack_archive(scope, &file, &unpacked);
    vector_each (entry, &unpacked.files)
        vector_push(scope, &side.files, *entry);
    unpacked_drop_top_folder(&unpacked);
    const char *first = side.files.count ? side.files.items[0].path : NULL;
    if (first && first != unpacked.files.items[0].path)
        side.top = scope_format(scope, "%.*s", (int)(unpacked.files.items[0].path - first), first);
    return side;
}

/* The length of an archive's top folder, unless that is a part of the other side's paths too. */
static size_t top_folder_length(const struct side *side, const struct side *other) {
    size_t length = side->top ? strlen(side->top) : 0;
    vector_each (file, &other->files)
        if (length && !other->top && strncmp(file->path, side->top, length) == 0)
            return 0;
    return length;
}

static int by_path(const void *a, const void *b) {
    return strcmp(((const struct file *)a)->path, ((const struct file *)b)->path);
}

static struct file load(struct scope *scope, const struct side *side, size_t index) {
    struct file file = side->files.items[index];
    if (side->is_folder)
        file.path = scope_format(scope, "%s/%s", side->name, file.path);
    if (side->read)
        file.bytes = side->read(scope, file.path);
    return file;
}

/* The file's JSON if it describes a sprite sheet, or NULL. */
static const json_t *sheet_at(struct scope *scope, const struct side *side, size_t index) {
    const char *name = path_name(side->files.items[index].path);
    if (name[0] == '.' || !path_has_extension(name, ".json"))
        return NULL;
    const json_t *json = json_peek(scope, load(scope, side, index).bytes);
    return json_object_get(json, "frames") && json_object_get(json, "meta") ? json : NULL;
}

/* The renders of a folder and its sheets' JSON, in order. */
static struct side renders_of(struct scope *scope, const struct side *side,
                              const struct side *other) {
    struct side renders = {side->name, true, .read = side->read};
    size_t prefix = top_folder_length(side, other);
    for (size_t i = 0; i < side->files.count; i++) {
        const struct file *file = &side->files.items[i];
        struct scope *scratch = scope_create_child(scope);
        if (is_render(file->path) || sheet_at(scratch, side, i))
            vector_push(scope, &renders.files, {file->path + prefix, file->bytes});
        scope_destroy(scratch);
    }
    if (renders.files.count)
        qsort(renders.files.items, renders.files.count, sizeof(struct file), by_path);
    return renders;
}

static bool is_video(const struct file *file) {
    const char *format = image_format_name(file->bytes);
    return format && strcmp(format, "WebM") == 0;
}

static void compare_pair(struct scope *scope, const struct diff *diff, size_t before_index,
                         size_t after_index, double *work, struct report *report) {
    struct scope *scratch = scope_create_child(scope);
    const char *path = diff->after.files.items[after_index].path;
    if (diff->after.is_folder && !is_render(path)) {
        report_sheets(report, path,
                      json_equal(sheet_at(scratch, &diff->before, before_index),
                                 sheet_at(scratch, &diff->after, after_index)));
    } else {
        struct file before = load(scratch, &diff->before, before_index);
        struct file after = load(scratch, &diff->after, after_index);
        if (is_video(&before) && is_video(&after)) {
            report_videos(report, path, bytes_equal(before.bytes, after.bytes));
            scope_destroy(scratch);
            return;
        }
        *work = diff->shares_limit ? *work : 0;
        struct comparison comparison =
            compare_renders(scratch, &before, &after, diff->tolerance, work);
        if (diff->compared)
            diff->compared(scratch, &comparison, path, diff->context);
        report_pair(report, path, &comparison);
    }
    scope_destroy(scratch);
}

static void compare_folders(struct scope *scope, const struct diff *diff, struct report *report) {
    const struct file *before = diff->before.files.items, *after = diff->after.files.items;
    const size_t before_count = diff->before.files.count, after_count = diff->after.files.count;
    if (!before_count && !after_count)
        fail(scope, ERROR_MISSING_FILE,
             "Neither \"%s\" nor \"%s\" holds a PNG, GIF, WebP, WebM or JPEG. Render into them "
             "first.",
             diff->before.name, diff->after.name);
    double work = 0;
    for (size_t i = 0, j = 0; i < before_count || j < after_count;) {
        int order = i == before_count ? 1 : j == after_count ? -1 : by_path(before + i, after + j);
        if (order < 0)
            report_unpaired(report, before[i++].path, "removed");
        else if (order > 0)
            report_unpaired(report, after[j++].path, "added");
        else
            compare_pair(scope, diff, i++, j++, &work, report);
    }
}

struct report diff_run(struct scope *scope, struct diff diff) {
    struct side before = diff.before, after = diff.after;
    if (before.is_folder != after.is_folder)
        fail(scope, ERROR_BAD_VALUE,
             "\"%s\" is a folder or an archive, but \"%s\" is not. Give two renders, or two "
             "folders.",
             before.is_folder ? before.name : after.name,
             before.is_folder ? after.name : before.name);
    struct report report = report_create(scope, diff.tolerance);
    if (before.is_folder) {
        diff.before = renders_of(scope, &before, &after);
        diff.after = renders_of(scope, &after, &before);
        compare_folders(scope, &diff, &report);
    } else {
        compare_pair(scope, &diff, 0, 0, &(double){0}, &report);
    }
    return report;
}
