/*
 * All the files that one request can see, by path. Readers get their bytes here and never open a
 * path themselves, so a bundle made for an upload cannot reach the machine's own files.
 */
#pragma once

#include "api/files/path.h"
#include "render/base/image.h"
#include "render/base/text.h"

#define PROJECT_NAME "tarn.json"

struct bundle;

struct file {
    const char *path; /* normalised, with forward slashes */
    struct bytes bytes;
};

/* What a checkout has in place of a file that Git LFS has not fetched. */
bool is_lfs_pointer(const struct file *file);

/* Holds only what is added to it. */
struct bundle *bundle_create(struct scope *scope);
/* Reads from the disk whatever has not been added. For the command line alone. */
struct bundle *bundle_create_on_disk(struct scope *scope);

/* Lets an upload's bundle take what it lacks from `folder`, by exact paths that stay inside it. */
void bundle_use_assets(struct bundle *bundle, const char *folder);

bool bundle_is_on_disk(const struct bundle *bundle);

/* `bytes` are not copied. Fails if the bundle already has other bytes under that path. */
const struct file *bundle_add(struct bundle *bundle, const char *path, struct bytes bytes);

/* Fills in the bytes at exactly that path, if there are any. The bundle stays as it is. */
bool bundle_peek(struct scope *scope, const struct bundle *bundle, struct file *file);

/* The files added or read so far, in that order. */
size_t bundle_count(const struct bundle *bundle);
const struct file *bundle_file(const struct bundle *bundle, size_t index);
/* The paths of those that have been opened. */
struct names bundle_used(const struct bundle *bundle);
/* The paths that were sought on the disk in vain, even if another file then stood in. Some are
 * patterns, as in match.h. */
struct names bundle_missed(const struct bundle *bundle);

/* A path that led to no file, and the file that was taken for it. */
struct guess {
    const char *path, *file;
};

VECTOR_TYPE(guesses, struct guess);

struct guesses bundle_guesses(const struct bundle *bundle);
void bundle_add_guess(struct bundle *bundle, struct guess guess);

/*
 * Whether an upload has the files that `earlier` began with, and the assets that `earlier` sought
 * were found and are unchanged. The file `exempt` of `earlier`, or NULL, and a project file may
 * differ if they were never opened.
 */
bool bundle_repeats(const struct bundle *bundle, const struct bundle *earlier,
                    const struct file *exempt);

/*
 * The file at `path`, which is relative to `asker.file`. Fails at `asker` if it is missing or is a
 * Git LFS pointer. Failing an exact match, it is the one file that fits as api/files/match.h says.
 * An upload that lost its folders on the way is returned under the path asked for.
 */
const struct file *bundle_open(struct bundle *bundle, const char *path, struct place asker);
/*
 * Where a file may be whose folder was not recorded: anywhere in an upload, or on the disk in the
 * folder above that of `holder` and in the folders inside either of the two.
 */
struct names bundle_seek(struct bundle *bundle, const char *name, const char *holder);
/* The same file as a picture, decoded once however often it is asked for. */
const struct image *bundle_image(struct bundle *bundle, const char *path, struct place asker);

/*
 * The paths, in order, of the files with that extension in the folder of `path`, or else in the
 * nearest folder above it that has any.
 */
struct names bundle_find_above(struct bundle *bundle, const char *path, const char *extension);

/* The paths, in order, of the files in the folder of `path` whose names match the expression. */
struct names bundle_find_matching(struct bundle *bundle, const char *path, const char *regex);
