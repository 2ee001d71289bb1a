/* Keeps the shader's planes in step with the stage. */
#pragma once

#include "render/frames/shot.h"

/* Makes the planes that the effects read, as they are for the whole loop, and forgets the stage's
 * copies. */
void feed_planes(struct scope *scope, const struct stage *stage);

/* Makes the site plane. */
void feed_sites(struct scope *scope, const struct stage *stage, const struct shot *shot);

/* Paints and uploads the parts of the planes that change. `last` is the frame fed before, or -1. */
void feed_moment(const struct stage *stage, const struct moment *moment, int last);
