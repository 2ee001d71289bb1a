/* Results as other programs read them. */
#pragma once

#include "tests/support/frames.h"

/* A GIF as ffmpeg plays it. */
struct frames test_decode_gif(struct bytes file);
/* A WebM as ffmpeg plays it. */
struct frames test_decode_video(struct bytes file);
/* A GIF or a WebP as Pillow plays it. `shortest` is the briefest frame's milliseconds. */
struct frames test_decode_with_pillow(struct bytes file, int *shortest);
/* One entry, as unzip gives it. */
struct bytes test_unzip(struct bytes file, const char *name);
/* The entries' names, each ended by a line break. */
const char *test_zip_names(struct bytes file);
