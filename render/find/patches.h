/*
 * Judges patches of blue by their shapes and by what lies around them, since skies, ice, roofs and
 * carpets are blue too.
 */
#pragma once

#include "render/water/draw_list.h"

/* What is known of the blue art itself. */
struct evidence {
    bool animated;
    bool textured;
    bool banked; /* other tiles show it meeting land */
    bool named;  /* something in the map mentions water */
    bool lowest; /* nothing is drawn beneath it */
    pixel color;
};

struct verdict {
    double share;                /* of the blue that is taken for water */
    VECTOR(struct point) points; /* one in each patch of that */
};

/* The blue is the water in `stamps`; or, if they have none, the shades of the evidence's colour. */
struct verdict patches_judge(struct scope *scope, const struct map *map,
                             const struct stamps *stamps, struct evidence evidence);
