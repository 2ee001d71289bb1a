/* Paths inside a bundle, handled as text: nothing here looks at a disk. */
#pragma once

#include "render/base/scope.h"

/* `path` as written in the file `holder` (NULL: at the bundle's root), normalised. */
const char *path_resolve(struct scope *scope, const char *holder, const char *path);

/* `path` as seen from `folder`, which ends with a slash. Both start at the root. */
const char *path_from(struct scope *scope, const char *folder, const char *path);

/* The folders of `path`, with the last slash; or empty. */
const char *path_folder(struct scope *scope, const char *path);
/* What follows the last folder. Points into `path`. */
const char *path_name(const char *path);
/* The last `steps` steps of a normalised path, and what follows its leading `../`. Likewise. */
const char *path_end(const char *path, int steps);
const char *path_without_climbs(const char *path);
/* From the last dot of the name on, or empty. Likewise. */
const char *path_extension(const char *path);
/* The name without its extension. */
const char *path_stem(struct scope *scope, const char *path);
/* `extension` has its dot. Letter case does not count. */
bool path_has_extension(const char *path, const char *extension);

/* From a root, be it that of a Windows drive. */
bool path_is_absolute(const char *path);
/* What all spellings of a path have in common, whatever their letter case and Unicode form. */
const char *path_fold(struct scope *scope, const char *path);

/* Whether the last steps of `path` are `tail`. */
bool path_ends_with(const char *path, const char *tail);
/* Whether two normalised paths can be one file, seen from different folders. */
bool paths_agree(const char *a, const char *b);
