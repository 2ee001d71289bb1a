#include "api/maps/ldtk/layer.h"

#include "render/base/limits.h"

void ldtk_add_item(struct level *level, struct layer *layer, struct item item) {
    limit_check(level->scope, LIMIT_TILES, ++level->project->tiles, level->project->place);
    vector_push(level->scope, &layer->items, item);
}

void ldtk_add_box(struct layer_reader *reader, struct point corner, struct point size,
                  struct marks marks) {
    struct scope *scope = reader->level->scope;
    double right = corner.x + size.x, bottom = corner.y + size.y;
    struct point corners[] = {corner, {right, corner.y}, {right, bottom}, {corner.x, bottom}};
    vector_push(scope, &reader->layer.shapes,
                {.corners = scope_copy(scope, corners, sizeof corners),
                 .corner_count = COUNT(corners),
                 .marks = marks});
}
