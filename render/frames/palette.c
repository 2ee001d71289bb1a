#include "render/frames/palette.h"

static size_t first_slot(pixel color) {
    return color * 0x9e3779b1U >> (32 - PALETTE_SLOT_BITS);
}

int palette_number(struct palette *palette, pixel color) {
    if (!alpha_of(color))
        return 0;
    size_t slot = first_slot(color);
    while (palette->slots[slot] && palette->colors[palette->slots[slot]] != color)
        slot = (slot + 1) % COUNT(palette->slots);
    if (!palette->slots[slot]) {
        if (palette->count == PALETTE_SIZE)
            return -1;
        palette->colors[palette->count] = color;
        palette->slots[slot] = (uint8_t)palette->count++;
    }
    return palette->slots[slot];
}

size_t palette_index(struct palette *palette, pixel *pixels, size_t count) {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        pixel color = pixels[i];
        int number = palette->slots[first_slot(color)];
        if (__builtin_expect(palette->colors[number] != color, 0) &&
            (number = palette_number(palette, color)) < 0)
            return i;
        pixels[i] = (color & PIXEL_BLACK) | (pixel)number;
    }
    return count;
}

void palette_expand(const struct palette *palette, pixel *pixels, size_t count) {
    for (size_t i = 0; i < count; i++)
        pixels[i] = palette->colors[(uint8_t)pixels[i]];
}
