/* The one input of a command: a path, or "-" for standard input. */
#pragma once

#include "api/scene/request.h"

bool names_standard_input(const char *name);

/* All of standard input if `name` stands for it, or else NULL. Call it once. */
const struct file *input_take_piped(struct scope *scope, const char *name);

/* `piped` is what `input_take_piped` gave. Its paths are relative to the working folder. */
struct request input_request(struct scope *scope, const char *name, const struct file *piped);
