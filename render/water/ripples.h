/* Where sprites disturb the water. What that looks like is up to the shader. */
#pragma once

#include "render/paint/canvas.h"

/* How much wider than high a circle on the water looks. The shader has this too. */
#define SQUASH 1.7F

/* As shaders/library/fields/ripples.glsl numbers them. */
enum ripple_kind {
    RIPPLE_CONTACT,
    RIPPLE_RING,
    RIPPLE_WAKE,
};

/* As in shaders/effects/splash.glsl: how far a splash reaches up and down, and past its radius. */
enum {
    SPLASH_REACH = 36,
    SPLASH_SPREAD = 40
};

/* A line from which ripples spread, as the shader's two vec4s. Lengths are map pixels. */
struct ripple {
    float from_x, from_y, to_x, to_y;
    float kind, radius;
    float from_age, to_age; /* from 0 to 1 */
};

VECTOR_TYPE(ripples, struct ripple);

/* A sprite that stays in one place in the water. */
struct standing_sprite {
    struct point at;
    double radius;
    uint32_t phase; /* of its rings, in sixteenths of a turn */
    bool has_rings;
};

VECTOR_TYPE(standing_sprites, struct standing_sprite);

/* The canvas pixels that a ripple can reach, if no wake is longer than `wake_length`. */
struct rect ripple_bounds(const struct ripple *ripple, double wake_length, double density);

/* The plane that render/shader/planes.h describes. NULL if no sprite is near the window. */
pixel *ripples_paint_plane(struct scope *scope, const struct standing_sprites *sprites,
                           double density, struct rect window);
