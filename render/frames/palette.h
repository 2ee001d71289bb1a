/*
 * Up to 256 colours, numbered as they are met. Number 0 is transparent. An *indexed* pixel has its
 * colour's alpha and its number for red, so that it is compared and copied like any other.
 */
#pragma once

#include "render/base/image.h"

enum {
    PALETTE_SIZE = 256,
    PALETTE_SLOT_BITS = 12
};

/* `{.count = 1}` is empty. */
struct palette {
    pixel colors[PALETTE_SIZE];
    int count;
    uint8_t slots[1 << PALETTE_SLOT_BITS]; /* a hash table of numbers */
};

/* Adds the colour if it is new. -1 if it does not fit. */
int palette_number(struct palette *palette, pixel color);

/* Indexes pixels, up to the first whose colour does not fit. Returns how many that is. */
size_t palette_index(struct palette *palette, pixel *pixels, size_t count);

/* Gives indexed pixels their colours back. */
void palette_expand(const struct palette *palette, pixel *pixels, size_t count);
