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

struct frames test_decode_video(struct bytes file) {
    const char *path = test_write(test_folder(), "animation.webm", file);
    char *at = (char *)succeeded(TEST_RUN("ffprobe", "-v", "error", "-show_entries",
                                          "stream=width,height:format=duration", "-of",
                                          "default=nw=1:nk=1", path))
                   .out;
    int width = (int)strtol(at, &at, 10), height = (int)strtol(at, &at, 10);
    /* At an odd size ffmpeg would stretch the colour planes, where browsers double and crop them.
     */
    const char *doubled = scope_format(
        test_scope(),
        "scale=2*iw:2*ih:flags=neighbor:in_range=pc:out_range=pc,setsar=1,crop=%d:%d:0:0", width,
        height);
    const char *graph = scope_format(test_scope(),
                                     "setsar=1,extractplanes=y+u+v[y][a][b];[a]%s[u];[b]%s[v];[y]["
                                     "u][v]mergeplanes=0x001020:yuv444p,setrange=tv",
                                     doubled, doubled);
    struct test_outcome raw =
        succeeded(TEST_RUN("ffmpeg", "-v", "error", "-xerror", "-i", path, "-vsync", "passthrough",
                           "-lavfi", graph, "-f", "rawvideo", "-pix_fmt", "rgba", "-"));
    struct frames frames = raw_frames(file, raw, width, height);
    frames.seconds = strtod(at, NULL);
    return frames;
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
