/* Joins the maps of a world into one, so that nothing after the reader knows of their borders. */
#pragma once

#include "render/scene/map.h"

struct placed_map {
    const struct map *map;
    struct point corner; /* in the world; whole numbers */
    bool is_clipped;     /* if not, all but its image layers may reach into its neighbours */
};

VECTOR_TYPE(placed_maps, struct placed_map);

/* Fails, naming the world's size, if that is past a limit. */
void world_check_size(struct scope *scope, double width, double height, struct place place);

/* The picture is the maps' bounding box, and transparent between them. There is at least one. */
struct map *world_join(struct scope *scope, const struct placed_maps *maps, struct place place);
