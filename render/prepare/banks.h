/* What the effects `tint` and `glow` do to the art beside the water. It is still, so C paints it.
 */
#pragma once

#include "render/prepare/prepare.h"

/*
 * Stamps to paint after the map's: water for the rims of tinted bodies, and light for the banks of
 * glowing ones. Needs the window, the water's colours and the art's pixel size.
 */
struct stamps banks_create(struct scope *scope, const struct prepared_scene *prepared);
