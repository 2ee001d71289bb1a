#include "api/files/bytes.h"
#include "server/cli/values.h"
#include "server/descriptor.h"
#include "server/documents.h"

#include <unistd.h>

struct arguments {
    struct bundle *plugins;
};

static void run(struct scope *scope, const void *values, const struct names *names) {
    const struct arguments *settings = values;
    const struct catalog *catalog = catalog_create_with(scope, settings->plugins);
    struct bytes text =
        bytes_of(document_write(scope, catalog, names->count == 1 ? names->items[0] : ""));
    system_check(scope, descriptor_write(STDOUT_FILENO, &text, 1), "write the document");
}

static const struct command_option options[] = {
    EFFECTS_OPTION(offsetof(struct arguments, plugins)),
};

const struct command describe_command = {
    .name = "describe",
    .operands = "effects|styles|schema|openapi|reference",
    .summary = "Prints what can be asked for.",
    .options = options,
    .option_count = COUNT(options),
    .settings_size = sizeof(struct arguments),
    .run = run,
};
