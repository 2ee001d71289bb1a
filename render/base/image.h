#pragma once

#include "render/base/geometry.h"
#include "render/base/scope.h"

#include <stdlib.h>

/* The bytes red, green, blue and alpha, in that order in memory. Alpha is not premultiplied. */
typedef uint32_t pixel;

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "pixels are packed little-endian");

#define PIXEL_WHITE 0xffffffffU
#define PIXEL_BLACK 0xff000000U

struct image {
    int width, height;
    pixel *pixels; /* row by row, from the top */
};

static inline pixel rgba(int red, int green, int blue, int alpha) {
    return (pixel)red | (pixel)green << 8 | (pixel)blue << 16 | (pixel)alpha << 24;
}

/* 0 is red, 3 is alpha. */
static inline int channel_of(pixel color, int index) {
    return (int)(color >> (8 * index) & 255);
}

static inline int alpha_of(pixel color) {
    return (int)(color >> 24);
}

static inline pixel with_alpha(pixel color, int alpha) {
    return (color & 0xffffffU) | (pixel)alpha << 24;
}

/* The largest difference in any channel. */
static inline int color_distance(pixel a, pixel b) {
    int most = 0;
    for (int i = 0; i < 4; i++)
        most = max_int(most, abs(channel_of(a, i) - channel_of(b, i)));
    return most;
}

static inline pixel *image_at(const struct image *image, int x, int y) {
    return image->pixels + (size_t)y * (size_t)image->width + x;
}

static inline struct rect image_rect(const struct image *image) {
    return (struct rect){0, 0, image->width, image->height};
}

/* A transparent image. */
static inline struct image *image_create(struct scope *scope, int width, int height) {
    struct image *image = NEW(scope, struct image, 1);
    *image = (struct image){width, height, NEW(scope, pixel, (size_t)width * (size_t)height)};
    return image;
}
