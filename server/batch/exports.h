/* What differs when a folder's run is an export, whose inputs become levels of one project. */
#pragma once

#include "server/batch/inputs.h"
#include "server/batch/manifest.h"
#include "server/batch/settings.h"
#include "server/cli/output.h"

/* Gives each input an `export_name` that no other has. */
void exports_name(struct scope *scope, const char *target, struct inputs *inputs,
                  struct project_cache *projects, struct overrides overrides);

/* The input's own files and those that it shares, without the demo's. */
struct output_files exports_level(struct scope *scope, const char *target,
                                  const struct input *input, const struct result *result);

/* The files that name the levels. The manifest has an entry for each input, in their order. */
struct output_files exports_demo(struct scope *scope, const char *target,
                                 const struct inputs *inputs, const struct manifest *manifest);

/* Whether an export failed only because its map has no water, which is usual in a game. */
bool exports_is_dry(const struct error *error);

/* The target "tiled" copies maps, and a world is none. Worlds with no map among them stay, to fail.
 */
void exports_drop_worlds(const char *target, struct inputs *inputs);
