#include "server/cli/target.h"

#include "api/files/archive.h"
#include "api/files/disk.h"
#include "api/files/json.h"
#include "render/base/log.h"
#include "server/cli/folder.h"
#include "server/cli/references.h"
#include "server/cli/report.h"
#include "server/digest.h"

#include <string.h>

#define ZIP "application/zip"

static const struct extension {
    const char *name;
    const char *media_type;
    const char *format; /* NULL leaves the choice to the scene */
} extensions[] = {
    {".png", "image/png", NULL},     {".apng", "image/png", NULL}, {".gif", "image/gif", "gif"},
    {".webp", "image/webp", "webp"}, {".zip", ZIP, NULL},
};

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

static struct output_files whole(struct scope *scope, const struct result *result,
                                 const char *path) {
    struct output_files files = {0};
    vector_push(scope, &files, {path, result->pieces, result->piece_count});
    return files;
}

static struct bytes joined(struct scope *scope, const struct result *result) {
    size_t size = 0;
    for (size_t i = 0; i < result->piece_count; i++)
        size += result->pieces[i].size;
    uint8_t *data = scope_reserve(scope, size, 1), *end = data;
    for (size_t i = 0; i < result->piece_count; i++)
        if (result->pieces[i].size)
            end = mempcpy(end, result->pieces[i].data, result->pieces[i].size);
    return (struct bytes){data, size};
}

/* Nobody names a sheet's JSON, so it may replace only another of tarn's. */
static void sheet_check(struct scope *scope, const struct output *output) {
    if (output->kind != OUTPUT_FILE || !output->status.st_size ||
        !path_has_extension(output->name, ".json"))
        return;
    struct bytes bytes = {0};
    const char *app = "";
    if (!disk_read(scope, output->path, (struct place){0}, &bytes))
        json_unpack(json_peek(scope, bytes), "{s{ss}}", "meta", "app", &app);
    if (strcmp(app, "tarn") != 0)
        fail(scope, ERROR_BAD_USAGE,
             "\"%s\" is not a sheet of tarn's, and would be lost. Move it, or choose another "
             "output.",
             output->name);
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
    unpack_archive(scope, &(struct file){"result", joined(scope, result)}, &unpacked);
    return unpacked;
}

/* Puts the files beside `neighbour`. A service's zip is not trusted to choose other names. */
static struct output_files place(struct scope *scope, const struct unpacked *unpacked,
                                 const char *neighbour, const char *name) {
    struct output_files files = {0};
    vector_each (file, &unpacked->files) {
        const char *own = path_name(file->path);
        if (strncmp(own, name, strlen(name)) != 0)
            fail(scope, ERROR_INTERNAL, "The result holds \"%s\", which was not asked for.", own);
        vector_push(
            scope, &files,
            {scope_format(scope, "%.*s%s", (int)(path_name(neighbour) - neighbour), neighbour, own),
             &file->bytes, 1});
    }
    return files;
}

struct output_files result_files(struct scope *scope, const struct result *result,
                                 const char *base) {
    if (strcmp(result->media_type, ZIP) == 0) {
        struct unpacked unpacked = unpack(scope, result);
        return place(scope, &unpacked,
                     is_sheet(&unpacked) ? base : scope_format(scope, "%s.frames/", base),
                     path_name(base));
    }
    for (size_t i = 0; i < COUNT(extensions); i++)
        if (strcmp(result->media_type, extensions[i].media_type) == 0)
            return whole(scope, result, scope_format(scope, "%s%s", base, extensions[i].name));
    fail(scope, ERROR_INTERNAL, "The result is %s, which is no format of tarn's.",
         result->media_type);
}

struct question {
    const struct job *job;
    bool answer;
};

static void ask_for_frames(struct scope *scope, void *context) {
    struct question *question = context;
    struct request request = job_request(scope, question->job);
    question->answer = request_has_format(scope, &request, "frames");
}

bool job_makes_frames(struct scope *scope, const struct job *job) {
    struct question question = {job};
    struct scope *scratch = scope_create_child(scope);
    struct error ignored;
    scope_try(scratch, ask_for_frames, &question, &ignored);
    scope_destroy(scratch);
    return question.answer;
}

static noreturn void fail_unnamed(struct scope *scope, const char *name) {
    struct names known = {0};
    for (size_t i = 0; i < COUNT(extensions); i++)
        names_add(scope, &known, extensions[i].name);
    fail(scope, ERROR_BAD_USAGE,
         "\"%s\" does not name a format. End it with one of %s, or with / for a folder.", name,
         names_join(scope, &known));
}

