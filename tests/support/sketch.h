/* Small Tiled maps drawn as rows of symbols, and what each of their pixels shows. */
#pragma once

#include "render/base/text.h"
#include "tests/support/frames.h"

enum {
    SKETCH_TILE = 16
};

#define SKETCH_BLUE rgba(50, 110, 200, 255)

/*
 * The tiles, numbered from 1: grass; water; the banks to its west, east, north and south; a roof
 * in the water's colours; a bridge; a tree's crown, shaded with the water's colour; its trunk; a
 * lily; and the four banks again with nothing in place of their water.
 */
#define SKETCH_SYMBOLS ".~[]^_R=T|o(){}"

struct sketch {
    struct {
        const char *name;
        const char *cells; /* rows parted by slashes, with spaces for empty cells */
    } layers[3];
    const char *orientation; /* by default orthogonal */
    const char *attributes;  /* of the map */
    const char *marks;       /* inside the tileset */
    const char *objects;     /* after the layers */
    pixel water, land;       /* by default blue and green */
};

/* Adds map.tmx and its tileset. */
void sketch_add(const struct sketch *sketch);
/* map.tmx with no water. */
const struct image *sketch_art(void);
/* `where` may be NULL. */
const struct image *sketch_mask(const char *file, const char *where);
/* White where the art shows the sketch's water, else black. A roof is taken for water too. */
struct image *sketch_water(const struct sketch *sketch);
