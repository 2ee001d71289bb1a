/* A scene prepared for rendering: all that no frame changes is worked out here, once. */
#pragma once

#include "render/frames/blocks.h"
#include "render/frames/camera.h"
#include "render/frames/sprites.h"
#include "render/gl/planes.h"
#include "render/water/find.h"
#include "render/water/ripples.h"

struct stage {
    const struct scene *scene;
    unsigned fields; /* that some effect reads, and that are not empty */
    struct camera camera;
    struct rect window; /* the canvas pixels that are shown, and all that can bear on them */

    struct waters waters;
    struct layout map, map_reflections;
    struct troupe troupe;
    bool sprites_move;
    struct layout still_sprites, still_reflections;
    pixel water_colors[MOST_BODIES];

    struct canvas still; /* the window, without moving sprites */
    struct blocks live;  /* where that does not hold for every frame */

    /* Pictures of the window; NULL where no effect reads one. The art is `still.under`. */
    pixel *planes[PLANE_COUNT];
    struct blocks live_planes[PLANE_COUNT];
    VECTOR(const struct tile *) animations; /* the window's, each once */
    uint8_t *shore;                         /* the art's alpha, if the art is painted again */
};

/* What changes from frame to frame, apart from the shader's own work. */
struct moment {
    int frame;
    struct clock clock;
    struct rect view;
    struct layout sprites, reflections;
    struct ripple_layout ripples;
};

struct stage *stage_prepare(struct scope *scope, const struct scene *scene);

static inline bool stage_has_water(const struct stage *stage) {
    return stage->still.body != NULL;
}

/* moment.c */

struct moment moment_create(struct scope *scope, const struct stage *stage, int frame);

/* Paints an area afresh: the map, its water and the sprites. No moment: as `still` has it. */
void stage_paint(const struct stage *stage, const struct moment *moment,
                 const struct canvas *canvas, struct rect area);
/* Paints an area of a plane that can change afresh. */
void stage_paint_plane(const struct stage *stage, const struct moment *moment, enum plane plane,
                       struct rect area);

/* motion.c */

/* Marks the blocks that change in any frame. Drops the ripples from `fields` if there are none. */
void stage_find_motion(struct scope *scope, struct stage *stage, const struct stamps *map);

/* The window, in map pixels. */
struct rect stage_map_area(const struct stage *stage);
