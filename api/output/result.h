/* The answer to a request, the same from the command line and over HTTP. */
#pragma once

#include "api/files/bundle.h"
#include "api/files/bytes.h"
#include "render/frames/sequence.h"

/* In seconds. Rendering includes encoding, which runs beside it. */
struct stage_times {
    double read, prepare, render;
};

struct result {
    const char *media_type;
    struct pieces pieces; /* the body */
    /* The rule that found each body, such as "given, look", or "off" if a render has none. */
    const char *water;
    bool dry;            /* water was looked for, and there is none */
    const char *reduced; /* what was given up for max_bytes, as in "shades=32, fps=15", or NULL */
    const char *guessed; /* the files taken for paths from another disk, in words, or NULL */
    struct guesses guesses; /* the same, as the request's bundle has them */
    struct stage_times times;
    const char *level; /* the name of an export's, or NULL */
};

static inline struct result result_of_text(struct scope *scope, const char *type,
                                           const char *text) {
    return (struct result){
        type, {scope_copy(scope, (struct bytes[]){bytes_of(text)}, sizeof(struct bytes)), 1}};
}
