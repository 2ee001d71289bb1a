#include "render/base/log.h"
#include "render/base/memory.h"
#include "render/base/text.h"
#include "server/cli/command.h"
#include "server/cli/report.h"
#include "server/version.h"

#include <stdio.h>
#include <string.h>

enum {
    EXIT_BAD_INPUT = 2,
    EXIT_TROUBLE = 3
};

const struct command *const commands[] = {&render_command,   &export_command, &inspect_command,
                                          &diff_command,     &serve_command,  &health_command,
                                          &describe_command, &worker_command};
const size_t command_count = COUNT(commands);

/* `name` is NULL when none was given. */
static const struct command *find_command(struct scope *scope, const char *name) {
    struct names names = {0};
    for (size_t i = 0; i < COUNT(commands); i++) {
        if (name && strcmp(name, commands[i]->name) == 0)
            return commands[i];
        if (!commands[i]->hidden)
            names_add(scope, &names, commands[i]->name);
    }
    fail(scope, ERROR_BAD_USAGE, "%s Use one of %s, or see \"tarn --help\".",
         name ? scope_format(scope, "There is no command \"%s\".", name) : "A command is missing.",
         names_join(scope, &names));
}

static void run(struct scope *scope, void *context) {
    char **words = context;
    const char *first = words[0] ? words[0] : "";
    if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0)
        fputs(help_document(scope, "help"), stdout);
    else if (strcmp(first, "--version") == 0)
        puts("tarn " VERSION);
    else
        command_run(scope, find_command(scope, words[0]), words);
}

int main(int count, char **words) {
    memory_guard();
    struct scope *scope = scope_create();
    struct error error;
    int status = 0;
    if (!scope_try(scope, run, words + (count > 0), &error)) {
        log_line("%s", report_error(scope, &error));
        status = error_blame(error.code) == BLAME_TARN ? EXIT_TROUBLE : EXIT_BAD_INPUT;
    }
    scope_destroy(scope);
    return status ? status : command_status;
}
