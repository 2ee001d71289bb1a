#pragma once

#include "api/maps/tiled/reader.h"

/* Marks the tiles of a <tileset>. `marks_of` gives a tile's marks, or NULL for an unknown id. */
void terrains_read(struct tiled_reader *reader, const struct node *tileset,
                   struct marks *(*marks_of)(struct tileset *, int64_t id), struct tileset *owner);
