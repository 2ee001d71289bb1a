/* A sequence's frames as video has them: BT.601, limited range, 4:2:0, and laid over black. */
#pragma once

#include "render/frames/sequence.h"

#include <vpx/vpx_image.h>

/* With `whole`, sets all of `picture`. Otherwise it holds another frame, and only spans are set. */
void yuv_update(vpx_image_t *picture, const struct sequence *sequence, const pixel *frame,
                bool whole);
