#pragma once

#include "api/aseprite/animation.h"

/* Fills in the size, frames and tags from the JSON that Aseprite exports beside a sheet. */
void sheet_read(struct animation *animation, struct bundle *bundle);
