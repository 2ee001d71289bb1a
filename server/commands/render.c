#include "api/engine.h"
#include "server/cli/output.h"
#include "server/cli/values.h"

#include <string.h>

struct arguments {
    const char *output;
    struct engine_options engine;
    VECTOR(struct override) overrides;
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

static void read_override(struct scope *scope, const char *source, const char *text, void *target) {
    struct arguments *settings = target;
    const char *equals = strchr(text, '=');
    if (!equals || equals == text)
        fail(scope, ERROR_BAD_USAGE, "%s: \"%s\" is not PATH=VALUE, as in output.frames=30.",
             source, text);
    vector_push(scope, &settings->overrides,
                {scope_format(scope, "%.*s", (int)(equals - text), text), equals + 1});
}

static void read_style(struct scope *scope, const char *source, const char *text, void *target) {
    read_override(scope, source, scope_format(scope, "water.style=%s", text), target);
}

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
    for (size_t i = 0; files && i < bundle_count(files); i++)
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
}

static const struct command_option options[] = {
    {.name = "output",
     .letter = 'o',
     .value_name = "OUT",
     .help = "The file to write, or - for standard output.",
     .read = read_text,
     .offset = offsetof(struct arguments, output)},
    {.name = "set",
     .value_name = "PATH=VALUE",
     .help = "Changes one value of the scene, as in output.frames=30. May be repeated.",
     .read = read_override},
    {.name = "style",
     .value_name = "NAME",
     .help = "Short for --set water.style=NAME.",
     .read = read_style},
    EFFECTS_OPTION(offsetof(struct arguments, engine.plugins)),
    DEVICE_OPTION(offsetof(struct arguments, engine.device)),
};

const struct command render_command = {
    .name = "render",
    .operands = "INPUT -o OUT",
    .summary = "Renders a scene, a map or an image to a file.",
    .options = options,
    .option_count = COUNT(options),
    .settings_size = sizeof(struct arguments),
    .run = run,
};
