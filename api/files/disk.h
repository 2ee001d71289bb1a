/* The only code in api/ that opens a path: for the command line's bundle, plugins and assets. */
#pragma once

#include "render/base/scope.h"
#include "render/base/text.h"

#include <fts.h>

/* Reads a whole file. Returns NULL, or why it could not. */
const char *disk_read(struct scope *scope, const char *path, struct place asker,
                      struct bytes *bytes);

/* Reads a file in `folder`. False if there is none, or if `path` or a link on it leads out. */
bool disk_read_beneath(struct scope *scope, const char *folder, const char *path,
                       struct place asker, struct bytes *bytes);
/* NULL if `disk_read_beneath` can work in `folder`, or else why not. */
const char *disk_check_folder(const char *folder);

/* From the root, and with a slash at the end. */
const char *disk_working_folder(struct scope *scope);

bool disk_has(const char *path);
bool disk_is_folder(const char *path);
/* Whether it is a plain file that starts as a JSON object or XML does. The rest is not read. */
bool disk_starts_like_data(const char *path);

/* Walks a tree in the order of its names, following no link but `root`. It ends with `scope`. */
FTS *disk_walk(struct scope *scope, const char *root);
/* Each folder comes before its content. Hidden names are left out. NULL at the end. */
FTSENT *disk_walk_next(FTS *walk);

/* The paths of the files in the folder where `path` would be. */
struct names disk_neighbours(struct scope *scope, const char *path);
