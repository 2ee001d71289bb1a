/* The record of a folder's run, which the next run reads. docs/pipelines.md gives its format. */
#pragma once

#include "api/files/json.h"
#include "server/batch/dependencies.h"

#include <time.h>

#define MANIFEST_NAME "manifest.json"

struct output_record {
    const char *path; /* relative to the output folder */
    const char *digest;
    size_t size;
};

VECTOR_TYPE(output_records, struct output_record);

enum entry_status {
    ENTRY_PENDING,
    ENTRY_OK,
    ENTRY_FAILED,
};

struct entry {
    const char *name, *input;
    const char *source;          /* or NULL: the input, as seen from the output folder */
    const char *project, *level; /* or NULL: the names of an LDtk project and of its level */
    enum entry_status status;
    const char *recipe; /* the digest of the options, the plugins and tarn's version */
    struct dependencies dependencies;
    struct output_records outputs; /* of the last render that succeeded */
    struct names remarks;
    const char *error_code, *error;
};

struct manifest {
    VECTOR(struct entry) entries;
    time_t written_at;
};

/* `json` is the file at `path`, or NULL for none. Fails if it is of another version. */
struct manifest manifest_load(struct scope *scope, const char *path, const json_t *json);

const char *manifest_text(struct scope *scope, const struct manifest *manifest);
