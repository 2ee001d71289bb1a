/* Waterfalls, whether or not their art was selected as water. */
#pragma once

#include "render/water/fall.h"

struct found_falls {
    struct falls falls;
    struct water_stamps art; /* which make water of their tiles */
};

/* From the top of the map down. A fall that touches no water is the first body's. */
struct found_falls falls_find(struct scope *scope, const struct map *map,
                              const struct stamps *stamps, enum view view);
