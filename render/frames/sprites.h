/* Where the sprites are at one moment. */
#pragma once

#include "render/water/drawing.h"

/* The sprites, and the map that they move on. */
struct troupe {
    const struct scene *scene;
    const struct probe *map; /* NULL when it has no water */
};

/* Each list is ordered by y, with children straight after their parents. */
struct poses {
    struct stamps sprites;
    struct stamps reflections;
};

enum cast {
    CAST_STILL = 1 << 0,  /* the sprites that look the same in every frame */
    CAST_MOVING = 1 << 1, /* the others */
    CAST_ALL = CAST_STILL | CAST_MOVING,
};

struct poses sprites_pose(struct scope *scope, const struct troupe *troupe, struct clock clock,
                          enum cast cast);

/* Where a sprite stands, `ago` seconds before the clock's time. */
struct bearing sprite_bearing(const struct sprite *sprite, struct clock clock, double ago);

/* The effects of the water that is open to the sky at a point, or NULL. */
const struct settings *troupe_water_at(const struct troupe *troupe, struct point at);
