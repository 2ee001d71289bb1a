/* Image layers. */
#include "api/maps/tiled/reader.h"

/* Where the copies of a picture start along one axis, and how many it takes to fill `length`. */
static int repeat(bool repeats, double *start, int size, int length) {
    if (!repeats)
        return 1;
    *start -= ceil(*start / size) * size;
    return ceil_int((length - *start) / size);
}

void picture_read(struct tiled_reader *reader, const struct member *member, struct layer *layer) {
    const struct node *node = member->node;
    const struct image *image = member->image;
    if (!image)
        return;
    struct tile *tile = tile_create(reader->scope, image, image_rect(image));
    image_mark(reader, &tile->marks, image_of(node));
    struct point start = member->appearance.offset;
    int columns =
        repeat(tiled_flag(node, "repeatx", false), &start.x, image->width, reader->map->width);
    int rows =
        repeat(tiled_flag(node, "repeaty", false), &start.y, image->height, reader->map->height);
    tiled_spend(reader, fabs((double)columns * rows), node);
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) {
            struct transform to_map = translation(start.x + (double)column * image->width,
                                                  start.y + (double)row * image->height);
            layer_place(reader, layer, tiled_item(tile, to_map, &member->appearance, 1));
        }
}
