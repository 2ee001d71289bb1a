/*
 * Compares the frames and the area that two animations share. A pixel that is off by more than the
 * tolerance has changed only in a cluster or a line: renderers disagree on lone pixels.
 */
#pragma once

#include "api/files/clip.h"
#include "render/frames/sequence.h"

/* What is known of each pixel, as bits. */
enum {
    MARK_OFF = 1,        /* in the frame at hand */
    MARK_EVER_OFF = 2,   /* in some frame */
    MARK_PERSISTENT = 4, /* off in every frame so far */
    MARK_CHANGED = 8,
    MARK_VISITED = 16, /* in the frame at hand */
};

struct comparison {
    const struct clip *before, *after;
    int tolerance;
    bool identical; /* byte for byte */
    bool other_size, other_length, other_timing;

    /* A place counts once, however many frames it is off in. */
    size_t changed, ignored;
    struct rect bounds;
    size_t worst_frame, worst_changed;

    struct rect shared;
    uint8_t *marks; /* over `shared`; NULL if identical */
};

/* Adds the pixels that it will unpack to `work`, and fails first if that passes the limit. */
struct comparison compare_renders(struct scope *scope, const struct file *before,
                                  const struct file *after, int tolerance, double *work);

bool comparison_is_same(const struct comparison *comparison);

/* Colours are weighed by their alpha, so what cannot be seen does not count. */
bool pixel_is_off(pixel before, pixel after, int tolerance);

/* A small APNG of the changes: before, after, and what differs. It decodes both renders again. */
struct pieces comparison_picture(struct scope *scope, const struct comparison *comparison);
