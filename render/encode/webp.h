#pragma once

#include "render/encode/film.h"

extern const struct encoder webp_encoder;
