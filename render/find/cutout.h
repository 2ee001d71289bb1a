/* Many tiles have the ground drawn round a flower or a rock. A cutout is such a tile without it. */
#pragma once

#include "render/base/table.h"
#include "render/scene/map.h"

/* The colours of a map's plain ground. */
struct ground {
    struct table colors, tiles;
};

struct ground ground_create(struct scope *scope);
/* Takes the colours of a ground tile, if it is plain. */
void ground_learn(struct ground *ground, const struct tile *tile);

struct cutout {
    const struct tile *tile; /* NULL if there is no ground in it, or little else */
    bool is_ground;          /* there is little else */
};

struct cutout cutout_create(struct scope *scope, const struct ground *ground,
                            const struct tile *tile);
