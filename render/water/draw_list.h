/* A map as one list of stamps, with its water stamped in at the right depth. */
#pragma once

#include "render/paint/canvas.h"

/* A water stamp, and the art that it comes straight after. */
struct water_stamp {
    size_t layer;    /* the number of layers: above them all */
    size_t position; /* how many of that layer's items come before it; SIZE_MAX: all */
    struct stamp stamp;
};

VECTOR_TYPE(water_stamps, struct water_stamp);

struct stamps draw_list_create(struct scope *scope, const struct map *map,
                               const struct water_stamps *water_stamps);

/* One map pixel to one canvas pixel. */
struct projection map_projection(const struct map *map);

/* Paints `area`, in canvas pixels, with `density` of those to a map pixel. */
struct canvas paint_map(struct scope *scope, const struct map *map, const struct stamps *stamps,
                        double density, struct rect area);

/* The map pixels that a body's stamps touch. */
struct rect body_bounds(const struct map *map, const struct stamps *stamps, int body);

/* Paints the `body` plane of a canvas alone, on all cores. */
uint8_t *paint_bodies(struct scope *scope, const struct stamps *stamps,
                      const struct projection *projection, struct rect area);

/* Tells what is at single pixels of the map. */
struct probe {
    struct layout layout;
    pixel background;
};

struct probed {
    pixel over;
    uint8_t body;
};

struct probe *probe_create(struct scope *scope, const struct map *map, const struct stamps *stamps);
struct probed probe_at(const struct probe *probe, struct point at);
