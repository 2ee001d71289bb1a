#pragma once

#include "render/frames/sequence.h"

extern const struct encoder gif_encoder;
