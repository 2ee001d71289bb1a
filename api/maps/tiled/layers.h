#pragma once

#include "api/maps/tiled/data.h"
#include "api/maps/tiled/place.h"

/* A layer or a group, with all that the groups around it pass down. */
struct member {
    const struct node *node;
    const struct node *outermost;  /* the map's child that is or holds it */
    const struct layer_type *type; /* NULL for a group */
    struct appearance appearance;
    bool has_parallax;
    struct marks marks; /* of a group, only the names */
    struct cells cells;
    const struct image *image; /* of an image layer, or NULL */
};

VECTOR_TYPE(members, struct member);

void cells_read(struct tiled_reader *reader, const struct member *member, struct layer *layer);
void picture_read(struct tiled_reader *reader, const struct member *member, struct layer *layer);

/* The cells that the map spans. */
struct rect extent_of(const struct grid *grid, const struct members *layers);
/* The part of Tiled's view that its export shows. Every layer's cells and image must be read. */
struct rect canvas_of(const struct grid *grid, const struct members *layers);
