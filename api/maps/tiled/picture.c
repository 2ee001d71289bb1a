/* Image layers. */
#include "api/maps/tiled/reader.h"

/* Where the copies of a picture start along one axis, and how many it takes to fill `length`. */
static int repeat(bool repeats, double *start, int size, int length) {
    if (!repeats)
        return 1;
    *start -= ceil(*start / size) * size;
    return ceil_int((length - *start) / size);
}

void picture_read(struct tiled_reader *reader, const struct node *node,
                  const struct appearance *appearance, struct layer *layer) {
    const struct node *source = node_child(node, "image");
    if (!source || (!*node_string(source, "source", "") && !source->first_child))
        return;
    const struct image *image = tiled_image(reader, source);
    struct tile *tile = tile_create(reader->scope, image, image_rect(image));
    marks_add(reader, &tile->marks, MARK_TILESET,
              path_stem(reader->scope, node_require(source, "source")));
    struct point start = appearance->offset;
    int columns =
        repeat(tiled_flag(node, "repeatx", false), &start.x, image->width, reader->map->width);
    int rows =
        repeat(tiled_flag(node, "repeaty", false), &start.y, image->height, reader->map->height);
    tiled_spend(reader, fabs((double)columns * rows), node);
    pixel tint = tiled_tint(appearance, 1);
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            layer_place(reader, layer,
                        (struct item){tile,
                                      translation(start.x + (double)column * image->width,
                                                  start.y + (double)row * image->height),
                                      tint});
}
