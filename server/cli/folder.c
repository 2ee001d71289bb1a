/*
 * The record is a heading, and then a line "DIGEST GROUP PATH" for each group of each file. A write
 * appends its lines before it replaces anything, and all the digests of a path count, so a process
 * that is killed at any moment leaves no file that the next would take for the user's.
 */
#include "server/cli/folder.h"

#include "api/files/bytes.h"
#include "api/files/disk.h"
#include "api/files/index.h"
#include "api/files/path.h"
#include "render/base/limits.h"
#include "render/base/log.h"
#include "server/descriptor.h"
#include "server/digest.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <unistd.h>

static const char heading[] = "# The files that tarn wrote here, and may replace. Version 1.";

struct record_entry {
    const char *path;
    struct names groups;  /* several where levels share a file */
    struct names digests; /* several only after a process was killed */
    struct names writers; /* the groups that have written it since the folder was opened */
};

struct folder {
    struct scope *scope;
    const char *path; /* ends with a slash */
    VECTOR(struct record_entry *) files;
    struct index *by_path;
    struct index *written; /* the groups */
    struct index *inputs;  /* their paths, by identity */
};

const char *folder_locate(struct scope *scope, const struct folder *folder, const char *path) {
    return scope_format(scope, "%s%s", folder->path, path);
}

static bool stays_inside(struct scope *scope, const char *path) {
    return *path && *path != '/' && !strstr(scope_format(scope, "/%s/", path), "/../") &&
           strcmp(path, FOLDER_RECORD) != 0;
}

static bool has_digest(const struct record_entry *file, const char *digest) {
    return file && names_have(&file->digests, digest);
}

static struct record_entry *entry_for(struct folder *folder, const char *group, const char *path) {
    struct scope *scope = folder->scope;
    struct record_entry *file = index_get(folder->by_path, path);
    if (!file) {
        file = NEW(scope, struct record_entry, 1);
        file->path = scope_format(scope, "%s", path);
        index_set(folder->by_path, path, file);
        vector_push(scope, &folder->files, file); /* NOLINT(bugprone-sizeof-expression) */
    }
    if (!names_have(&file->groups, group))
        vector_push(scope, &file->groups, scope_format(scope, "%s", group));
    return file;
}

bool folder_has_recorded(const struct folder *folder, const char *path) {
    return index_get(folder->by_path, path) != NULL;
}

void folder_adopt(struct folder *folder, const char *group, const char *path, const char *digest) {
    if (!*digest || !stays_inside(folder->scope, path))
        return;
    struct record_entry *file = entry_for(folder, group, path);
    names_add(folder->scope, &file->digests, scope_format(folder->scope, "%s", digest));
}

/* Whether it has tarn's zlib header, and the stream's checksum in a chunk of its own at the end. */
static bool is_own_png(struct bytes png) {
    static const char start[] = "IDAT\x78\x01";
    enum {
        STILL_END = 28,
        ANIMATION_END = 32
    };
    return png.size > ANIMATION_END && memmem(png.data, png.size, start, strlen(start)) &&
           (bytes_hold_at(png, png.size - STILL_END, (struct bytes)BYTES("\0\0\0\4IDAT")) ||
            bytes_hold_at(png, png.size - ANIMATION_END, (struct bytes)BYTES("\0\0\0\10fdAT")));
}

/* Empty if it cannot be read. */
static struct bytes read_own(struct scope *scope, const char *path) {
    struct bytes bytes = bytes_of("");
    struct scope *relaxed = limits_relax(scope);
    disk_read(scope, path, (struct place){.file = path}, &bytes);
    scope_destroy(relaxed);
    return bytes;
}

bool folder_adopt_png(struct folder *folder, const char *group, const char *path) {
    if (folder_has_recorded(folder, path))
        return false;
    struct scope *scratch = scope_create_child(folder->scope);
    struct bytes png = read_own(scratch, folder_locate(scratch, folder, path));
    bool is_own = is_own_png(png);
    if (is_own)
        folder_adopt(folder, group, path, digest_pieces(scratch, &png, 1));
    scope_destroy(scratch);
    return is_own;
}

