#pragma once

#include "render/frames/sequence.h"

/* A sequence of one frame is a plain PNG, any other an APNG. */
extern const struct encoder png_encoder;

/* Gives each frame to an encoding of its own, of a sequence of one frame. Returns their bytes. */
size_t png_add_stills(void *const *states, struct frame_batch batch);
