/* Where the sprites are at one moment. */
#pragma once

#include "render/water/draw_list.h"

/* The sprites, and the map that they move on. */
struct sprite_world {
    const struct scene *scene;
    const struct probe *map;        /* NULL when it has no water */
    const bool *behind;             /* for their stamps */
    const struct settings **waters; /* what each sprite with no track floats in, or NULL */
};

/* Fills in `waters`, once `map` is set and before any pose. */
void sprites_find_water(struct scope *scope, struct sprite_world *world);

/* Each list is ordered by y, with children straight after their parents. */
struct poses {
    struct stamps sprites;
    struct stamps reflections;
};

enum sprite_filter {
    SPRITES_STILL = 1 << 0,  /* the sprites that look the same in every frame */
    SPRITES_MOVING = 1 << 1, /* the others, which by themselves come in no order */
    SPRITES_ALL = SPRITES_STILL | SPRITES_MOVING,
};

struct poses sprites_pose(struct scope *scope, const struct sprite_world *world, struct clock clock,
                          enum sprite_filter filter);

/* Where a sprite stands, `ago` seconds before the clock's time. */
struct track_pose sprite_bearing(const struct sprite *sprite, struct clock clock, double ago);

/* Whether a point is in a waterfall, or within `margin` of one. */
bool is_near_fall(const struct sprite_world *world, struct point at, int margin);

/* The effects of the water that is open to the sky at a point, or NULL. */
const struct settings *open_water_at(const struct sprite_world *world, struct point at);
