#pragma once

#include "api/maps/tiled/tileset.h"

/* What a layer and the groups around it do to its contents. */
struct appearance {
    struct point offset;
    double tint[4], opacity;
    bool tinted;
    bool hidden;
    enum blend_mode mode;
};

/* Draws the brush, flipped as `gid` says, into a box of `size` whose bottom left corner is (0, 0).
 */
struct transform brush_transform(const struct grid *grid, const struct brush *brush, uint32_t gid,
                                 struct point size);
struct item tiled_item(const struct tile *tile, struct transform to_map,
                       const struct appearance *appearance, double opacity);
/* Adds the item, moved to whole pixels if it is neither scaled nor slanted. */
void layer_place(struct tiled_reader *reader, struct layer *layer, struct item item);
