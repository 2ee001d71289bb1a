/* Where the sprites are at one moment. */
#pragma once

#include "render/paint/stamp.h"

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

struct poses sprites_pose(struct scope *scope, const struct scene *scene, struct clock clock,
                          enum cast cast);
