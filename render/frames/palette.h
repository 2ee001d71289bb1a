/*
 * Up to 256 colours, numbered as they are met. Number 0 is transparent. An *indexed* pixel has its
 * colour's alpha and its number for red, so that it is compared and copied like any other.
 */
#pragma once

#include "render/base/image.h"

enum {
    PALETTE_SIZE = 256,
    PALETTE_SLOTS = 2048
};

/* `{.count = 1}` is empty. */
struct palette {
    pixel colors[PALETTE_SIZE];
    int count;
    uint8_t slots[PALETTE_SLOTS]; /* a hash table of numbers */
};

/* Adds the colours that are new, in order. False if they do not fit. */
bool palette_take(struct palette *palette, const pixel *pixels, size_t count);

/* Turns pixels whose colours have been taken into indexed ones. */
void palette_index(const struct palette *palette, pixel *pixels, size_t count);

/* Indexed pixels as one byte each. */
void palette_narrow(const pixel *restrict indexed, size_t count, uint8_t *restrict numbers);
