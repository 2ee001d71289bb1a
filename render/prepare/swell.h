#pragma once

#include "render/scene/clock.h"

/* How far the effect `waves` lifts the surface at a point; 0 if it is off. */
double swell_rise(const struct settings *water, const struct output *output, struct point at,
                  struct clock clock);

/* How far the effect `waterline` lowers a pool's top edge; 0 if it is off. */
double swell_dip(const struct settings *water, double x, struct clock clock);
