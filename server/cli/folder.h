/*
 * A folder in which tarn chooses the names, and so may replace or delete only what it wrote. A
 * hidden record there holds the digest of each such file, and the groups that it was written with:
 * the frames of one animation, say. One process at a time has a folder open; others wait.
 */
#pragma once

#include "api/files/json.h"
#include "server/cli/output.h"

#define FOLDER_RECORD ".tarn-files"

struct folder;

/* Makes it if need be. It stays open until `scope` ends. */
struct folder *folder_open(struct scope *scope, const char *path);

/* The path, from the working folder, of one that is relative to `folder`. */
const char *folder_locate(struct scope *scope, const struct folder *folder, const char *path);

/* The file at `input`, a path from the working folder, will be neither replaced nor deleted. */
void folder_spare(struct folder *folder, const char *input);

bool folder_has_recorded(const struct folder *folder, const char *path);

/* Takes a file for tarn's own while it has that digest, on evidence other than the record. */
void folder_adopt(struct folder *folder, const char *group, const char *path, const char *digest);
/* The same for a PNG that the record lacks and tarn's encoder made. False if there is none. */
bool folder_adopt_png(struct folder *folder, const char *group, const char *path);

/* Files whose content says that tarn wrote them. */
enum signed_kind {
    SIGNED_SHEET, /* its JSON */
    SIGNED_MANIFEST,
    SIGNED_GALLERY,
};

/*
 * Fails if `path` holds anything but such a file, and else adopts it: even if it has been edited,
 * unless it is a recorded sheet. Returns its JSON, or NULL.
 */
const json_t *folder_claim(struct scope *scope, struct folder *folder, const char *group,
                           const char *path, enum signed_kind kind);

/* Of what tarn last wrote at a recorded path. It lives as long as the folder. */
const char *folder_digest(const struct folder *folder, const char *path);

/*
 * Makes `files` the whole of `group`, or fails and changes nothing. Their paths are relative to the
 * folder, and may have subfolders. It fails if one would replace an input, a file that tarn did not
 * write, or an edited one. But an edited file whose content tarn has no reason to change is kept,
 * and a sentence that says so is returned.
 */
struct names folder_write(struct scope *scope, struct folder *folder, const char *group,
                          const struct output_files *files);

/*
 * Deletes the files that have dropped out of all their groups. That waits until now, when every
 * input has been spared. Edited ones stay, and a line on standard error says so.
 */
void folder_finish(struct scope *scope, struct folder *folder);
