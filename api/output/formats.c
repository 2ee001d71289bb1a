#include "api/output/formats.h"

#include "api/output/gif.h"
#include "api/output/png.h"
#include "api/output/webp.h"

const struct encoder *encoder_for(enum format format) {
    static const struct encoder *const encoders[] = {
        [FORMAT_APNG] = &png_encoder,    [FORMAT_PNG] = &png_encoder,
        [FORMAT_GIF] = &gif_encoder,     [FORMAT_WEBP] = &webp_encoder,
        [FORMAT_SHEET] = &sheet_encoder, [FORMAT_FRAMES] = &frames_encoder,
    };
    return encoders[format];
}