const json_t *folder_claim(struct scope *scope, struct folder *folder, const char *group,
                           const char *path, enum signed_kind kind) {
    static const char *const nouns[] = {
        [SIGNED_SHEET] = "sheet", [SIGNED_MANIFEST] = "manifest", [SIGNED_GALLERY] = "gallery"};
    const char *whole = folder_locate(scope, folder, path), *app = "", *format = "";
    if (access(whole, F_OK) != 0)
        return NULL;
    struct scope *relaxed = limits_relax(scope);
    struct bytes bytes = bytes_of("");
    bool is_read = !disk_read(scope, whole, (struct place){0}, &bytes);
    json_t *json = kind == SIGNED_GALLERY ? NULL : json_peek(scope, bytes);
    scope_destroy(relaxed);
    json_unpack(json, "{s?s s?{s?s}}", "format", &format, "meta", "app", &app);
    bool is_signed[] = {[SIGNED_SHEET] = strcmp(app, "tarn") == 0,
                        [SIGNED_MANIFEST] = strcmp(format, "tarn-manifest") == 0,
                        [SIGNED_GALLERY] =
                            bytes_start_with(bytes, "<!doctype html>\n<!-- A tarn gallery.")};
    if (!is_read || (bytes.size && !is_signed[kind]))
        fail(scope, ERROR_BAD_USAGE,
             "\"%s\" is not a %s of tarn's, and would be lost. Move it, or choose another output.",
             whole, nouns[kind]);
    if (kind != SIGNED_SHEET || !folder_has_recorded(folder, path))
        folder_adopt(folder, group, path, digest_pieces(scope, &bytes, 1));
    return json;
}

const char *folder_digest(const struct folder *folder, const char *path) {
    const struct record_entry *file = index_get(folder->by_path, path);
    return file->digests.items[0];
}

static const char *unescaped(struct scope *scope, const char *word) {
    return (const char *)percent_read(scope, bytes_of(word)).data;
}

static void read_record(struct scope *scope, struct folder *folder) {
    const char *path = folder_locate(scope, folder, FOLDER_RECORD);
    struct bytes bytes = read_own(scope, path);
    if (bytes.size && !bytes_start_with(bytes, heading))
        fail(scope, ERROR_BAD_USAGE,
             "\"%s\" is not a record that this tarn can read, and would be lost. Move it, or "
             "choose another output folder.",
             path);
    char *rest = scope_format(scope, "%.*s", (int)bytes.size, (const char *)bytes.data);
    strsep(&rest, "\n");
    for (char *line; (line = strsep(&rest, "\r\n"));) {
        const char *digest = strsep(&line, " "), *group = strsep(&line, " ");
        if (line)
            folder_adopt(folder, unescaped(scope, group), unescaped(scope, line), digest);
    }
}

struct folder *folder_open(struct scope *scope, const char *path) {
    struct folder *folder = NEW(scope, struct folder, 1);
    *folder = (struct folder){scope, scope_format(scope, "%s%s", path, *path_name(path) ? "/" : ""),
                              .by_path = index_create(scope), .written = index_create(scope),
                              .inputs = index_create(scope)};
    output_make_folder(scope, path);
    int lock = descriptor_own(scope, open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC),
                              scope_format(scope, "open \"%s\"", path));
    (void)TEMP_FAILURE_RETRY(flock(lock, LOCK_EX)); /* some file systems have no locks */
    struct scope *scratch = scope_create_child(scope);
    read_record(scratch, folder);
    scope_destroy(scratch);
    return folder;
}

void folder_spare(struct folder *folder, const char *input) {
    const char *key = file_identity(folder->scope, input);
    if (*key)
        index_set(folder->inputs, key, scope_format(folder->scope, "%s", input));
}

static void add_line(struct text *record, const char *digest, const char *group, const char *path) {
    text_add(record, "%s %s %s\n", digest, percent_write(record->scope, group),
             percent_write(record->scope, path));
}

/* Godot fills in an image's import settings when it first meets them, which is no user's edit. */
static bool is_godot_import(struct scope *scope, const char *path) {
    static const char section[] = "\n[deps]";
    struct bytes text = path_has_extension(path, ".import") ? read_own(scope, path) : bytes_of("");
    return memmem(text.data, text.size, section, strlen(section)) != NULL;
}

/* Its editor saves the project's settings as it opens them, and they are its own from then on. */
static bool is_godot_project(struct scope *scope, const char *path) {
    return strcmp(path_name(path), "project.godot") == 0 &&
           bytes_start_with(read_own(scope, path), "; Engine configuration file.");
}

/* False if the file that is there has been edited, and may stay so. Fails if it is in the way. */
static bool may_write(struct scope *scope, const struct folder *folder, const char *path,
                      const char *digest) {
    if (!stays_inside(scope, path))
        fail(scope, ERROR_BAD_USAGE, "\"%s\" is no name for a file in \"%s\".", path, folder->path);
    const char *whole = folder_locate(scope, folder, path), *identity = file_identity(scope, whole);
    if (!*identity)
        return true;
    const char *input = index_get(folder->inputs, identity);
    if (input)
        output_refuse_input(scope, whole, input);
    const struct record_entry *file = index_get(folder->by_path, path);
    const char *present = digest_file(scope, whole);
    if (has_digest(file, present) || strcmp(present, digest) == 0)
        return true;
    if (*present && has_digest(file, digest))
        return false;
    fail(scope, ERROR_BAD_USAGE,
         "\"%s\" %s, and would be lost. Move it, or choose another output folder.", whole,
         file ? "has been edited since tarn wrote it" : "is not a file that tarn wrote");
}

