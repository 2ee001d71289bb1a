/* Tiled's .world files, which place maps by a list or by the numbers in their names. */
#pragma once

#include "api/files/bundle.h"
#include "render/scene/map.h"

/* By its content, or by its name if it starts as JSON does. */
bool is_tiled_world(struct scope *scope, const struct file *file);

/* All its maps as one. */
struct map *tiled_read_world(struct scope *scope, struct bundle *bundle, const struct file *file);
