/* Aseprite's blend modes: those that the painter has, and six more. */
#include "render/paint/blend.h"

#include "api/aseprite/document.h"
#include "render/paint/modes.h"

enum {
    MODE_HUE = 12,
    MODE_SATURATION,
    MODE_COLOR,
    MODE_LUMINOSITY,
    MODE_ADD,
    MODE_SUBTRACT,
    MODE_DIVIDE,
};

static const enum blend_mode shared_modes[] = {
    BLEND_NORMAL,     BLEND_MULTIPLY,   BLEND_SCREEN,      BLEND_OVERLAY,
    BLEND_DARKEN,     BLEND_LIGHTEN,    BLEND_COLOR_DODGE, BLEND_COLOR_BURN,
    BLEND_HARD_LIGHT, BLEND_SOFT_LIGHT, BLEND_DIFFERENCE,  BLEND_EXCLUSION,
};

static double luminosity(pixel color) {
    return 0.3 * channel_of(color, 0) + 0.59 * channel_of(color, 1) + 0.11 * channel_of(color, 2);
}

static int highest(pixel color) {
    return max_int(channel_of(color, 0), max_int(channel_of(color, 1), channel_of(color, 2)));
}

static int lowest(pixel color) {
    return 255 - highest(~color);
}

/* The colour with the hue of one, the saturation of another and the luminosity of a third. */
static pixel combine(pixel hue, pixel saturation, pixel lit) {
    double own = luminosity(hue), light = luminosity(lit), gain = 0;
    if (highest(hue) > lowest(hue)) {
        gain = (double)(highest(saturation) - lowest(saturation)) / (highest(hue) - lowest(hue));
        gain = fmin(gain, fmin(light / (own - lowest(hue)), (255 - light) / (highest(hue) - own)));
    }
    pixel color = 0;
    for (int i = 0; i < 3; i++)
        color |= (pixel)clamp(light + (channel_of(hue, i) - own) * gain + 0.5, 0, 255) << (8 * i);
    return color;
}

static pixel mix(pixel under, pixel over, int mode) {
    if (mode <= MODE_LUMINOSITY)
        return combine(mode == MODE_HUE || mode == MODE_COLOR ? over : under,
                       mode == MODE_SATURATION || mode == MODE_COLOR ? over : under,
                       mode == MODE_LUMINOSITY ? over : under);
    pixel color = 0;
    for (int i = 0; i < 3; i++) {
        int a = channel_of(under, i), b = channel_of(over, i);
        int quotient = b ? (a * 255 + b / 2) / b : a * 255;
        int value = mode == MODE_ADD ? a + b : mode == MODE_SUBTRACT ? a - b : quotient;
        color |= (pixel)clamp_int(value, 0, 255) << (8 * i);
    }
    return color;
}

pixel ase_blend(pixel under, pixel over, int mode, int opacity) {
    int alpha = scale_byte(alpha_of(over), opacity);
    if (mode > 0 && mode < MODE_HUE)
        return blend_in_mode(shared_modes[mode], with_alpha(over, alpha), under, opacity);
    if (mode >= MODE_HUE && mode <= MODE_DIVIDE)
        over = blend_mix(over, mix(under, over, mode), alpha_of(under));
    return blend_over(with_alpha(over, alpha), under);
}
