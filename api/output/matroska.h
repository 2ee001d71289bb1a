/* The WebM container, through libmatroska, whose interface is C++. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct video_packet {
    const uint8_t *data;
    size_t size;
    bool is_key;
};

/* VP9, one packet to a frame, of sRGB colours in BT.601's matrix and limited range. */
struct video_track {
    int width, height;
    double fps;
    const struct video_packet *packets;
    size_t count;
};

/* Hands the file to `write`, piece by piece. It holds no date and no random ID. */
void matroska_write(const struct video_track *track,
                    void (*write)(void *context, const void *data, size_t size), void *context);
