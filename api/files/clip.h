/* Plays an APNG, GIF, WebP or still on one canvas, so that memory does not grow with the frames. */
#pragma once

#include "api/files/bundle.h"

/* What becomes of a frame's area before the next is drawn. Numbered as in APNG. */
enum disposal {
    DISPOSAL_KEEP,
    DISPOSAL_CLEAR,
    DISPOSAL_RESTORE,
};

struct patch {
    struct rect area; /* on the canvas */
    double delay;     /* in seconds */
    bool blends;      /* or else replaces */
    enum disposal disposal;
    struct bytes data; /* a part of the file */
};

struct decoding;

struct clip {
    const struct file *file;
    const char *format;
    int width, height;
    double tick; /* the seconds that the format rounds times to */
    VECTOR(struct patch) frames;

    struct bytes head; /* the part of the file that all frames need */
    /* The patch's pixels are the bottom right corner of the result. */
    const struct image *(*decode)(const struct decoding *job, const struct clip *clip,
                                  const struct patch *patch);
};

/* Lists the frames and checks the limits. Unpacks no pixels of a PNG, GIF or WebP. */
const struct clip *clip_read(struct scope *scope, const struct file *file);
/* In seconds; 0 for a still. */
double clip_duration(const struct clip *clip);

struct player {
    const struct clip *clip;
    struct image *canvas;
    struct image *saved; /* for DISPOSAL_RESTORE, or NULL */
    size_t shown;
    bool failed;
    struct error error;
};

struct player player_create(struct scope *scope, const struct clip *clip);
/* Draws the next frame of each, side by side on the cores. One that has ended stays as it is. */
void players_advance(struct scope *scope, struct player *players, int count);
