#include "render/base/log.h"
#include "render/base/text.h"
#include "server/cli/command.h"
#include "server/version.h"

#include <stdio.h>
#include <string.h>

enum {
    EXIT_BAD_INPUT = 2,
    EXIT_TROUBLE = 3
};

static const struct command *const commands[] = {&render_command, &inspect_command, &serve_command,
                                                 &describe_command, &worker_command};

static void print_help(void) {
    puts("tarn renders animated water onto 2D maps.\n\n"
         "Usage: tarn COMMAND [OPTION]...\n"
         "       tarn [COMMAND] --help\n"
         "       tarn --version\n\n"
         "Commands:");
    for (size_t i = 0; i < COUNT(commands); i++)
        if (!commands[i]->hidden)
            printf("  %-8s %s\n", commands[i]->name, commands[i]->summary);
}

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
        print_help();
    else if (strcmp(first, "--version") == 0)
        puts("tarn " VERSION);
    else
        command_run(scope, find_command(scope, words[0]), words);
}

static void report(struct scope *scope, const struct error *error) {
    struct text place = {.scope = scope};
    if (error->line)
        text_add(&place, "%s:%d: ", *error->file ? error->file : "line", error->line);
    else if (*error->file)
        text_add(&place, "%s: ", error->file);
    if (*error->pointer)
        text_add(&place, "%s: ", error->pointer);
    log_line("%s%s", text_string(&place), error->detail);
}

int main(int count, char **words) {
    struct scope *scope = scope_create();
    struct error error;
    int status = 0;
    if (!scope_try(scope, run, words + (count > 0), &error)) {
        report(scope, &error);
        status = error_blame(error.code) == BLAME_TARN ? EXIT_TROUBLE : EXIT_BAD_INPUT;
    }
    scope_destroy(scope);
    return status;
}
