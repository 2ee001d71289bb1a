#include "server/cli/target.h"

#include "api/files/archive.h"
#include "api/files/disk.h"
#include "render/base/limits.h"
#include "render/base/log.h"
#include "server/cli/folder.h"
#include "server/cli/output.h"
#include "server/cli/report.h"
#include "server/digest.h"

#include <string.h>
#include <unistd.h>

#define ZIP "application/zip"

static const struct extension {
    const char *name;
    const char *media_type;
    const char *format; /* NULL leaves the choice to the scene */
} extensions[] = {
    {".png", "image/png", NULL},     {".apng", "image/png", NULL},    {".gif", "image/gif", "gif"},
    {".webp", "image/webp", "webp"}, {".webm", "video/webm", "webm"}, {".zip", ZIP, NULL},
};

static struct output_files one_file(struct scope *scope, const struct result *result,
                                    const char *path) {
    struct output_file file = {path, result->pieces};
    struct output_files files = {0};
    vector_push(scope, &files, file);
    return files;
}

static const struct extension *find_extension(const char *name) {
    for (size_t i = 0; i < COUNT(extensions); i++)
        if (path_has_extension(name, extensions[i].name))
            return &extensions[i];
    return NULL;
}

bool names_a_format(const char *name) {
    return find_extension(name) != NULL;
}

bool names_a_folder(const char *name) {
    return !*path_name(name) || disk_is_folder(name);
}

/* Only a sheet has JSON. */
static bool is_sheet(const struct unpacked *unpacked) {
    vector_each (file, &unpacked->files)
        if (path_has_extension(file->path, ".json"))
            return true;
    return false;
}

static struct unpacked unpack(struct scope *scope, const struct result *result) {
    struct unpacked unpacked = {0};
    struct scope *relaxed = limits_relax(scope);
    unpack_archive(scope, &(struct file){"result", pieces_join(scope, result->pieces)}, &unpacked);
    scope_destroy(relaxed);
    return unpacked;
}

/* Puts the files beside `neighbour`. A service's zip is not trusted to choose other names. */
static struct output_files files_beside(struct scope *scope, const struct unpacked *unpacked,
                                        const char *neighbour, const char *name) {
    struct output_files files = {0};
    vector_each (file, &unpacked->files) {
        const char *own = path_name(file->path);
        if (strncmp(own, name, strlen(name)) != 0)
            fail(scope, ERROR_INTERNAL, "The result holds \"%s\", which was not asked for.", own);
        vector_push(
            scope, &files,
            {scope_format(scope, "%s%s", path_folder(scope, neighbour), own), {&file->bytes, 1}});
    }
    return files;
}

struct output_files result_contents(struct scope *scope, const struct result *result) {
    struct unpacked unpacked = unpack(scope, result);
    struct output_files files = {0};
    vector_each (file, &unpacked.files)
        vector_push(scope, &files, {file->path, {&file->bytes, 1}});
    return files;
}

struct output_files result_files(struct scope *scope, const struct result *result,
                                 const char *base) {
    if (strcmp(result->media_type, ZIP) == 0) {
        struct unpacked unpacked = unpack(scope, result);
        return files_beside(scope, &unpacked,
                            is_sheet(&unpacked) ? base : scope_format(scope, "%s.frames/", base),
                            path_name(base));
    }
    for (size_t i = 0; i < COUNT(extensions); i++)
        if (strcmp(result->media_type, extensions[i].media_type) == 0)
            return one_file(scope, result, scope_format(scope, "%s%s", base, extensions[i].name));
    fail(scope, ERROR_INTERNAL, "The result is %s, which is no format of tarn's.",
         result->media_type);
}

static const char *list_extensions(struct scope *scope) {
    struct names known = {0};
    for (size_t i = 0; i < COUNT(extensions); i++)
        names_add(scope, &known, extensions[i].name);
    return names_join(scope, &known);
}

/* The folder's own name, or the input's where it has none, as "." has not. */
static const char *frames_name(struct scope *scope, const char *folder, const struct job *job) {
    const char *name = path_name(path_resolve(scope, NULL, folder));
    if (*name && *name != '.')
        return name;
    return job->piped ? "water" : path_stem(scope, job->input);
}

/* A folder, unless the name asks for the zip itself. */
static struct target prepare_for_export(struct scope *scope, const char *name,
                                        const struct job *job) {
    struct target target = {name, .job = *job, .is_folder = true};
    if (names_a_folder(name) ||
        (access(name, F_OK) != 0 && !names_a_format(name) && strcmp(name, "-") != 0))
        return target;
    struct destination output = output_prepare(scope, name);
    output_spare(scope, &output, job->input);
    target.is_folder = false;
    target.is_stream = output.kind != OUTPUT_FILE;
    target.extension = find_extension(name);
    if (!target.is_stream && !path_has_extension(name, ".zip"))
        fail(scope, ERROR_BAD_USAGE,
             "An export is many files, which \"%s\" does not name. Give a folder or a .zip.", name);
    return target;
}

