/*
 * Runs the water's shaders. The target is no picture but a list of the water's visible pixels. Each
 * draw takes a strip of the target, beside the last. There are two targets, for the two pixels of
 * each pair. Draws queue up until the target is full or is read.
 */
#pragma once

#include "render/gl/renderer.h"

struct shading;

struct shading_options {
    const struct program *programs; /* one for each pass */
    size_t count;
    struct rect window; /* the canvas pixels that the planes hold */
    bool water_alone;   /* with no art showing through it */
    size_t room;        /* for the pixels of all the draws before a shading_finish */
};

/* A pass's rows of the list. */
struct list_rows {
    int first, count;
    int total; /* how many all the passes have */
};

struct shading *shading_create(struct scope *scope, struct renderer *renderer,
                               const struct shading_options *options);

/* Drops what is unfinished, and makes the next draw take its uniforms from the programs again. */
void shading_restart(struct shading *shading);

/*
 * Starts shading a pass, counted from 0. `camera` is how far that has panned, in map pixels. The
 * pixels go from `at` on, in what shading_pixels gives.
 */
void shading_draw(struct shading *shading, size_t pass, struct list_rows rows, double time,
                  struct point camera, size_t at);
/* Lets the renderer work on what has been drawn while the caller does something else. */
void shading_flush(void);
/* Starts reading back all that was drawn. */
void shading_finish(struct shading *shading);
/* The same, but only where that needs no waiting. */
void shading_fetch(struct shading *shading);
/* Waits for the finished pixels. They hold until the next draw, or as shading_holds says. */
struct shaded shading_pixels(struct shading *shading);
/* Whether that many frames can be drawn while the finished pixels hold, until they are fetched. */
bool shading_holds(const struct shading *shading, int frames);
