/* What the name of an output asks for, and the files that a result becomes. */
#pragma once

#include "server/cli/job.h"
#include "server/cli/output.h"

/*
 * The files of `result`: `base` with its format's extension, a sheet's two files beside that, or
 * frames in the folder `base`.frames.
 */
struct output_files result_files(struct scope *scope, const struct result *result,
                                 const char *base);

/* The one output of one input. */
struct target {
    const char *name;
    const struct extension *extension; /* or NULL */
    bool is_folder;                    /* of frames, or of an export */
    bool is_stream;
    struct job job;
};

bool names_a_format(const char *name);
/* Whether `name` is a folder, or is written as one. */
bool names_a_folder(const char *name);

/* Changes nothing, but fails now if `name` plainly cannot take the job's result. */
struct target target_prepare(struct scope *scope, const char *name, const struct job *job);

/* Writes nothing if that would replace one of `inputs`, or a file they name. Prints remarks. */
void target_write(struct scope *scope, const struct target *target, const struct result *result,
                  const struct names *inputs);

/* The files of an export's zip, with their own paths, which `folder_write` keeps in its folder. */
struct output_files result_contents(struct scope *scope, const struct result *result);
