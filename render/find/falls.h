/* Waterfalls, whether or not their art was selected as water. */
#pragma once

#include "render/water/pools.h"

/* From the top of the map down. A fall that touches no water is the first body's. */
struct falls falls_find(struct scope *scope, const struct map *map, const struct stamps *stamps,
                        enum view view);
