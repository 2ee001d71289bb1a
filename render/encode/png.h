#pragma once

#include "render/encode/film.h"

/* A film of one frame is a plain PNG, any other an APNG. */
extern const struct encoder png_encoder;
