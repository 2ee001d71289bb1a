#include "api/diff_source.h"
#include "api/files/bytes.h"
#include "api/files/disk.h"
#include "render/base/log.h"
#include "server/cli/folder.h"
#include "server/cli/job.h"
#include "server/cli/values.h"
#include "server/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

struct arguments {
    const char *output;
    int tolerance;
    bool json;
    struct overrides overrides;
    struct engine_options engine;
};

struct pictures {
    const struct diff *diff;
    const char *name;
    struct destination output; /* for two renders */
    struct scope *scope;
    struct folder *folder; /* for two folders, once it is needed */
};

static noreturn void fail_to_read(struct scope *scope, const char *path, const char *cause) {
    fail(scope, ERROR_MISSING_FILE, "Cannot read \"%s\": %s. Check the path.", path, cause);
}

/* Mapped, so that a long animation takes no memory that the system cannot take back. */
static struct bytes map_file(struct scope *scope, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        fail_to_read(scope, path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        fail_to_read(scope, path, "It is not a plain file");
    if (!status.st_size)
        return bytes_of("");
    return memory_file_map(
        scope, descriptor_own(scope, open(path, O_RDONLY | O_CLOEXEC), "open a render"));
}

/* `*engine` is made for the first scene or map, since renders need none. */
static struct side side_from_path(struct scope *scope, const char *path,
                                  const struct arguments *settings, struct engine **engine) {
    if (!disk_is_folder(path)) {
        struct file file = {path, map_file(scope, path)};
        if (!is_source(scope, &file))
            return side_from_file(scope, file);
        *engine = *engine ? *engine : engine_create(scope, &settings->engine);
        return side_from_source(scope, *engine, path,
                                job_request(scope, &(struct job){path, settings->overrides}));
    }
    struct side side = {path, true, .read = map_file};
    char *root = scope_format(scope, "%s/.", path);
    FTS *walk = disk_walk(scope, root);
    for (FTSENT *entry; (entry = disk_walk_next(walk));)
        if (entry->fts_errno)
            fail_to_read(scope, entry->fts_path, strerror(entry->fts_errno));
        else if (entry->fts_info == FTS_F || entry->fts_info == FTS_SL)
            vector_push(scope, &side.files,
                        {scope_format(scope, "%s", entry->fts_path + strlen(root) + 1)});
    return side;
}

/* Where `path` is, or else the nearest folder above it that exists. Ends with a slash. */
static const char *real_place(struct scope *scope, const char *path) {
    char *rest = scope_format(scope, "%s%s", *path == '/' ? "/" : "./", path), real[PATH_MAX] = "";
    for (char *slash; !realpath(rest, real) && (slash = strrchr(rest, '/'));)
        *slash = 0;
    return scope_format(scope, "%s/", real);
}

/* Pictures among the renders could replace one, and would be compared the next time. */
static void check_apart(struct scope *scope, const char *folder, const struct side *side) {
    if (bytes_start_with(bytes_of(real_place(scope, folder)), real_place(scope, side->name)))
        fail(scope, ERROR_BAD_USAGE,
             "Cannot write \"%s\": it is in the input \"%s\". Choose another output.", folder,
             side->name);
}

static const char *name_in_folder(struct scope *scope, const struct pictures *pictures,
                                  const char *path) {
    if (bytes_start_with(bytes_of(path), "../") || strstr(path, "/../"))
        fail(scope, ERROR_BAD_UPLOAD, "\"%s\" leads out of its archive. Pack it again.", path);
    const char *name = scope_format(scope, "%s.diff.png", path),
               *whole = scope_format(scope, "%s/%s", pictures->name, name);
    check_apart(scope, whole, &pictures->diff->before);
    check_apart(scope, whole, &pictures->diff->after);
    return name;
}

static void write_picture(struct scope *scope, const struct comparison *comparison,
                          const char *path, void *context) {
    struct pictures *pictures = context;
    if (!pictures->diff->after.is_folder) {
        struct output_file file = {pictures->name, comparison_picture(scope, comparison)};
        output_write_all(scope, &(struct output_files){&file, 1});
        return;
    }
    const char *name = name_in_folder(scope, pictures, path);
    if (!pictures->folder)
        pictures->folder = folder_open(pictures->scope, pictures->name);
    /* With no files, an earlier run's picture of a change that has since been undone is removed. */
    struct output_files files = {0};
    if (!comparison_is_same(comparison))
        vector_push(scope, &files, {name, comparison_picture(scope, comparison)});
    folder_adopt_png(pictures->folder, name, name);
    struct names kept = folder_write(scope, pictures->folder, name, &files);
    vector_each (remark, &kept)
        log_line("%s", *remark);
}

static void prepare_pictures(struct scope *scope, struct pictures *pictures) {
    const struct diff *diff = pictures->diff;
    if (diff->after.is_folder) {
        if (strcmp(pictures->name, "-") == 0)
            fail(scope, ERROR_BAD_USAGE, "Folders give many pictures. Name a folder with -o.");
        return;
    }
    const char *extension = path_extension(pictures->name);
    if (*extension && strcasecmp(extension, ".png") != 0 && strcasecmp(extension, ".apng") != 0)
        fail(scope, ERROR_BAD_USAGE, "The picture is an APNG. Name it .png, not \"%s\".",
             extension);
    pictures->output = output_prepare(scope, pictures->name);
    output_spare(scope, &pictures->output, diff->before.name);
    output_spare(scope, &pictures->output, diff->after.name);
}

static void run(struct scope *scope, const void *values, const struct names *inputs) {
    const struct arguments *settings = values;
    if (inputs->count != 2)
        fail(scope, ERROR_BAD_USAGE,
             "Give two renders or two folders, as in \"tarn diff old.png new.png\".");
    struct engine *engine = NULL;
    struct diff diff = {.before = side_from_path(scope, inputs->items[0], settings, &engine),
                        .tolerance = settings->tolerance};
    diff.after = side_from_path(scope, inputs->items[1], settings, &engine);
    if (settings->overrides.count && !engine)
        fail(scope, ERROR_BAD_USAGE,
             "--set and --style change scenes and maps, and neither side is one. Leave them out.");
    struct pictures pictures = {&diff, settings->output, .scope = scope};
    if (settings->output) {
        prepare_pictures(scope, &pictures);
        diff.compared = write_picture;
        diff.context = &pictures;
    }
    struct report report = diff_run(scope, diff);
    if (pictures.folder)
        folder_finish(scope, pictures.folder);
    struct bytes text =
        bytes_of(settings->json ? json_write(scope, report.json) : text_string(&report.text));
    int stream = pictures.output.kind == OUTPUT_STANDARD ? STDERR_FILENO : STDOUT_FILENO;
    system_check(scope, descriptor_write(stream, &text, 1), "write the report");
    command_status = report.text.size > 0;
}

static void read_tolerance(struct scope *scope, const char *source, const char *text,
                           void *target) {
    *(int *)target = whole_number(scope, source, text, 0, UINT8_MAX);
}

static const struct command_option options[] = {
    {.name = "output",
     .letter = 'o',
     .value_name = "OUT",
     .help = "Shows each change before, after and marked: an APNG, or a folder of them.",
     .read = read_text,
     .offset = offsetof(struct arguments, output)},
    {.name = "tolerance",
     .value_name = "LEVELS",
     .fallback = DIFF_TOLERANCE,
     .help = "How far of 255 a colour may be off. 0 is exact, and counts lone pixels too.",
     .read = read_tolerance,
     .offset = offsetof(struct arguments, tolerance)},
    {.name = "json",
     .help = "Prints the report as JSON.",
     .read = read_flag,
     .offset = offsetof(struct arguments, json)},
    SET_OPTION(offsetof(struct arguments, overrides)),
    STYLE_OPTION(offsetof(struct arguments, overrides)),
    EFFECTS_OPTION(offsetof(struct arguments, engine.plugins)),
    DEVICE_OPTION(offsetof(struct arguments, engine.device)),
    LIMIT_OPTION,
};

const struct command diff_command = {
    .name = "diff",
    .operands = "BEFORE AFTER",
    .summary = "Compares two renders, scenes or maps, or two folders of renders.",
    .options = options,
    .option_count = COUNT(options),
    .settings_size = sizeof(struct arguments),
    .run = run,
};
