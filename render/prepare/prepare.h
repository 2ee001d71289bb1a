/*
 * A scene with all that no frame changes worked out: plain data, with no GL in it. tarn's renderer
 * draws it, and an export writes it out.
 */
#pragma once

#include "render/find/find.h"
#include "render/prepare/air.h"
#include "render/prepare/blocks.h"
#include "render/prepare/camera.h"
#include "render/prepare/own_colors.h"
#include "render/prepare/sprites.h"
#include "render/shader/program.h"

struct prepared_scene {
    const struct scene *scene; /* with the air among its bodies, if it needs any */
    struct air air;
    struct camera camera;
    struct rect window; /* the canvas pixels that are shown, and all that can bear on them */

    struct program programs[MOST_BODIES]; /* one for each of the scene's bodies, if any has water */
    pixel *planes[PLANE_COUNT];           /* NULL where nothing reads one, or it would be empty */
    struct canvas still; /* the art, without moving sprites; `still.under` is the art plane */

    /* Where those do not hold for every frame. render/prepare/frame.h paints such parts. */
    struct blocks live, live_planes[PLANE_COUNT];
    VECTOR(const struct tile *) animations; /* the window's, each once */
    bool sprites_move, has_moving_ripples;

    /* What they are painted from. */
    unsigned fields; /* that some effect reads, and that are not empty */
    struct waters waters;
    struct stamps banks; /* painted after the waters' stamps */
    struct layout map, map_reflections, still_sprites, still_reflections;
    struct sprite_world world;
    struct own_colors water_colors[MOST_BODIES];
    int art_pixel;
    double open_water_x; /* where the sun or the moon lays its streak */
    uint8_t *shore;      /* the art plane's alpha, if that plane is live */
};

struct prepared_scene *scene_prepare(struct scope *scope, const struct scene *scene);

/*
 * Takes the layers from `first` on out of the picture. They must lie above all water, which keeps
 * the shores and reflections that they give it.
 */
void prepared_drop_layers(struct scope *scope, struct prepared_scene *prepared, size_t first);

/* Gives the planes' memory back, for an owner whose only consumer has copied them. */
void prepared_release_planes(struct prepared_scene *prepared);

/* The same for the map's own pictures, if no frame reads them. It cannot be prepared again. */
void prepared_release_map(const struct prepared_scene *prepared);

static inline bool prepared_has_water(const struct prepared_scene *prepared) {
    return prepared->still.body != NULL;
}
