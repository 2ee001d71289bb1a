/* The output folder of a run: what in it is tarn's own, and what must not be touched. */
#pragma once

#include "server/batch/manifest.h"
#include "server/cli/target.h"

struct shelf;

/* Makes the folder. Fails if its gallery or its manifest would replace a file of the user's. */
struct shelf *shelf_open(struct scope *scope, const char *folder);

/* What the last run recorded under that name, or NULL. */
const struct entry *shelf_recall(const struct shelf *shelf, const char *name);
/* Whether the entry's outputs are there as they were written. */
bool shelf_holds(struct scope *scope, const struct shelf *shelf, const struct entry *entry);

/* These files are inputs, and will be neither replaced nor removed. */
void shelf_spare(struct shelf *shelf, const struct uses *uses);

/*
 * Writes a result and lists its files in `entry`. While `wary`, more inputs may come to light, so
 * it writes nothing and returns false rather than change a file that tarn did not write.
 */
bool shelf_put(struct scope *scratch, struct shelf *shelf, struct entry *entry,
               const struct result *result, bool wary);

/* Removes the outputs of inputs that are gone or have a new name. All inputs must be spared. */
void shelf_sweep(struct scope *scope, const struct shelf *shelf, const struct manifest *manifest);

/* Writes the manifest and the gallery. */
void shelf_close(struct scope *scope, struct shelf *shelf, const struct manifest *manifest);
