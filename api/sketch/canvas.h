/* Pictures in the built-in palette. An ink is a character that names a colour; 0 is no ink. */
#pragma once

#include "render/base/image.h"

/* Ramps of inks, from dark to light. */
#define RAMP_LEAF "123456"
#define RAMP_NEEDLE "K12784"
#define RAMP_AUTUMN "fuvwxy"
#define RAMP_GRASS "3abcde"
#define RAMP_EARTH "fghij"
#define RAMP_SAND "klmn"
#define RAMP_STONE "pqrst"

#define INK_WATER '~'
#define INK_SHADOW '%' /* translucent */

struct canvas {
    int width, height;
    char *inks; /* row by row */
};

struct canvas canvas_create(struct scope *scope, int width, int height);

static inline struct rect canvas_rect(const struct canvas *canvas) {
    return (struct rect){0, 0, canvas->width, canvas->height};
}

/* No ink outside the canvas. */
static inline char canvas_get(const struct canvas *canvas, int x, int y) {
    struct rect rect = canvas_rect(canvas);
    if (!rect_holds(rect, x, y))
        return 0;
    return canvas->inks[rect_index(rect, x, y)];
}

/* Does nothing outside the canvas. */
static inline void canvas_put(struct canvas *canvas, int x, int y, char ink) {
    struct rect rect = canvas_rect(canvas);
    if (rect_holds(rect, x, y))
        canvas->inks[rect_index(rect, x, y)] = ink;
}

void canvas_fill(struct canvas *canvas, struct rect rect, char ink);
/* Copies the inked pixels of `picture`, with its top left corner at (x, y). */
void canvas_stamp(struct canvas *canvas, const struct canvas *picture, int x, int y);
/* Each square of `divisor` pixels becomes its commonest ink. */
struct canvas canvas_shrink(struct scope *scope, const struct canvas *canvas, int divisor);
/* A copy, one pixel larger on each side, with a line around the art in the art's own hues. */
struct canvas canvas_outline(struct scope *scope, const struct canvas *canvas);
struct image *canvas_image(struct scope *scope, const struct canvas *canvas);

struct canvases {
    struct canvas *items;
    size_t count, capacity;
};

/* The pictures in art/NAME.txt: grids of inks, with `.` for none and an empty line between. */
struct canvases canvases_load(struct scope *scope, const char *name, int divisor);

pixel ink_color(char ink);
/* The same surface in shadow. Shadows that overlap grow no darker. */
char ink_shaded(char ink);
