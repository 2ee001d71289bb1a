/* The planes of an export: three of its own, and then the prepared scene's. */
#pragma once

#include "render/prepare/frame.h"

enum {
    EXPORT_MASK, /* red is the number of the body whose water shows */
    EXPORT_OVER, /* what covers the water, and the scene's sprites */
    EXPORT_MAP,  /* the rest of the map, which only a demo draws */
    EXPORT_FIRST_PLANE,
    EXPORT_PLANE_COUNT = EXPORT_FIRST_PLANE + PLANE_COUNT
};

/* For its files. */
const char *picture_name(int plane);
/* What it holds where there is nothing to tell. */
pixel picture_blank(int plane);
bool picture_is_read(const struct prepared_scene *prepared, int plane);

/* The planes' pixels, all over one rectangle. */
struct pictures {
    struct rect rect;
    pixel *planes[EXPORT_PLANE_COUNT];
};

/* The export's own planes over an area, without what moves. On any thread. */
struct pictures pictures_still(struct scope *scope, const struct prepared_scene *prepared,
                               struct rect area);
/* One of those, or of the prepared scene's planes, as `over`. That is NULL if it is blank. */
struct canvas picture_still(const struct prepared_scene *prepared, const struct pictures *own,
                            int plane);

const struct blocks *picture_live_blocks(const struct prepared_scene *prepared, int plane);
/* Paints the live blocks of one row of the grid, in each plane that is there. On any thread. */
void pictures_paint_live(const struct prepared_scene *prepared, const struct frame_state *state,
                         const struct pictures *pictures, int row);
