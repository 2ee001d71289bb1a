/* From a scene to a file, within its budget. */
#pragma once

#include "render/encode/film.h"
#include "render/gl/renderer.h"
#include "render/water/find.h"

struct product {
    struct pieces pieces;
    enum rule rules[MOST_BODIES]; /* by which each body was found */
    bool has_water;
    /* What it gave up to keep within max_bytes, such as "colors=64, fps=15"; NULL if nothing. */
    const char *reduced;
    double preparing; /* the seconds that went on stages rather than frames */
};

struct product produce(struct scope *scope, struct renderer *renderer, const struct scene *scene,
                       const struct encoder *encoder);
