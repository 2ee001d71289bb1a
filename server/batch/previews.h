/* The output folder of a run: each input's outputs, the manifest and the gallery. */
#pragma once

#include "server/batch/inputs.h"
#include "server/batch/manifest.h"
#include "server/cli/target.h"

struct previews;

/* Makes the folder. Fails if its gallery or its manifest would replace a file of the user's. */
struct previews *previews_open(struct scope *scope, const char *folder);

/* What the last run recorded under that name, or NULL. */
const struct entry *previews_recall(const struct previews *previews, const char *name);
/* Whether the entry's outputs are there as they were written. */
bool previews_hold(struct scope *scope, const struct previews *previews, const struct entry *entry);
/* The `source` of an entry for that input. */
const char *previews_source(struct scope *scope, const struct previews *previews,
                            const struct input *input);

/* These files are inputs, and will be neither replaced nor removed. */
void previews_spare(struct previews *previews, const struct uses *uses);

/* Makes `result`, or with NULL nothing, the entry's outputs. Adds to its remarks. */
void previews_put(struct scope *scratch, struct previews *previews, struct entry *entry,
                  const struct result *result);

/* Drops the outputs of inputs that are gone or have a new name. */
void previews_sweep(struct scope *scope, struct previews *previews, const struct inputs *inputs);

/* Writes the manifest and the gallery, and deletes the outputs that were dropped. */
void previews_finish(struct scope *scope, struct previews *previews,
                     const struct manifest *manifest);
