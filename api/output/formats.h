/* The encoder of each format. */
#pragma once

#include "render/frames/sequence.h"
#include "render/scene/scene.h"

const struct encoder *encoder_for(enum format format);

/* These are several files, and so a zip. Their names start with the sequence's. */

/* NAME.png, a grid of the frames, and NAME.json, which describes it as Aseprite would. */
extern const struct encoder sheet_encoder;
/* NAME-0001.png and so on. */
extern const struct encoder frames_encoder;
