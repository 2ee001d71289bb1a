#pragma once

#include "api/maps/tiled/layers.h"

void objects_read(struct tiled_reader *reader, const struct member *member, struct layer *layer);
