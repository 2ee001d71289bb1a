/* Waterfalls as they were found or marked, and the plane that describes them to a shader. */
#pragma once

#include "render/water/draw_list.h"

enum {
    FALL_REACH = 64 /* map pixels from a lip or a foot, beyond which the plane knows of neither */
};

/* The water within its parts is falling. Lengths are map pixels. */
struct fall {
    struct rect bounds;
    int body; /* from 1 */
    VECTOR(struct rect) parts;
    bool animated; /* its art moves by itself */
};

VECTOR_TYPE(falls, struct fall);

/* PLANE_FALLS, for the pixels of `canvas`. */
pixel *falls_paint_plane(struct scope *scope, const struct falls *falls, const struct map *map,
                         enum view view, const struct canvas *canvas, double density);
