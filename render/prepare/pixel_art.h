/* Telling pixel art from smooth art. */
#pragma once

#include "render/scene/map.h"

/* The side of one of the artist's pixels on the map: over 1 if it is enlarged, and 0 if smooth. */
int art_pixel_size(struct scope *scope, const struct map *map);
