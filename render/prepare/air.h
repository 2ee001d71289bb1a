/*
 * What is shaded beside the water: the sky behind the map, and the room for splashes above a pool.
 * It is one more body, so renders and exports draw it as they draw water. It counts as buried, so
 * that it has no shore, pool or current.
 */
#pragma once

#include "render/water/draw_list.h"

struct air {
    int body; /* from 1, and the last; 0 if there is no air */
    bool has_sky, has_splashes;
    size_t model;      /* the index of the water whose colours it takes */
    struct rect rect;  /* of the canvas, that `above_pools` covers */
    bool *above_pools; /* where a splash can reach; NULL without splashes */
};

/* Returns the scene itself if it needs no air, and otherwise a copy that has that body. */
const struct scene *air_add(struct scope *scope, const struct scene *scene, struct air *air);

void air_find_pools(struct scope *scope, struct air *air, const struct scene *scene,
                    const struct projection *projection, struct rect window);

/* Gives the air its pixels of a canvas on which the map has just been painted. */
void air_paint(const struct air *air, const struct canvas *canvas, struct rect area);
