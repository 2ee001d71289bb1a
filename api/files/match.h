/* Which file a path means when no file has exactly that path. */
#pragma once

#include "render/base/text.h"

/*
 * The candidates that fit `path` best; all are normalised. Letter case and Unicode form do not
 * count. A candidate may have lost its leading folders. For a path that leads elsewhere, such as to
 * its author's disk, the candidates with the longest end in common fit.
 */
struct names match_best(struct scope *scope, const struct names *candidates, const char *path,
                        bool leads_elsewhere);

/* The files on the disk whose paths differ from `path` only in letter case or Unicode form. */
struct names match_spellings(struct scope *scope, const char *path);

/*
 * The files on the disk that a path from another disk may mean: an end of it in the folder of
 * `holder` or one above, or else its name in the folders below.
 */
struct names match_nearby(struct scope *scope, const char *path, const char *holder);
