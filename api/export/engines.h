/* Exports for the engines that have a folder in shaders/targets. */
#pragma once

#include "api/export/files.h"
#include "render/prepare/prepare.h"

/* `name` is the level's, in lower-case letters, digits and _. */
struct export_files export_for_engine(struct scope *scope, const struct prepared_scene *prepared,
                                      const char *target, const char *name);

/* The files of an export that name a level, for a folder that holds `levels`: one at least. */
struct export_files export_demo(struct scope *scope, const char *target,
                                const struct names *levels);
