#include "api/output/formats.h"

#include "render/encode/gif.h"
#include "render/encode/png.h"
#include "render/encode/webp.h"

const struct encoder *encoder_for(enum format format) {
    static const struct encoder *const encoders[] = {
        [FORMAT_APNG] = &png_encoder,    [FORMAT_PNG] = &png_encoder,
        [FORMAT_GIF] = &gif_encoder,     [FORMAT_WEBP] = &webp_encoder,
        [FORMAT_SHEET] = &sheet_encoder, [FORMAT_FRAMES] = &frames_encoder,
    };
    return encoders[format];
}
