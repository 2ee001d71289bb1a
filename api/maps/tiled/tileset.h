#pragma once

#include "api/maps/tiled/marks.h"

/* A tile, with what its set says about placing it. */
struct brush {
    const struct tile *tile;
    struct point offset;
    struct point anchor; /* of an object, in parts of its size from the top left corner */
    bool fits_grid, keeps_aspect;
    struct owner owner; /* of the tile: two nodes at most */
};

/* The <tileset> children of `parent`. Their files are opened when a tile of theirs is first used.
 */
struct tilesets tilesets_read(struct tiled_reader *reader, const struct node *parent);
/*
 * NULL for a tile that its set has lost, as when the image shrinks. Like Tiled, fails at `user` if
 * the id lies before every set.
 */
const struct brush *tilesets_find(const struct tilesets *tilesets, uint32_t gid,
                                  const struct node *user);
/* The id after the last set's tiles. Opens that set. */
uint32_t tilesets_end(const struct tilesets *tilesets);
