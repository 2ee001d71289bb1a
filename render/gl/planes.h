/*
 * The pictures that the shader reads, each with 32 bits a canvas pixel. They are cut into the pages
 * of an array texture, so that a map may be far larger than the largest texture.
 */
#pragma once

#include "render/base/image.h"

enum {
    PAGE_SIZE = 1024,
};

enum plane {
    PLANE_SITES,       /* not a picture: the pixels to shade, as x | y << 16, row after row */
    PLANE_ART,         /* the art under the water, with the distance to the shore as alpha */
    PLANE_REFLECTIONS, /* everything that stands, upside down */
    PLANE_RIPPLES,
    PLANE_SCENERY, /* the map and the sprites, with no water shaded */
    PLANE_FLOW,
    PLANE_POOLS_ACROSS,
    PLANE_POOLS_DOWN,
    PLANE_COUNT,
};

extern const struct plane_row {
    const char *name; /* in GLSL */
    unsigned field;   /* that it is made for; 0 if it always is */
} plane_table[PLANE_COUNT];

/*
 * The side of the pages of a plane with this side. It is a power of two, since llvmpipe compiles a
 * program again for each mix of such sizes and others.
 */
int page_side(int needed);

/* Makes the plane's texture, which stays bound to its own unit until the scope ends. */
void plane_create(struct scope *scope, enum plane plane, int width, int height);

/* Copies one area from an image of the plane's size. */
void plane_upload(enum plane plane, const struct image *image, struct rect area);

/* A new texture, bound to `target` on a unit, and deleted with the scope. */
void texture_create(struct scope *scope, unsigned target, int unit);
