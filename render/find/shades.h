/* Judging colours as an artist would name them. */
#pragma once

#include "render/scene/map.h"

/* From this share of water's shades on, a tile is all water, and the rest is its foam. */
#define ALL_WATER 0.9

/* Fainter pixels are the soft edge of their art, and say nothing about what it shows. */
enum {
    LEAST_ALPHA = 64
};

/* Colours that agree in the top four bits of each channel share a bucket. */
enum {
    COLOR_BUCKETS = 4096
};

static inline int color_bucket(pixel color) {
    return (int)((color >> 4 & 0xf) | (color >> 8 & 0xf0) | (color >> 12 & 0xf00));
}

struct color_sum {
    int channels[3], count;
};

static inline void color_sum_add(struct color_sum *sum, pixel color) {
    for (int i = 0; i < 3; i++)
        sum->channels[i] += channel_of(color, i);
    sum->count++;
}

/* Opaque, unless nothing was added. */
static inline pixel color_sum_mean(const struct color_sum *sum) {
    const int *all = sum->channels, count = sum->count;
    return count ? rgba(all[0] / count, all[1] / count, all[2] / count, 255) : 0;
}

static inline int brightness(pixel color) {
    return (channel_of(color, 0) + 2 * channel_of(color, 1) + channel_of(color, 2)) / 4;
}

/* How far it is from grey, over its brightness. */
double saturation(pixel color);
/* How far its hue is from azure. Grey is a quarter turn away. */
double degrees_off_blue(pixel color);

/* Whether `color` could be a lighter or darker shade of the same water. */
bool is_shade_of(pixel anchor, pixel color);
/* The same, but close enough in hue to tell a river from teal grass. */
bool is_tone_of(pixel anchor, pixel color);
/* A shade, unless it has turned from blue to green, as teal grass beside a river has. */
bool belongs_with(pixel anchor, pixel color);
bool looks_like_water(pixel color);
bool looks_like_grass(pixel color);
bool looks_like_sand(pixel color);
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
