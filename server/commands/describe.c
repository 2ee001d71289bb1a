#include "api/files/bytes.h"
#include "server/cli/values.h"
#include "server/descriptor.h"
#include "server/http/routes.h"

#include <unistd.h>

#define DOCUMENTS "effects|styles|schema|project-schema|openapi|reference|man|bash"

struct arguments {
    struct bundle *plugins;
};

static void run(struct scope *scope, const void *values, const struct names *names) {
    const struct arguments *settings = values;
    const char *name = names->count == 1 ? names->items[0] : "";
    const char *document =
        strcmp(name, "man") == 0 || strcmp(name, "bash") == 0
            ? help_document(scope, name)
            : document_write(scope, catalog_create_with(scope, settings->plugins), name);
    if (!document)
        fail(scope, ERROR_BAD_USAGE, "Name one document to describe: " DOCUMENTS ".");
    struct bytes text = bytes_of(document);
    system_check(scope, descriptor_write(STDOUT_FILENO, &text, 1), "write the document");
}

static const struct command_option options[] = {
    EFFECTS_OPTION(offsetof(struct arguments, plugins)),
};

const struct command describe_command = {
    .name = "describe",
    .operands = DOCUMENTS,
    .summary = "Prints what can be asked for.",
    .options = options,
    .option_count = COUNT(options),
    .settings_size = sizeof(struct arguments),
    .run = run,
};
