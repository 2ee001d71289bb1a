/*
 * A command is a table of options, which yields its parser, its variables and its help.
 * Its examples are in templates/examples.json.
 */
#pragma once

#include "render/base/text.h"

struct command_option {
    const char *name;
    char letter;            /* 0 for none */
    const char *value_name; /* as the help shows it; NULL for a flag, which takes no value */
    const char *variable;   /* read when the option is absent, or NULL */
    const char *fallback;   /* read when both are absent, or NULL */
    const char *help;
    /* Stores `text` in `target`. `source` is the option or variable, for messages. */
    void (*read)(struct scope *scope, const char *source, const char *text, void *target);
    size_t offset; /* of the target, in the command's settings */
};

struct command {
    const char *name;
    const char *operands; /* as the help shows them; NULL if it takes none */
    const char *summary;

    bool hidden;
    const struct command_option *options;
    size_t option_count;
    size_t settings_size;
    void (*run)(struct scope *scope, const void *settings, const struct names *operands);
};

extern const struct command render_command, export_command, inspect_command, diff_command,
    serve_command, health_command, describe_command, worker_command;

/* All of them, in the order of the help. */
extern const struct command *const commands[];
extern const size_t command_count;

/* The exit status of a command that does not fail. */
extern int command_status;

/* `words` start with the command's name and end with NULL. */
void command_run(struct scope *scope, const struct command *command, char **words);

const char *help_for_command(struct scope *scope, const struct command *command);
/* About all the commands, from a file in `templates`: "help", "man" or "bash". */
const char *help_document(struct scope *scope, const char *name);
