/* The files that a scene or a map names, whether or not a render reads them. */
#pragma once

#include "api/files/bundle.h"
#include "server/cli/output.h"

/*
 * Fails if `output` is one of `inputs`, or a file that they or their tilesets, templates and levels
 * name. `piped` is one more input, or NULL. What cannot be parsed names nothing.
 */
void references_spare(struct scope *scope, const struct output *output, const struct names *inputs,
                      const struct file *piped);
