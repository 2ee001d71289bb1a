/* Where Tiled draws a tile, be it a cell or an object. */
#include "api/maps/tiled/place.h"

struct transform brush_transform(const struct grid *grid, const struct brush *brush, uint32_t gid,
                                 struct point size) {
    const struct tile *tile = brush->tile;
    struct point scale = {size.x / tile->width, size.y / tile->height};
    if (brush->keeps_aspect)
        scale.x = scale.y = fmin(scale.x, scale.y);
    struct transform centred = transform_then(translation(-tile->width / 2.0, -tile->height / 2.0),
                                              scaling(scale.x, scale.y));
    bool turns = grid->orientation == HEXAGONAL;
    if (gid & GID_TRANSPOSE && !turns) {
        centred = transform_then(centred, (struct transform){0, 1, 1, 0, 0, 0});
        size = (struct point){size.y, size.x};
    }
    struct transform flipped =
        transform_then(centred, scaling(gid & GID_FLIP_X ? -1 : 1, gid & GID_FLIP_Y ? -1 : 1));
    if (turns)
        flipped = transform_then(
            flipped, rotation((gid & GID_TURN_60 ? 60 : 0) + (gid & GID_TURN_120 ? 120 : 0)));
    flipped.x += size.x / 2 + brush->offset.x * scale.x;
    flipped.y += brush->offset.y * scale.y - size.y / 2;
    return flipped;
}

struct item tiled_item(const struct tile *tile, struct transform to_map,
                       const struct appearance *appearance, double opacity) {
    const double *tint = appearance->tint;
    /* Tiled's painter rounds down twice. */
    int level = (int)(256 * appearance->opacity * clamp(opacity, 0, 1)) * 255 / 256;
    return (struct item){tile,
                         to_map,
                         rgba((int)lround(255 * tint[0]), (int)lround(255 * tint[1]),
                              (int)lround(255 * tint[2]), (int)lround(level * tint[3])),
                         (uint8_t)appearance->mode,
                         appearance->tinted,
                         (uint8_t)level};
}

/* As in Tiled, half a pixel rounds the other way along an axis that is flipped. */
static double snap(double position, double direction) {
    return direction * floor(direction * position + 0.5);
}

void layer_place(struct tiled_reader *reader, struct layer *layer, struct item item) {
    struct transform *t = &item.to_map;
    if (fabs(t->xx) + fabs(t->xy) == 1 && fabs(t->yx) + fabs(t->yy) == 1 && t->xx * t->xy == 0) {
        t->x = snap(t->x, t->xx + t->xy);
        t->y = snap(t->y, t->yx + t->yy);
    }
    vector_push(reader->scope, &layer->items, item);
}
