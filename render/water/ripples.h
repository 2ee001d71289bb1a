/* The height map that raindrops, rings and wakes are drawn into. */
#pragma once

#include "render/paint/canvas.h"

/* The channels of a pixel of the map. */
enum ripple_channel {
    RIPPLE_RAIN,    /* a height, as 128 + 127 * value */
    RIPPLE_SPRITES, /* the same */
    RIPPLE_CONTACT, /* the distance to where a sprite meets the water, in eighths of a map pixel */
};

#define CALM_WATER 0x00ff8080U

/* A crest that runs around a line, or around a point. Lengths are map pixels. */
struct ripple {
    struct point from, to;
    float radius, strength;
    enum ripple_channel channel;
};

struct ripples {
    struct ripple *items;
    size_t count, capacity;
};

struct ripple_layout {
    const struct ripple *ripples;
    double density;
    struct bins bins;
};

struct rect ripple_bounds(const struct ripple *ripple, double density);

struct ripple_layout ripples_lay_out(struct scope *scope, const struct ripples *ripples,
                                     double density, struct rect area);

/* Paints an area of `canvas->over` afresh. */
void ripples_paint(const struct canvas *canvas, struct rect area,
                   const struct ripple_layout *layout);
