/* A scene prepared for rendering: all that no frame changes is worked out here, once. */
#pragma once

#include "render/frames/blocks.h"
#include "render/paint/canvas.h"

struct stage {
    const struct scene *scene;
    unsigned fields; /* that any body's effects read */

    /* Art and water are painted on a canvas, each pixel of which is `zoom` output pixels wide. */
    struct lens lens;
    int zoom;
    struct rect view;   /* the canvas pixels that are shown */
    struct rect window; /* those, and all that can bear on them */

    struct layout map;
    struct canvas still; /* the window, without moving sprites */
    pixel water_colors[MOST_BODIES];
    struct canvas reflections; /* if any effect reads them */

    bool sprites_move;
    struct layout still_sprites, still_reflections;
    struct blocks live;             /* where `still` does not hold for every frame */
    struct blocks live_art;         /* where the art under the water changes */
    struct blocks live_reflections; /* where the reflections do */
};

/* What changes from frame to frame, apart from the shader's own work. */
struct moment {
    struct clock clock;
    struct layout sprites, reflections;
};

struct stage *stage_prepare(struct scope *scope, const struct scene *scene);

struct moment stage_moment(struct scope *scope, const struct stage *stage, int frame);

/* Paints an area afresh: the map, its water and the sprites. No moment: as `still` has it. */
void stage_paint(const struct stage *stage, const struct moment *moment,
                 const struct canvas *canvas, struct rect area);
/* Paints an area of `reflections` afresh. */
void stage_reflect(const struct stage *stage, const struct moment *moment, struct rect area);

static inline bool stage_has_water(const struct stage *stage) {
    return stage->still.body != NULL;
}
