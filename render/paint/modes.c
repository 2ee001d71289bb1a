#include "render/paint/modes.h"

static float hard_light(float top, float bottom) {
    return top <= 0.5F ? 2 * top * bottom : 1 - 2 * (1 - top) * (1 - bottom);
}

static float dodge(float top, float bottom) {
    return bottom == 0 ? 0 : bottom >= 1 - top ? 1 : bottom / (1 - top);
}

static float soft_light(float top, float bottom) {
    if (top <= 0.5F)
        return bottom - (1 - 2 * top) * bottom * (1 - bottom);
    float lit = bottom <= 0.25F ? ((16 * bottom - 12) * bottom + 4) * bottom : sqrtf(bottom);
    return bottom + (2 * top - 1) * (lit - bottom);
}

/* One channel of two opaque colours. */
static float mix(enum blend_mode mode, float top, float bottom) {
    switch (mode) {
    case BLEND_MULTIPLY:
        return top * bottom;
    case BLEND_SCREEN:
        return top + bottom - top * bottom;
    case BLEND_OVERLAY: /* NOLINTNEXTLINE(readability-suspicious-call-argument) */
        return hard_light(bottom, top);
    case BLEND_DARKEN:
        return top < bottom ? top : bottom;
    case BLEND_LIGHTEN:
        return top > bottom ? top : bottom;
    case BLEND_COLOR_DODGE:
        return dodge(top, bottom);
    case BLEND_COLOR_BURN:
        return 1 - dodge(1 - top, 1 - bottom);
    case BLEND_HARD_LIGHT:
        return hard_light(top, bottom);
    case BLEND_SOFT_LIGHT:
        return soft_light(top, bottom);
    case BLEND_DIFFERENCE:
        return fabsf(top - bottom);
    case BLEND_EXCLUSION:
        return top + bottom - 2 * top * bottom;
    case BLEND_ADD:
    case BLEND_NORMAL:
        break;
    }
    return top;
}

static float part_of(pixel color, int channel) {
    return (float)channel_of(color, channel) / 255;
}

static pixel byte_of(float part) {
    return (pixel)clamp_int((int)(part * 255 + 0.5F), 0, 255);
}

/* One premultiplied channel. `top` has been multiplied by `opacity`. */
static float plus(float top, float bottom, int opacity) {
    return bottom + fminf(top, (1 - bottom) * (float)opacity / 255);
}

pixel blend_in_mode(enum blend_mode mode, pixel top, pixel bottom, int opacity) {
    if (!alpha_of(top))
        return bottom;
    float above = part_of(top, 3), below = part_of(bottom, 3), both = above * below;
    float alpha = mode == BLEND_ADD ? plus(above, below, opacity) : above + below - both;
    pixel blended = byte_of(alpha) << 24;
    for (int i = 0; i < 3; i++) {
        float upper = part_of(top, i), lower = part_of(bottom, i);
        float sum = mode == BLEND_ADD ? plus(above * upper, below * lower, opacity)
                                      : (above - both) * upper + (below - both) * lower +
                                            both * mix(mode, upper, lower);
        blended |= byte_of(sum / alpha) << (8 * i);
    }
    return blended;
}

pixel recolor_in_mode(enum blend_mode mode, pixel top, pixel bottom, int opacity) {
    int alpha = alpha_of(bottom);
    return alpha ? with_alpha(blend_in_mode(mode, top, with_alpha(bottom, 255), opacity), alpha)
                 : bottom;
}
