/* One decoder for each image format. All give the samples as stored, as map editors take them. */
#pragma once

#include "api/files/bundle.h"

struct decoding {
    struct scope *scope;   /* of the picture */
    struct scope *scratch; /* ends with the decoding */
    const struct file *file;
    const char *format;
    double art; /* the pixels that the request has decoded already */
};

/* Fails if a picture of this size is past a limit. */
void decoding_check_size(const struct decoding *job, double width, double height);
noreturn void decoding_fail(const struct decoding *job, const char *cause);

/* Of an animation, these give the first frame. */
const struct image *png_decode(const struct decoding *job);
const struct image *jpeg_decode(const struct decoding *job);
const struct image *gif_decode(const struct decoding *job);
const struct image *webp_decode(const struct decoding *job);
const struct image *aseprite_decode(const struct decoding *job);
