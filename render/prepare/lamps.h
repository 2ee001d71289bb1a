/* Where the scene's lamps reach: their glows, and their streaks on the water. */
#pragma once

#include "render/prepare/prepare.h"

/* Paints the lamps' planes, or drops their field if there is no lamp. */
void lamps_paint_planes(struct scope *scope, struct prepared_scene *prepared);
