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
#define RAMP_FALL "DEF"

#define INK_WATER '~'
#define INK_SHADOW '%' /* translucent */

struct drawing {
    int width, height;
    char *inks; /* row by row */
};

struct drawing drawing_create(struct scope *scope, int width, int height);

static inline struct rect drawing_rect(const struct drawing *drawing) {
    return (struct rect){0, 0, drawing->width, drawing->height};
}

/* No ink outside the drawing. */
static inline char drawing_get(const struct drawing *drawing, int x, int y) {
    struct rect rect = drawing_rect(drawing);
    if (!rect_holds(rect, x, y))
        return 0;
    return drawing->inks[rect_index(rect, x, y)];
}

/* Does nothing outside the drawing. */
static inline void drawing_put(struct drawing *drawing, int x, int y, char ink) {
    struct rect rect = drawing_rect(drawing);
    if (rect_holds(rect, x, y))
        drawing->inks[rect_index(rect, x, y)] = ink;
}

void drawing_fill(struct drawing *drawing, struct rect rect, char ink);
/* Copies the inked pixels of `picture`, with its top left corner at (x, y). */
void drawing_stamp(struct drawing *drawing, const struct drawing *picture, int x, int y);
/* Each square of `divisor` pixels becomes its commonest ink. */
struct drawing drawing_shrink(struct scope *scope, const struct drawing *drawing, int divisor);
/* A copy, one pixel larger on each side, with a line around the art in the art's own hues. */
struct drawing drawing_outline(struct scope *scope, const struct drawing *drawing);
struct image *drawing_image(struct scope *scope, const struct drawing *drawing);

VECTOR_TYPE(drawings, struct drawing);

/* The pictures in art/NAME.txt: grids of inks, with `.` for none and an empty line between. */
struct drawings drawings_load(struct scope *scope, const char *name, int divisor);

pixel ink_color(char ink);
/* The same surface in shadow. Shadows that overlap grow no darker. */
char ink_shaded(char ink);
