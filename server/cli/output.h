/* Where a command's result goes: a file that is replaced whole or not at all, or a stream. */
#pragma once

#include "api/files/bundle.h"
#include "render/frames/sequence.h"

#include <sys/stat.h>

enum output_kind {
    OUTPUT_FILE,
    OUTPUT_STANDARD,
    OUTPUT_SPECIAL, /* a device or a pipe */
};

struct destination {
    enum output_kind kind;
    const char *name; /* as the user wrote it */
    const char *path; /* for a file, at the end of any symbolic links */
    bool exists;
    struct stat status;
};

struct output_file {
    const char *path;
    struct pieces pieces;
};

VECTOR_TYPE(output_files, struct output_file);

/* The same for every name of one file. Empty if there is no file. */
const char *file_identity(struct scope *scope, const char *path);
/* The folder that holds `path`. */
const char *output_folder(struct scope *scope, const char *path);

/* Changes nothing, but fails now if `name` plainly cannot be written. "-" is standard output. */
struct destination output_prepare(struct scope *scope, const char *name);

/* Fails if writing would change the file at `input`, under whatever name. */
void output_spare(struct scope *scope, const struct destination *output, const char *input);
noreturn void output_refuse_input(struct scope *scope, const char *name, const char *input);

/* Makes the folder and those above it, unless they exist. Those left empty go with `scope`. */
void output_make_folder(struct scope *scope, const char *path);

/*
 * Writes each file beside its place, and renames them once all are whole. So a full disk or a
 * signal to stop leaves all of them as they were.
 */
void output_write_all(struct scope *scope, const struct output_files *files);

/*
 * Fails if `output` is one of `inputs`, or a file that they or their tilesets, templates and levels
 * name. `piped` is one more input, or NULL. What cannot be parsed names nothing.
 */
void references_spare(struct scope *scope, const struct destination *output,
                      const struct names *inputs, const struct file *piped);
