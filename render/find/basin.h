/* The shape of a body of water in a side view, which decides the style that suits it. */
#pragma once

#include "render/find/overview.h"

struct basin {
    double depth;  /* its mean depth over its mean width */
    double band;   /* the share of the map's bottom edge that it covers */
    double things; /* the share of its inside that other art takes up */
};

struct basin basin_measure(const struct overview *overview, int body);

/* Whether it is a place to look into, rather than a surface to look across. */
bool basin_suits_underwater(const struct basin *basin);
