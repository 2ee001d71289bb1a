#pragma once

#include "api/files/bundle.h"
#include "render/scene/map.h"

/* Reads a Tiled map in either syntax. */
struct map *tiled_read(struct scope *scope, struct bundle *bundle, const struct file *file);
