/* What the tables of commands yield besides parsers: help, a man page and shell completion. */
#pragma once

#include "server/cli/command.h"

const char *help_for_program(struct scope *scope);
const char *help_for_command(struct scope *scope, const struct command *command);

/* tarn(1), in roff. */
const char *help_man_page(struct scope *scope);
const char *help_bash_completion(struct scope *scope);