/* The folder's own name, or the input's where it has none, as "." has not. */
static const char *frames_name(struct scope *scope, const char *folder, const struct job *job) {
    const char *name = path_name(path_resolve(scope, NULL, folder));
    if (*name && *name != '.')
        return name;
    return job->piped ? "water" : path_stem(scope, job->input);
}

struct target target_prepare(struct scope *scope, const char *name, const struct job *job) {
    struct target target = {name, .job = {job->input, .piped = job->piped},
                            .is_folder = names_a_folder(name)};
    if (!target.is_folder) {
        struct output output = output_prepare(scope, name);
        output_spare(scope, &output, job->input);
        target.extension = find_extension(name);
        target.is_stream = output.kind != OUTPUT_FILE;
        target.is_folder = !target.extension && !target.is_stream;
        if (target.is_folder && (output.exists || !job_makes_frames(scope, job)))
            fail_unnamed(scope, name);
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
        return whole(scope, result, target->name);
    if (strcmp(result->media_type, ZIP) == 0 && !target->is_stream) {
        struct unpacked unpacked = unpack(scope, result);
        if (target->is_folder)
            return place(scope, &unpacked, "", target->job.name);
        if (!is_sheet(&unpacked))
            fail(scope, ERROR_BAD_USAGE,
                 "Frames are many files, which \"%s\" does not name. Give a folder or a .zip.",
                 target->name);
        if (extension == &extensions[0]) {
            /* Its image is NAME.png, which another spelling does not name. */
            if (strcmp(path_extension(target->name), extension->name) != 0)
                fail(scope, ERROR_BAD_USAGE, "A sheet's name ends in \".png\", in lower case.");
            return place(scope, &unpacked, target->name, target->job.name);
        }
    }
    fail(scope, ERROR_BAD_USAGE,
         "The result is %s, which \"%s\" does not name. Change the name or output.format.",
         result->media_type, target->name);
}

static struct names write_frames(struct scope *scope, const struct target *target,
                                 const struct output_files *files, const struct names *inputs) {
    const char *name = target->job.name;
    struct folder *folder = folder_open(scope, target->name);
    vector_each (input, inputs)
        folder_spare(folder, *input);
    /* Frames are still known if their record was never written, or was not copied with them. */
    for (size_t i = 1;; i++)
        if (!folder_adopt_png(folder, name, scope_format(scope, "%s-%04zu.png", name, i)) &&
            i > files->count)
            break;
    struct names kept = folder_write(scope, folder, name, files);
    folder_finish(scope, folder);
    return kept;
}

/* The image is the file that -o names. The record alone can tell that the JSON has been edited. */
static struct names write_sheet(struct scope *scope, const struct target *target,
                                const struct output_files *files) {
    const char *image = path_name(target->name);
    struct folder *folder = folder_open(scope, output_folder(scope, target->name));
    struct output_files own = {0};
    vector_each (file, files) {
        const char *name = path_name(file->path);
        if (!path_has_extension(name, ".json") || !folder_has_recorded(folder, name))
            folder_adopt(folder, image, name, digest_file(scope, file->path));
        vector_push(scope, &own, {name, file->pieces, file->piece_count});
    }
    struct names kept = folder_write(scope, folder, image, &own);
    folder_finish(scope, folder);
    return kept;
}

static struct names write_named(struct scope *scope, const struct target *target,
                                const struct output_files *files, const struct names *inputs) {
    vector_each (file, files) {
        struct output output = output_prepare(scope, file->path);
        if (!S_ISREG(output.status.st_mode))
            continue;
        vector_each (input, inputs)
            output_spare(scope, &output, *input);
        references_spare(scope, &output, inputs, target->job.piped);
        sheet_check(scope, &output);
    }
    if (files->count > 1)
        return write_sheet(scope, target, files);
    output_write_all(scope, files);
    return (struct names){0};
}

void target_write(struct scope *scope, const struct target *target, const struct result *result,
                  const struct names *inputs) {
    struct output_files files = files_for(scope, target, result);
    struct names remarks = report_remarks(scope, result, false), kept = {0};
    if (target->is_folder)
        kept = write_frames(scope, target, &files, inputs);
    else
        kept = write_named(scope, target, &files, inputs);
    vector_each (remark, &kept)
        vector_push(scope, &remarks, *remark);
    vector_each (remark, &remarks)
        log_line("%s", *remark);
}
