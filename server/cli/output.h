/* Where a command's result goes: a file that is replaced whole or not at all, or a stream. */
#pragma once

#include "render/base/scope.h"

#include <sys/stat.h>

enum output_kind {
    OUTPUT_FILE,
    OUTPUT_STANDARD,
    OUTPUT_SPECIAL, /* a device or a pipe */
};

struct output {
    enum output_kind kind;
    const char *name; /* as the user wrote it */
    const char *path; /* for a file, at the end of any symbolic links */
    bool exists;
    struct stat status;
};

/* Changes nothing, but fails now if `name` plainly cannot be written. "-" is standard output. */
struct output output_prepare(struct scope *scope, const char *name);

/* Fails if writing would change the file at `input`, under whatever name. */
void output_spare(struct scope *scope, const struct output *output, const char *input);

/* Makes the folder and those above it, unless they exist. */
void output_make_folder(struct scope *scope, const char *path);

void output_write(struct scope *scope, const struct output *output, const struct bytes *pieces,
                  size_t count);
