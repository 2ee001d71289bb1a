#include "api/files/bytes.h"
#include "server/cli/help.h"
#include "server/cli/values.h"
#include "server/descriptor.h"
#include "server/documents.h"

#include <unistd.h>

#define DOCUMENTS "effects|styles|schema|openapi|reference|man|bash"

struct arguments {
    struct bundle *plugins;
};

static const char *describe(struct scope *scope, const struct arguments *settings,
                            const char *name) {
    if (strcmp(name, "man") == 0)
        return help_man_page(scope);
    if (strcmp(name, "bash") == 0)
        return help_bash_completion(scope);
    const char *text = document_write(scope, catalog_create_with(scope, settings->plugins), name);
    if (!text)
        fail(scope, ERROR_BAD_USAGE, "Name one document to describe: " DOCUMENTS ".");
    return text;
}

static void run(struct scope *scope, const void *values, const struct names *names) {
    const struct arguments *settings = values;
    struct bytes text =
        bytes_of(describe(scope, settings, names->count == 1 ? names->items[0] : ""));
    system_check(scope, descriptor_write(STDOUT_FILENO, &text, 1), "write the document");
}

static const struct command_option options[] = {
    EFFECTS_OPTION(offsetof(struct arguments, plugins)),
};

static const struct command_example examples[] = {
    {"tarn describe styles", "Lists the styles, as JSON."},
    {"tarn describe man | man -l -", "Shows the man page."},
    {"source <(tarn describe bash)", "Turns on completion in this shell."},
    {NULL},
};

const struct command describe_command = {
    .name = "describe",
    .operands = DOCUMENTS,
    .summary = "Prints what can be asked for.",
    .examples = examples,
    .options = options,
    .option_count = COUNT(options),
    .settings_size = sizeof(struct arguments),
    .run = run,
};
