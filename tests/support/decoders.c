#include "tests/support/decoders.h"

#include <stdlib.h>

static struct test_outcome succeeded(struct test_outcome outcome) {
    ck_assert_msg(outcome.status == 0, "%.1500s", outcome.err);
    return outcome;
}

static struct frames raw_frames(struct bytes file, struct test_outcome raw, int width, int height) {
    size_t size = (size_t)width * (size_t)height * sizeof(pixel);
    struct frames frames = {.count = (int)(raw.out_size / size), .file = file};
    frames.images = NEW(test_scope(), struct image, frames.count);
    for (int i = 0; i < frames.count; i++)
        frames.images[i] =
            (struct image){width, height, scope_copy(test_scope(), raw.out + i * size, size)};
    return frames;
}

struct frames test_decode_gif(struct bytes file) {
    const char *path = test_write(test_folder(), "animation.gif", file);
    struct test_outcome raw =
        succeeded(TEST_RUN("ffmpeg", "-v", "error", "-xerror", "-i", path, "-vsync", "passthrough",
                           "-f", "rawvideo", "-pix_fmt", "rgba", "-"));
    return raw_frames(file, raw, file.data[6] | file.data[7] << 8,
                      file.data[8] | file.data[9] << 8);
}

struct frames test_decode_with_pillow(struct bytes file, int *shortest) {
    struct test_outcome raw = succeeded(TEST_RUN("/usr/bin/python3", "tests/support/play.py",
                                                 test_write(test_folder(), "animation", file)));
    char *at = (char *)raw.err;
    int width = (int)strtol(at, &at, 10), height = (int)strtol(at, &at, 10);
    struct frames frames = raw_frames(file, raw, width, height);
    frames.seconds = strtod(at, &at) / 1000;
    if (shortest)
        *shortest = (int)strtol(at, &at, 10);
    return frames;
}

struct bytes test_unzip(struct bytes file, const char *name) {
    struct test_outcome entry =
        succeeded(TEST_RUN("unzip", "-p", test_write(test_folder(), "animation.zip", file), name));
    return (struct bytes){(const uint8_t *)entry.out, entry.out_size};
}

const char *test_zip_names(struct bytes file) {
    return succeeded(TEST_RUN("unzip", "-Z1", test_write(test_folder(), "animation.zip", file)))
        .out;
}
