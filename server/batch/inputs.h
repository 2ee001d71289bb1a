/* The scenes and maps that a command's operands stand for. */
#pragma once

#include "render/base/text.h"

struct input {
    const char *path;
    /* Relative to the folder that holds all the operands. UTF-8, and unique in any letter case. */
    const char *name;
    const char *real_path; /* from the root */
};

struct inputs {
    struct input *items;
    size_t count, capacity;
    const char *root; /* the real folder that holds all the operands */
};

/* The files named, and all below the folders named, but for hidden ones and those in `output`. */
struct names inputs_candidates(struct scope *scope, const struct names *operands,
                               const char *output);

/* The files named, and the other candidates that hold a scene or a map. Sorted by name. */
struct inputs inputs_find(struct scope *scope, const struct names *operands, const char *output);

/* `path`, or the folder that holds it, from the root and with a slash at the end. */
const char *real_folder(struct scope *scope, const char *path);
