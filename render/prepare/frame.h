/* The parts of a prepared scene that change from frame to frame. */
#pragma once

#include "render/prepare/prepare.h"
#include "render/water/ripples.h"

struct frame_state {
    int frame;
    struct clock clock;
    struct rect view;
    struct layout sprites, reflections;
    struct ripples ripples;
};

struct frame_state frame_state_create(struct scope *scope, const struct prepared_scene *prepared,
                                      int frame);

/* Most frames fall between two steps of the tiles' animations. `last` may be -1, for none. */
bool tiles_have_moved(const struct prepared_scene *prepared, int frame, int last);

/* Paints the map, its water and the air. With no clock, as `still` has them. */
void prepared_paint_map(const struct prepared_scene *prepared, const struct clock *clock,
                        const struct canvas *canvas, struct rect area);

/* Paints the map, its water and the sprites. `over` is lit. With no state, as `still` has them. */
void prepared_paint(const struct prepared_scene *prepared, const struct frame_state *state,
                    const struct canvas *canvas, struct rect area);

/* Paints an area of the art, the reflections or the scenery into `canvas->over`. */
void prepared_paint_plane(const struct prepared_scene *prepared, const struct frame_state *state,
                          enum plane plane, const struct canvas *canvas, struct rect area);
