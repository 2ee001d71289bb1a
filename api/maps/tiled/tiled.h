#pragma once

#include "api/files/bundle.h"
#include "render/scene/map.h"

/* Whether this is a Tiled map that is saved as JSON. */
bool is_tiled_json(struct scope *scope, const struct file *file);

/* Reads a Tiled map in either syntax. */
struct map *tiled_read(struct scope *scope, struct bundle *bundle, const struct file *file);
