/* Arithmetic on pixels with straight alpha, which keeps translucent art exact. */
#pragma once

#include "render/base/image.h"

/* a * b / 255, rounded. */
static inline int scale_byte(int a, int b) {
    int product = a * b + 128;
    return (product + (product >> 8)) >> 8;
}

/* All four channels, `amount` 255ths of the way from `a` to `b`. */
static inline pixel blend_mix(pixel a, pixel b, int amount) {
    const pixel lanes = 0x00ff00ffU, half = 0x00800080U;
    pixel weight = (pixel)amount, rest = 255 - weight;
    pixel even = (a & lanes) * rest + (b & lanes) * weight + half;
    pixel odd = (a >> 8 & lanes) * rest + (b >> 8 & lanes) * weight + half;
    return ((even + (even >> 8 & lanes)) >> 8 & lanes) | ((odd + (odd >> 8 & lanes)) & ~lanes);
}

static inline pixel blend_over(pixel top, pixel bottom) {
    int alpha = alpha_of(top);
    if (alpha == 0)
        return bottom;
    if (alpha == 255 || alpha_of(bottom) == 0)
        return top;
    if (alpha_of(bottom) == 255)
        return blend_mix(bottom, with_alpha(top, 255), alpha);
    int total = alpha + scale_byte(alpha_of(bottom), 255 - alpha);
    return with_alpha(blend_mix(bottom, top, (alpha * 255 + total / 2) / total), total);
}

static inline pixel blend_tint(pixel color, pixel tint) {
    pixel tinted = 0;
    for (int i = 0; i < 4; i++)
        tinted |= (pixel)scale_byte(channel_of(color, i), channel_of(tint, i)) << (8 * i);
    return tinted;
}

typedef int32_t four_pixels __attribute__((vector_size(16), aligned(4), may_alias));

static inline bool any_bit(four_pixels pixels) {
    typedef int64_t halves __attribute__((vector_size(16)));
    return ((halves)pixels)[0] | ((halves)pixels)[1];
}

/* `top` where it is opaque, or else `bottom`. Adds bits to `partial` where it is translucent. */
static inline four_pixels pick_opaque(const pixel *top, const pixel *bottom, four_pixels *partial) {
    const four_pixels above = *(const four_pixels *)top, opaque = above >> 24 == -1;
    *partial |= (above >> 24) ^ opaque;
    return (above & opaque) | (*(const four_pixels *)bottom & ~opaque);
}

/* Most art is cut out: each pixel opaque or transparent. That takes four at a time. */
static inline void blend_row(pixel *restrict bottom, const pixel *restrict top, int count) {
    four_pixels partial = {0};
    const int last = count - 4;
    if (last >= 0) {
        /* The last four may overlap others, and reading what was just written would stall. */
        const four_pixels end = pick_opaque(top + last, bottom + last, &partial);
        for (int i = 0; i < last; i += 4)
            *(four_pixels *)(bottom + i) = pick_opaque(top + i, bottom + i, &partial);
        *(four_pixels *)(bottom + last) = end;
    }
    if (last < 0 || any_bit(partial))
        for (int i = 0; i < count; i++)
            bottom[i] = blend_over(top[i], bottom[i]);
}

static inline void fill_row(pixel *row, pixel color, size_t count) {
    for (size_t i = 0; i < count; i++)
        row[i] = color;
}
