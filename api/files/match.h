/*
 * Which files a path can mean when no file has exactly that path. Letter case and Unicode form
 * never count. All paths are normalised.
 */
#pragma once

#include "render/base/text.h"

struct matcher;

/* Searches the disk, where it lists each folder once, or else the paths that are added. */
struct matcher *matcher_create(struct scope *scope, bool on_disk);
void matcher_add(struct matcher *matcher, const char *path);

/* The files at `path` in any spelling. */
struct names match_spellings(struct matcher *matcher, const char *path);
/*
 * The same on the disk, where the name "*.EXTENSION" stands for all that have the extension, the
 * name "*=REGEX" for all that match that percent-encoded expression, or a last folder "*" for any
 * folder.
 */
struct names match_pattern(struct matcher *matcher, const char *path);

/* Those of `paths` whose names match. None if the expression is not valid. */
struct names match_regex(struct scope *scope, const struct names *paths, const char *expression);

/*
 * The files at the longest end of `path`, as seen from the root of the added paths, or from the
 * folder of `holder` (or NULL) or one above. So no folder of a match contradicts `path`. Appends to
 * `missed` the paths that would have been a match, and that no file has.
 */
struct names match_end(struct matcher *matcher, const char *path, const char *holder,
                       struct names *missed);

/* The added files whose paths end in `tail`. */
struct names match_longer(struct matcher *matcher, const char *tail);

/* For an error to suggest: the files on the disk with the name of `path`, around `holder`. */
struct names match_nearby(struct scope *scope, const char *path, const char *holder);
