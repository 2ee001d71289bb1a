/* The stages that turn a terrain into pictures of its plan's size. */
#pragma once

#include "api/sketch/drawing.h"
#include "api/sketch/terrain.h"

/* Land, banks and flat water. */
struct drawing paint_ground(struct scope *scope, const struct terrain *terrain);

/* Tufts, flowers and pebbles go on `ground`, lily pads on `over`. */
void paint_details(struct scope *scope, const struct terrain *terrain, struct drawing *ground,
                   struct drawing *over);

/* The shadow of a plant that stands at (x, y). */
void paint_shadow(const struct terrain *terrain, struct drawing *ground, int x, int y, int radius);

/* The picture of one cell of a waterfall. */
struct drawing paint_fall(struct scope *scope, const struct plan *plan, struct rect cell);

void paint_bridges(const struct plan *plan, struct drawing *over);
