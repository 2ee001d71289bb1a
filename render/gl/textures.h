/* The textures that tarn's shaders read. Each stays bound to its own unit until its scope ends. */
#pragma once

#include "render/base/image.h"
#include "render/shader/planes.h"

/* The planes have the units of their own numbers. */
enum {
    UNIT_LIST = PLANE_COUNT, /* the pixels to shade, as x | y << 16, row after row */
    UNIT_RIPPLES,
    UNIT_IMAGES, /* and those after it */
};

enum {
    PAGE_SIZE = 1024,
};

/*
 * The side of the pages of a plane with this side. It is a power of two, since llvmpipe compiles a
 * program again for each mix of such sizes and others.
 */
int page_side(int needed);

/* A picture cut into the pages of an array texture, so that it may exceed the largest texture. */
void pages_create(struct scope *scope, int unit, int width, int height);

/* Copies rows of pixels to a place in pages that are `width` wide in all. */
void pages_upload(int unit, int width, struct rect place, const pixel *pixels, int stride);

/* A texture of vec4s, PAGE_SIZE to a row. `numbers` fills the rows. */
void vectors_create(struct scope *scope, int unit, const float *numbers, int rows);

/* Returns the texture's name. `name` is for the error, if it is too large. */
unsigned image_upload(struct scope *scope, const struct image *image, const char *name);
