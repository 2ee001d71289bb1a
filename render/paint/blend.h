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

/* Most art is cut out: each pixel opaque or transparent. That takes four at a time. */
static inline void blend_row(pixel *restrict bottom, const pixel *restrict top, int count) {
    four_pixels partial = {0};
    for (int i = 0; count >= 4 && i < count; i += 4) {
        const int at = min_int(i, count - 4); /* taking a pixel twice does no harm */
        four_pixels above = *(const four_pixels *)(top + at), opaque = above >> 24 == -1;
        four_pixels *below = (four_pixels *)(bottom + at);
        partial |= (above >> 24) ^ opaque;
        *below = (above & opaque) | (*below & ~opaque);
    }
    if (count < 4 || any_bit(partial))
        for (int i = 0; i < count; i++)
            bottom[i] = blend_over(top[i], bottom[i]);
}

static inline void fill_row(pixel *row, pixel color, size_t count) {
    for (size_t i = 0; i < count; i++)
        row[i] = color;
}
