#include "api/engine.h"
#include "render/base/log.h"
#include "server/cli/output.h"
#include "server/cli/values.h"

#include <string.h>

struct arguments {
    const char *output;
    struct engine_options engine;
    struct overrides overrides;
};

static const struct extension {
    const char *name;
    const char *media_type;
    const char *format; /* NULL leaves the choice to the scene */
} extensions[] = {
    {".png", "image/png", NULL},
    {".apng", "image/png", NULL},
    {".gif", "image/gif", "gif"},
    {".webp", "image/webp", "webp"},
};

/* NULL for a stream whose name says nothing of the format. */
static const struct extension *find_extension(struct scope *scope, const struct output *output) {
    const char *dot = strrchr(output->name, '.');
    struct names known = {0};
    for (size_t i = 0; i < COUNT(extensions); i++) {
        if (dot && strcasecmp(dot, extensions[i].name) == 0)
            return &extensions[i];
        names_add(scope, &known, extensions[i].name);
    }
    if (output->kind == OUTPUT_FILE)
        fail(scope, ERROR_BAD_USAGE, "\"%s\" does not name a format. End it with one of %s.",
             output->name, names_join(scope, &known));
    return NULL;
}

static void spare_files(struct scope *scope, const struct output *output,
                        const struct bundle *files) {
    for (size_t i = 0; files && bundle_is_on_disk(files) && i < bundle_count(files); i++)
        output_spare(scope, output, bundle_file(files, i)->path);
}

static void run(struct scope *scope, const void *values, const struct names *inputs) {
    const struct arguments *settings = values;
    if (inputs->count != 1 || !settings->output)
        fail(scope, ERROR_BAD_USAGE,
             "Give one input and an output, as in \"tarn render scene.json -o water.png\".");
    struct output output = output_prepare(scope, settings->output);
    output_spare(scope, &output, inputs->items[0]);
    const struct extension *extension = find_extension(scope, &output);

    struct request request = request_from_path(scope, inputs->items[0]);
    if (extension && extension->format)
        vector_push(scope, &request.overrides, {"output.format", extension->format});
    vector_each (override, &settings->overrides)
        vector_push(scope, &request.overrides, *override);
    struct result result = engine_render(scope, engine_create(scope, &settings->engine), &request);

    if (extension && strcmp(extension->media_type, result.media_type) != 0)
        fail(scope, ERROR_BAD_USAGE,
             "The result is %s, which \"%s\" does not name. Change the name or output.format.",
             result.media_type, output.name);
    spare_files(scope, &output, request.files);
    spare_files(scope, &output, settings->engine.plugins);
    output_write(scope, &output, result.pieces, result.piece_count);
    if (result.dry)
        log_line("No water was found, so the map is drawn as it is. To say where it is, add "
                 "--set water.where.at=[X,Y], or see \"tarn inspect\" for the layers.");
}

static const struct command_option options[] = {
    {.name = "output",
     .letter = 'o',
     .value_name = "OUT",
     .help = "The file to write, or - for standard output.",
     .read = read_text,
     .offset = offsetof(struct arguments, output)},
    SET_OPTION(offsetof(struct arguments, overrides)),
    STYLE_OPTION(offsetof(struct arguments, overrides)),
    EFFECTS_OPTION(offsetof(struct arguments, engine.plugins)),
    DEVICE_OPTION(offsetof(struct arguments, engine.device)),
};

const struct command render_command = {
    .name = "render",
    .operands = "INPUT -o OUT",
    .summary = "Renders a scene, a map, an image or an archive to a file.",
    .options = options,
    .option_count = COUNT(options),
    .settings_size = sizeof(struct arguments),
    .run = run,
};
