/* The answer to a request, the same from the command line and over HTTP. */
#pragma once

#include "api/files/bundle.h"

/* In seconds. Rendering includes encoding, which runs beside it. */
struct stage_times {
    double read, prepare, render;
};

struct result {
    const char *media_type;
    /* The body is these, one after another. */
    const struct bytes *pieces;
    size_t piece_count;
    /* Of a render: the rule that found each body, such as "given, look", or "off" with no bodies.
     */
    const char *water;
    bool dry;            /* water was looked for, and there is none */
    const char *reduced; /* what was given up for max_bytes, as in "colors=64, fps=15", or NULL */
    const char *guessed; /* the files taken for paths from another disk, in words, or NULL */
    struct guesses guesses; /* the same, as the request's bundle has them */
    struct stage_times times;
};
