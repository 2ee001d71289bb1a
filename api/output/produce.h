/* From a scene to a file, within its budget. */
#pragma once

#include "render/find/find.h"
#include "render/frames/sequence.h"
#include "render/gl/renderer.h"

/* All that is prepared for a scene's frames. It holds the renderer's planes while it lives. */
struct render_setup;

struct product {
    struct pieces pieces;
    enum rule rules[MOST_BODIES]; /* by which each body was found */
    bool has_water;
    /* What it gave up to keep within max_bytes, such as "colors=64, fps=15"; NULL if nothing. */
    const char *reduced;
    double preparing;           /* the seconds that went on preparing rather than frames */
    struct render_setup *setup; /* NULL unless it has a keeper */
};

/* The set lives on in `keeper`, unless that is NULL. */
struct product produce(struct scope *scope, struct scope *keeper, struct renderer *renderer,
                       const struct scene *scene, const struct encoder *encoder);

/* A product with no budget once more, with the uniforms that its scene has now. */
struct product produce_again(struct scope *scope, struct render_setup *setup,
                             const struct encoder *encoder);
