#include "render/frames/palette.h"

/* The colour's slot, or the empty one where it would go. */
static size_t slot_of(const struct palette *palette, pixel color) {
    size_t slot = (color * 0x9e3779b1U >> 16) % PALETTE_SLOTS;
    while (palette->slots[slot] && palette->colors[palette->slots[slot]] != color)
        slot = (slot + 1) % PALETTE_SLOTS;
    return slot;
}

bool palette_take(struct palette *palette, const pixel *pixels, size_t count) {
    for (size_t i = 0; i < count; i++) {
        size_t slot = slot_of(palette, pixels[i]);
        if (palette->slots[slot] || !alpha_of(pixels[i]))
            continue;
        if (palette->count == PALETTE_SIZE)
            return false;
        palette->colors[palette->count] = pixels[i];
        palette->slots[slot] = (uint8_t)palette->count++;
    }
    return true;
}

void palette_index(const struct palette *palette, pixel *pixels, size_t count) {
    for (size_t i = 0; i < count; i++)
        pixels[i] = (pixels[i] & PIXEL_BLACK) | palette->slots[slot_of(palette, pixels[i])];
}

void palette_narrow(const pixel *restrict indexed, size_t count, uint8_t *restrict numbers) {
    for (size_t i = 0; i < count; i++)
        numbers[i] = (uint8_t)indexed[i];
}
