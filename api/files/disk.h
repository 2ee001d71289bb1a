/* The only code in api/ that opens a path: for the command line's bundle, and for plugins. */
#pragma once

#include "render/base/scope.h"
#include "render/base/text.h"

/* Reads a whole file. Returns NULL, or why it could not. */
const char *disk_read(struct scope *scope, const char *path, struct place asker,
                      struct bytes *bytes);

bool disk_is_folder(const char *path);

/* The paths of the files in the folder where `path` would be. */
struct names disk_neighbours(struct scope *scope, const char *path);
