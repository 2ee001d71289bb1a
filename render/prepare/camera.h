/* What is shown, and at what size. */
#pragma once

#include "render/paint/stamp.h"

struct camera {
    /* Art and water are painted on a canvas, each pixel of which is `zoom` output pixels wide. */
    struct projection projection;
    int zoom;
    struct rect map;   /* all of it, on the canvas */
    struct rect home;  /* the view before any panning */
    struct rect sweep; /* the views of all frames */
    bool pans;
};

/* Fails if the output is past a limit. */
struct camera camera_create(struct scope *scope, const struct scene *scene);

/* The canvas pixels that a frame shows. */
struct rect camera_view(const struct camera *camera, const struct output *output, int frame);
