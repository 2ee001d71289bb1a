#include "render/scene/map.h"

struct tile *tile_create(struct scope *scope, const struct image *image, struct rect source) {
    struct rect inside = rect_intersect(source, image_rect(image));
    struct cel *cel = NEW(scope, struct cel, 1);
    *cel = (struct cel){image, inside, inside.x - source.x, inside.y - source.y, 0};
    struct tile *tile = NEW(scope, struct tile, 1);
    *tile = (struct tile){
        .width = source.width, .height = source.height, .cels = cel, .cel_count = 1, .id = -1};
    return tile;
}
