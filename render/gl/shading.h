/*
 * Runs the water's shaders. The target is no picture but a list: pixel N of it is site N, so only
 * visible water is shaded and read back. Each draw takes a strip of the target, beside the last.
 * They queue up until the target is full or is read.
 */
#pragma once

#include "render/gl/renderer.h"
#include "render/scene/clock.h"

struct shading;

struct shading_options {
    const struct scene *scene;
    const pixel *colors; /* each body's own */
    struct rect window;  /* the canvas pixels that the planes hold */
    double density;
    unsigned fields;  /* that have planes */
    struct rect view; /* before any panning */
};

/* A body's rows of the site plane. */
struct site_rows {
    int first, count;
};

struct shading *shading_create(struct scope *scope, struct renderer *renderer,
                               const struct shading_options *options);

/* Makes the next draw take its uniforms from the scene again. */
void shading_restart(struct shading *shading);

/*
 * Starts shading a body, counted from 0. `camera` is how far that has panned, in map pixels. The
 * pixels are in `water` after shading_finish.
 */
void shading_draw(struct shading *shading, size_t body, struct site_rows rows, struct clock clock,
                  struct point camera, pixel *water);
/* Lets the renderer work on what has been drawn while the caller does something else. */
void shading_flush(void);
void shading_finish(struct shading *shading);
