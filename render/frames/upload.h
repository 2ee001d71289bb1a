/* Keeps the shader's planes in step with the prepared. */
#pragma once

#include "render/frames/runs.h"

/* Makes the planes that the effects read, as they are for the whole loop, and forgets the
 * prepared's copies. */
void upload_planes(struct scope *scope, const struct prepared_scene *prepared);

/* Makes the site plane. */
void upload_coordinates(struct scope *scope, const struct prepared_scene *prepared,
                        const struct run_list *list);

/* Paints and uploads the parts of the planes that change. `last` is the frame fed before, or -1. */
void upload_frame(const struct prepared_scene *prepared, const struct frame_state *state, int last);
