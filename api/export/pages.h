/*
 * A prepared scene's pictures, as an engine loads them: pages of one size for an array texture, and
 * an index that says where each block of each plane is. So no page has a seam, a page that nothing
 * reads is left out, and a block that sprites or animated tiles change has a place for each frame.
 * shaders/targets/shared/pages.glsl reads them.
 */
#pragma once

#include "api/export/files.h"
#include "api/export/pictures.h"

enum {
    MOTION_PAGE = -1
};

struct page {
    int plane;           /* or MOTION_PAGE, for the blocks that change */
    int x, y;            /* in the window */
    struct image *image; /* of a motion page */
    struct pieces png;
};

static inline const char *page_plane(const struct page *page) {
    return page->plane == MOTION_PAGE ? "motion" : picture_name(page->plane);
}

struct rects {
    struct rect *items;
    size_t count, capacity;
};

struct pages {
    int width, height;        /* of each */
    VECTOR(struct page) list; /* the array's layers; the map's come last */
    struct image *index;
    struct rect window;              /* that the planes cover */
    struct rect grid;                /* of blocks */
    int numbers[EXPORT_PLANE_COUNT]; /* of the planes in the index; -1 for one that is not there */
    struct rects bodies[MOST_BODIES], over; /* what must be drawn, in the window */
};

/* Fails if an engine could not load them. The index can name 2048 pages at the most. */
struct pages pages_cut(struct scope *scope, const struct prepared_scene *prepared, int most_pages);
