#pragma once

#include "api/export/tiled_bake.h"
#include "api/export/tiled_edit.h"

/* Adds the water's layer and its tileset, whose sheet is the file `image`, to the map's text. */
void water_layer_add(struct edited_file *edited, const struct map *map,
                     const struct baked_water *baked, const char *image);
