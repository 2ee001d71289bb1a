/* A scene prepared for rendering: all that no frame changes is worked out here, once. */
#pragma once

#include "render/find/find.h"
#include "render/gl/planes.h"
#include "render/prepare/blocks.h"
#include "render/prepare/camera.h"
#include "render/prepare/sprites.h"
#include "render/water/ripples.h"

struct prepared_scene {
    const struct scene *scene;
    unsigned fields; /* that some effect reads, and that are not empty */
    struct camera camera;
    struct rect window; /* the canvas pixels that are shown, and all that can bear on them */

    struct waters waters;
    struct layout map, map_reflections;
    struct sprite_world world;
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
struct frame_state {
    int frame;
    struct clock clock;
    struct rect view;
    struct layout sprites, reflections;
    struct ripple_layout ripples;
};

struct prepared_scene *scene_prepare(struct scope *scope, const struct scene *scene);

static inline bool prepared_has_water(const struct prepared_scene *prepared) {
    return prepared->still.body != NULL;
}

/* state.c */

struct frame_state frame_state_create(struct scope *scope, const struct prepared_scene *prepared,
                                      int frame);

/* Paints an area afresh: the map, its water and the sprites. No moment: as `still` has it. */
void prepared_paint(const struct prepared_scene *prepared, const struct frame_state *state,
                    const struct canvas *canvas, struct rect area);
/* Paints an area of a plane that can change afresh. */
void prepared_paint_plane(const struct prepared_scene *prepared, const struct frame_state *state,
                          enum plane plane, struct rect area);

/* motion.c */

/* Marks the blocks that change in any frame. Drops the ripples from `fields` if there are none. */
void prepared_find_motion(struct scope *scope, struct prepared_scene *prepared,
                          const struct stamps *map);

/* The window, in map pixels. */
struct rect prepared_map_area(const struct prepared_scene *prepared);
