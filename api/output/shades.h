/* Fewer colours for a scene, taken from its water before its land. */
#pragma once

#include "api/output/colors.h"
#include "render/frames/frames.h"

enum {
    MOST_COLORS = PALETTE_SIZE - 1 /* and transparency */
};

/* After the scene's palette, if it has one. */
struct scene_colors {
    struct histogram art;   /* the land and the sprites of every frame, before that palette */
    struct histogram land;  /* the same, after it */
    struct histogram water; /* all other colours of a few frames */
};

struct color_limits {
    size_t shades; /* for the water; 0: any number */
    bool indexed;  /* the land gets only the rest of a palette, or else it stays exact */
};

/* Here and below, `locked` gives the scene's palette, or is NULL. */
struct scene_colors scene_colors_count(struct scope *scope, const struct prepared_scene *prepared,
                                       struct frame_source *source, struct recoloring *locked);

/* Clears the limits that take nothing from these colours. */
struct color_limits color_limits_needed(struct color_limits limits,
                                        const struct scene_colors *colors);

/* `limits.shades` is not 0. A format that needs `cut_out` is always indexed. */
struct recoloring *shades_recoloring(struct scope *scope, const struct scene_colors *colors,
                                     struct color_limits limits, struct recoloring *locked,
                                     bool cut_out);
