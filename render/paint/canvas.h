/*
 * The painter. It keeps what lies over the water apart from the water and what lies under it, so
 * that shaded water can be composited between them. The map as its editor shows it is `over` on
 * `under`.
 */
#pragma once

#include "render/paint/bins.h"
#include "render/paint/stamp.h"

/* The colour of water that has no art of its own. */
#define PLAIN_WATER 0xffb87f3aU

/* Set in `body` where ground has been painted on top: that water is beyond the shore. */
enum {
    BODY_BURIED = 0x80,
    BODY_NUMBER = 0x7f
};

/* Stamps sorted into bins for painting. All zeros paints nothing. */
struct layout {
    const struct stamp *stamps;
    struct projection projection;
    const struct rect *bounds; /* of each stamp, on the canvas */
    struct bins bins;
};

/* Keeps what touches `area`, in canvas pixels. The stamps must outlive the layout. */
struct layout layout_create(struct scope *scope, const struct stamps *stamps,
                            const struct projection *projection, struct rect area);

struct canvas {
    struct rect rect; /* the canvas pixels that the arrays hold */
    pixel *over;      /* where there is no water, the whole picture */
    /* NULL on a canvas that takes art alone. */
    pixel *under;
    uint8_t *body; /* from 1; 0 is dry */
};

/* Not cleared. */
struct canvas canvas_create(struct scope *scope, struct rect rect, bool with_water);

void canvas_clear(const struct canvas *canvas, struct rect area, pixel background);

/*
 * With no clock, paints what holds for the whole loop: the first cel of animated art, and water
 * wherever any cel has it.
 */
void canvas_paint(const struct canvas *canvas, struct rect area, const struct layout *layout,
                  const struct clock *clock);

/* Clears and paints the whole canvas with no clock, on all cores. */
void canvas_fill(const struct canvas *canvas, const struct layout *layout, pixel background);

static inline bool is_open_water(uint8_t body) {
    return (int8_t)body > 0;
}