struct update {
    const char *record;
    struct text lines;
    struct output_files files;
};

static void apply(struct scope *scope, void *context) {
    const struct update *update = context;
    const char *action = scope_format(scope, "write \"%s\"", update->record);
    int record = descriptor_own(
        scope, open(update->record, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, DEFFILEMODE),
        action);
    struct bytes lines = bytes_of(text_string(&update->lines));
    signal(SIGXFSZ, SIG_IGN);
    system_check(scope, descriptor_write(record, &lines, 1), action);
    output_write_all(scope, &update->files);
}

struct names folder_write(struct scope *scope, struct folder *folder, const char *group,
                          const struct output_files *files) {
    struct update update = {folder_locate(scope, folder, FOLDER_RECORD), {.scope = scope}};
    struct stat before = {0};
    if (stat(update.record, &before) != 0 || !before.st_size)
        text_add(&update.lines, "%s\n", heading);
    struct names digests = {0}, kept = {0};
    vector_each (file, files) {
        const char *digest = digest_pieces(folder->scope, file->pieces.items, file->pieces.count);
        const char *whole = folder_locate(scope, folder, file->path);
        vector_push(scope, &digests, digest);
        add_line(&update.lines, digest, group, file->path);
        if (is_godot_import(scope, whole) || is_godot_project(scope, whole))
            continue;
        if (may_write(scope, folder, file->path, digest))
            vector_push(scope, &update.files, {whole, file->pieces});
        else
            vector_push(scope, &kept,
                        scope_format(scope, "\"%s\" has been edited, so it stays.", whole));
    }
    vector_each (file, &update.files)
        output_make_folder(scope, output_folder(scope, file->path));
    struct error error;
    if (files->count && !scope_try(scope, apply, &update, &error)) {
        /* If this fails, the record only names files that are not there. */
        (void)!(before.st_size ? truncate(update.record, before.st_size) : unlink(update.record));
        fail_with(scope, &error);
    }
    index_set(folder->written, group, folder);
    for (size_t i = 0; i < digests.count; i++) {
        struct record_entry *file = entry_for(folder, group, files->items[i].path);
        names_add(folder->scope, &file->writers, scope_format(folder->scope, "%s", group));
        file->digests = (struct names){0};
        vector_push(folder->scope, &file->digests, digests.items[i]);
    }
    return kept;
}

static bool is_kept_by(const struct folder *folder, const struct record_entry *file,
                       const char *group) {
    return !index_get(folder->written, group) || names_have(&file->writers, group);
}

static bool is_stale(const struct folder *folder, const struct record_entry *file) {
    vector_each (group, &file->groups)
        if (is_kept_by(folder, file, *group))
            return false;
    return true;
}

static void remove_stale(struct scope *scope, const struct folder *folder,
                         const struct record_entry *file, const struct index *live) {
    char *path = scope_format(scope, "%s", folder_locate(scope, folder, file->path));
    const char *identity = file_identity(scope, path);
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        index_get(folder->inputs, identity) || (status.st_nlink == 1 && index_get(live, identity)))
        return;
    if (!has_digest(file, digest_file(scope, path)) && !is_godot_import(scope, path)) {
        log_line("\"%s\" is out of date, but has been edited, so it stays.", path);
        return;
    }
    system_check(scope, unlink(path), scope_format(scope, "remove \"%s\"", path));
    for (char *slash; (slash = strrchr(path + strlen(folder->path), '/'));) {
        *slash = '\0';
        rmdir(path); /* only if that left it empty */
    }
}

void folder_finish(struct scope *scope, struct folder *folder) {
    /* By identity, since a file system may take two names for one. */
    struct index *live = index_create(scope);
    struct text record = {.scope = scope};
    vector_each (item, &folder->files) {
        const struct record_entry *file = *item;
        const char *identity = file_identity(scope, folder_locate(scope, folder, file->path));
        if (is_stale(folder, file) || !*identity)
            continue;
        index_set(live, identity, folder);
        vector_each (group, &file->groups)
            vector_each (digest, &file->digests)
                if (is_kept_by(folder, file, *group))
                    add_line(&record, *digest, *group, file->path);
    }
    vector_each (file, &folder->files)
        if (is_stale(folder, *file))
            remove_stale(scope, folder, *file, live);
    const char *path = folder_locate(scope, folder, FOLDER_RECORD);
    struct bytes pieces[] = {bytes_of(heading), bytes_of("\n"), bytes_of(text_string(&record))};
    struct output_file file = {path, {pieces, COUNT(pieces)}};
    if (record.size)
        output_write_all(scope, &(struct output_files){&file, 1});
    else
        unlink(path);
}
