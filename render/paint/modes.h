/* The blend modes other than the normal one, by the formulas of W3C's Compositing and Blending. */
#pragma once

#include "render/scene/map.h"

/* `top` has `opacity` in its alpha already. A sum is clamped before the opacity applies. */
pixel blend_in_mode(enum blend_mode mode, pixel top, pixel bottom, int opacity);

/* The same, but it only recolours `bottom`, whose alpha stays. */
pixel recolor_in_mode(enum blend_mode mode, pixel top, pixel bottom, int opacity);
