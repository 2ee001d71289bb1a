/*
 * What an encoder is given. A sequence is one backdrop, and spans of it that change; a frame is the
 * pixels of those spans, one after another. Lengths are in canvas pixels unless they say otherwise.
 */
#pragma once

#include "render/frames/palette.h"

struct span {
    int x, length;
    size_t start; /* in a frame */
};

struct sequence {
    int width, height;
    int zoom; /* output pixels to a canvas pixel */
    int frame_count;
    double fps;
    bool small;
    int quality;      /* 1 to 100, or 0 for lossless */
    const char *name; /* for the files of a format that has several */
    /* Not NULL: all pixels are indexed. It grows as frames come, so write it out last. */
    const struct palette *palette;
    bool opaque; /* the frames of the current batch are known to be */

    const pixel *backdrop; /* or NULL, for `fill` all over */
    size_t stride;
    pixel fill;

    const struct span *spans;
    const size_t *row_starts; /* into `spans`, row by row, and one more for the end */
    size_t frame_size;        /* in pixels */
    struct rect changing;     /* holds all the spans */
};

/* Consecutive frames. `frames[-1]` is the one before them, or NULL at the sequence's start. */
struct frame_batch {
    int first, count;
    pixel *const *frames;
};

VECTOR_TYPE(pieces, struct bytes);

size_t pieces_size(struct pieces pieces);
struct bytes pieces_join(struct scope *scope, struct pieces pieces);

/* Browsers play a delay of 10 milliseconds or less as 100. */
enum {
    MOST_BROWSER_FPS = 90
};

enum indexing {
    INDEXING_NEVER,
    INDEXING_IF_LOSSLESS,
    INDEXING_ALWAYS, /* and with no alpha but none or all */
};

/* The sequence outlives the state but not the pieces. An encoding may be dropped before its end. */
struct encoder {
    const char *media_type;
    enum indexing indexing;
    void *(*begin)(struct scope *scope, const struct sequence *sequence);
    size_t (*add)(void *state,
                  struct frame_batch batch); /* returns the bytes so far, if it knows them */
    struct pieces (*finish)(void *state);
    void (*check)(struct scope *scope,
                  const struct sequence *sequence); /* fails if too large; or NULL */
    double most_fps;                                /* 0: any */
    /*
     * For INDEXING_IF_LOSSLESS, when the sequence has just lost its palette: turns the frames so
     * far into colours. Returns the first frame's bytes, if it knows them.
     */
    size_t (*expand)(void *state, const struct palette *palette);
};

/* One row of a frame, across the columns of `area`, which holds all that row's spans. With no
 * frame, those are transparent. */
void sequence_row(const struct sequence *sequence, const pixel *frame, struct rect area, int y,
                  pixel *row);
/* The same, but transparent wherever the frame before has the same pixel. */
void sequence_changes(const struct sequence *sequence, const pixel *frame, const pixel *before,
                      struct rect area, int y, pixel *row);
/* The changes, or with no `before` the whole row, with each pixel repeated `zoom` times. */
void sequence_output_row(const struct sequence *sequence, const pixel *frame, const pixel *before,
                         struct rect area, int y, pixel *row);
/* The same for an indexed sequence, which has a backdrop, as one byte for each pixel. */
void sequence_number_row(const struct sequence *sequence, const pixel *frame, const pixel *before,
                         struct rect area, int y, uint8_t *row);

/* What a frame covers: all at first, then what can change. It is never empty. */
struct rect sequence_area(const struct sequence *sequence, bool first);
/* How long a frame shows, in whole ticks. The rounding is spread, so the loop keeps its length. */
int sequence_delay(const struct sequence *sequence, int frame, int ticks_a_second);
/* Fails if the output is wider or higher than the format allows. */
void sequence_check_sides(struct scope *scope, const struct sequence *sequence, const char *format,
                          int most);

bool pixels_are_opaque(const pixel *pixels, size_t count);
/* Whether laying the changed pixels over the frame before gives this frame. */
bool sequence_changes_are_opaque(const struct sequence *sequence, const pixel *frame,
                                 const pixel *before);
