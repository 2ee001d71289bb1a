#include "server/cli/job.h"
#include "server/cli/values.h"
#include "server/descriptor.h"

#include <unistd.h>

struct arguments {
    struct bundle *plugins;
    struct overrides overrides;
    const char *stdin_path;
};

static void run(struct scope *scope, const void *values, const struct names *inputs) {
    const struct arguments *settings = values;
    if (inputs->count != 1)
        fail(scope, ERROR_BAD_USAGE, "Give one input, as in \"tarn inspect level.tmx\".");
    const char *input = inputs->items[0];
    struct request request = job_request(
        scope, &(struct job){input, settings->overrides,
                             .piped = input_take_piped(scope, input, settings->stdin_path)});
    struct result result =
        catalog_inspect(scope, catalog_create_with(scope, settings->plugins), &request);
    system_check(scope, descriptor_write(STDOUT_FILENO, result.pieces.items, result.pieces.count),
                 "write the report");
}

static const struct command_option options[] = {
    SET_OPTION(offsetof(struct arguments, overrides)),
    STYLE_OPTION(offsetof(struct arguments, overrides)),
    STDIN_PATH_OPTION(offsetof(struct arguments, stdin_path)),
    EFFECTS_OPTION(offsetof(struct arguments, plugins)),
    LIMIT_OPTION,
};

const struct command inspect_command = {
    .name = "inspect",
    .operands = "INPUT",
    .summary = "Prints a map's layers, files and water, and the whole scene, as JSON.",
    .options = options,
    .option_count = COUNT(options),
    .settings_size = sizeof(struct arguments),
    .run = run,
};
