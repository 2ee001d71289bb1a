/* Judging colours as an artist would name them. */
#pragma once

#include "render/scene/map.h"

/* From this share of water's shades on, a tile is all water, and the rest is its foam. */
#define ALL_WATER 0.9

/* Fainter pixels are the soft edge of their art, and say nothing about what it shows. */
enum {
    LEAST_ALPHA = 64
};

int brightness(pixel color);

/* Whether `color` could be a lighter or darker shade of the same water. */
bool is_shade_of(pixel anchor, pixel color);
bool looks_like_water(pixel color);
bool looks_like_grass(pixel color);
/* Grass, sand or soil. */
bool looks_like_earth(pixel color);
bool looks_like_lava(pixel color);

/* A tile's main colour, with a bias towards the colours of water. */
struct main_color {
    pixel color;
    size_t area;  /* of the tile's visible pixels */
    double cover; /* their share of the tile */
    double share; /* of those that are shades of it */
};

struct main_color main_color_of(const struct tile *tile);
/* The commonest of the colours that look like water, or 0. */
pixel main_water_color(const struct tile *tile);
