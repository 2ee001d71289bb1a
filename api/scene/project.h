/* The project file, tarn.json: finding it, checking it, and which of its parts are for a map. */
#pragma once

#include "api/scene/catalog.h"

struct project_file {
    struct file file;
    json_t *json;
    const char *here;      /* the working folder, or empty in an upload; ends with a slash */
    const char *folder;    /* the file's, from the root of the disk or the upload; likewise */
    struct names patterns; /* of the entries in "maps", which every input is tried on; or NULL */
    bool is_checked;       /* so the jobs of a run need not check it again */
};

/* By its name and its content, since a scene, a map or a sheet may be called tarn.json too. */
bool is_project_file(struct scope *scope, const struct file *file);

/* Where the project file of `input` may be, the nearest first. `input` need not exist. */
struct names project_candidates(struct scope *scope, const struct bundle *files, const char *input);
/* The nearest, or NULL. Fails if it is not JSON. `files` neither gains it nor counts it as used. */
struct project_file *project_find(struct scope *scope, const struct bundle *files,
                                  const char *input);

/* The catalog's declarations and those of a project file, whose root is "project". */
json_t *project_types(struct scope *scope, const struct catalog *catalog);
/* Fails, with the line, at the first thing in the whole file that is not allowed. */
void project_check(struct scope *scope, const struct catalog *catalog,
                   const struct project_file *project);
/* Gives an error that points into the file its line. Accepts NULL. */
void project_locate(struct scope *scope, const struct project_file *project, struct error *error);

/* The path of a file as the project's patterns see it. */
const char *project_path(struct scope *scope, const struct project_file *project, const char *path);
/* Accepts NULL. */
bool project_excludes(struct scope *scope, const struct project_file *project, const char *path);
/* Whether an entry's `level` means this one, which may be NULL or be written "World/Level". */
bool project_is_level(const char *wanted, const char *level);
