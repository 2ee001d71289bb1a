/* A command is a table of options, which yields its parser, its variables and its help. */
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

struct command_example {
    const char *line; /* as it is typed */
    const char *meaning;
};

struct command {
    const char *name;
    const char *operands; /* as the help shows them; NULL if it takes none */
    const char *summary;
    const struct command_example *examples; /* they end with one that has no `line` */
    bool hidden;
    const struct command_option *options;
    size_t option_count;
    size_t settings_size;
    void (*run)(struct scope *scope, const void *settings, const struct names *operands);
};

extern const struct command render_command, inspect_command, diff_command, serve_command,
    health_command, describe_command, worker_command;

/* All of them, in the order of the help. */
extern const struct command *const commands[];
extern const size_t command_count;

/* The exit status of a command that does not fail. */
extern int command_status;

/* `words` start with the command's name and end with NULL. */
void command_run(struct scope *scope, const struct command *command, char **words);
