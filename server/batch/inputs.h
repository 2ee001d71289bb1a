/* The scenes and maps that a command's operands stand for. */
#pragma once

#include "api/files/index.h"
#include "render/base/text.h"

/* One level of an LDtk project. All NULL for an input that is a whole file. */
struct input_level {
    const char *project; /* the name that the file would have as an input */
    const char *name;
    const char *choice; /* `tilemap.level`, as JSON */
    const char *digest; /* of the parts of the file that the level depends on */
};

struct input {
    const char *path;
    /* Relative to the folder that holds all the operands. UTF-8, and unique in any letter case. */
    const char *name;
    const char *real_path; /* from the root */
    const char *digest;    /* of its file, just before its levels were looked for */
    struct input_level level;
    const char
        *export_name; /* or NULL: its level's name, or for Tiled its path with no extension */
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

void inputs_sort(struct inputs *inputs);
/* `wanted`, numbered if some file system would take it for a name in `taken`, which then has it. */
const char *input_name_take(struct scope *scope, struct index *taken, const char *wanted);

/* `path`, or the folder that holds it, from the root and with a slash at the end. */
const char *real_folder(struct scope *scope, const char *path);