struct target target_prepare(struct scope *scope, const char *name, const struct job *job) {
    if (job->target)
        return prepare_for_export(scope, name, job);
    struct target target = {name, .job = {job->input, .piped = job->piped},
                            .is_folder = names_a_folder(name)};
    if (!target.is_folder) {
        struct destination output = output_prepare(scope, name);
        output_spare(scope, &output, job->input);
        target.extension = find_extension(name);
        target.is_stream = output.kind != OUTPUT_FILE;
        target.is_folder = !target.extension && !target.is_stream;
        if (target.is_folder && (output.exists || !job_makes_frames(scope, job)))
            fail(scope, ERROR_BAD_USAGE,
                 "\"%s\" does not name a format. End it with one of %s, or with / for a folder.",
                 name, list_extensions(scope));
    }
    if (target.is_folder)
        target.job.name = frames_name(scope, name, job);
    else if (!target.is_stream)
        target.job.name = path_stem(scope, name);
    if (target.extension && target.extension->format)
        vector_push(scope, &target.job.overrides, {"output.format", target.extension->format});
    vector_each (override, &job->overrides)
        vector_push(scope, &target.job.overrides, *override);
    return target;
}

static struct output_files files_for(struct scope *scope, const struct target *target,
                                     const struct result *result) {
    const struct extension *extension = target->extension;
    if (extension ? strcmp(extension->media_type, result->media_type) == 0 : target->is_stream)
        return one_file(scope, result, target->name);
    if (strcmp(result->media_type, ZIP) == 0 && !target->is_stream) {
        if (target->job.target)
            return result_contents(scope, result);
        struct unpacked unpacked = unpack(scope, result);
        if (target->is_folder)
            return files_beside(scope, &unpacked, "", target->job.name);
        if (!is_sheet(&unpacked))
            fail(scope, ERROR_BAD_USAGE,
                 "Frames are many files, which \"%s\" does not name. Give a folder or a .zip.",
                 target->name);
        if (extension == &extensions[0]) {
            /* Its image is NAME.png, which another spelling does not name. */
            if (strcmp(path_extension(target->name), extension->name) != 0)
                fail(scope, ERROR_BAD_USAGE, "A sheet's name ends in \".png\", in lower case.");
            return files_beside(scope, &unpacked, target->name, target->job.name);
        }
    }
    fail(scope, ERROR_BAD_USAGE,
         "The result is %s, which \"%s\" does not name. Change the name or output.format.",
         result->media_type, target->name);
}

static struct folder *open_for_files(struct scope *scope, const struct target *target, size_t count,
                                     const struct names *inputs) {
    const char *name = target->job.name;
    struct folder *folder = folder_open(scope, target->name);
    vector_each (input, inputs)
        folder_spare(folder, *input);
    if (target->job.target)
        return folder;
    /* Frames are still known if their record was never written, or was not copied with them. */
    for (size_t i = 1;; i++)
        if (!folder_adopt_png(folder, name, scope_format(scope, "%s-%04zu.png", name, i)) &&
            i > count)
            return folder;
}

/* The user named the image, so it may replace any file; the JSON only one of tarn's. */
static struct folder *open_for_sheet(struct scope *scope, const struct target *target,
                                     struct output_files *files) {
    const char *image = path_name(target->name);
    struct folder *folder = folder_open(scope, output_folder(scope, target->name));
    folder_adopt(folder, image, image, digest_file(scope, target->name));
    vector_each (file, files) {
        file->path = path_name(file->path);
        if (path_has_extension(file->path, ".json"))
            folder_claim(scope, folder, image, file->path, SIGNED_SHEET);
    }
    return folder;
}

void target_write(struct scope *scope, const struct target *target, const struct result *result,
                  const struct names *inputs) {
    struct output_files files = files_for(scope, target, result);
    for (size_t i = 0; !target->is_folder && i < files.count; i++) {
        struct destination output = output_prepare(scope, files.items[i].path);
        if (S_ISREG(output.status.st_mode))
            references_spare(scope, &output, inputs, target->job.piped);
    }
    struct names remarks = report_remarks(scope, result, false);
    if (target->is_folder || files.count > 1) {
        struct folder *folder = target->is_folder
                                    ? open_for_files(scope, target, files.count, inputs)
                                    : open_for_sheet(scope, target, &files);
        const char *group = target->is_folder ? target->job.name : path_name(target->name);
        if (target->job.target)
            group = scope_format(scope, "%s/%s", target->job.target, result->level);
        struct names kept = folder_write(scope, folder, group, &files);
        folder_finish(scope, folder);
        vector_each (remark, &kept)
            vector_push(scope, &remarks, *remark);
    } else {
        output_write_all(scope, &files);
    }
    vector_each (remark, &remarks)
        log_line("%s", *remark);
}
