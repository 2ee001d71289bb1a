/* Judging colours as an artist would name them. */
#pragma once

#include "render/scene/map.h"

/* Fainter pixels are the soft edge of their art, and say nothing about what it shows. */
enum {
    LEAST_ALPHA = 64
};

int brightness(pixel color);

/* Whether `color` could be a lighter or darker shade of the same water. */
bool is_shade_of(pixel anchor, pixel color);
bool looks_like_water(pixel color);

/* A tile's main colour, with a bias towards the colours of water. */
struct main_color {
    pixel color;
    size_t area;  /* of the tile's visible pixels */
    double share; /* of those that are shades of it */
};

struct main_color main_color_of(const struct tile *tile);
