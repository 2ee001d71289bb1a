#pragma once

#include "render/frames/sequence.h"

extern const struct encoder webp_encoder;
