/* One level: its background, and its layers from the bottom up. */
#include "api/maps/ldtk/level.h"

#include "api/maps/ldtk/entities.h"
#include "api/maps/ldtk/intgrid.h"
#include "api/maps/ldtk/tiles.h"
#include "render/base/limits.h"

#include <string.h>

/* Where the first copy starts, so that one of them lies against the pivot. */
static int first_copy(int length, int tile, double pivot) {
    int start = floor_int(clamp(pivot, 0, 1) * (length - tile)) % tile;
    return start > 0 ? start - tile : start;
}

static void repeat_picture(struct level *level, struct layer *layer, struct json_view json,
                           const struct tile *tile) {
    const struct map *map = level->map;
    int left = first_copy(map->width, tile->width, ldtk_number(json, "bgPivotX", 0.5));
    int top = first_copy(map->height, tile->height, ldtk_number(json, "bgPivotY", 0.5));
    for (int y = top; y < map->height; y += tile->height)
        for (int x = left; x < map->width; x += tile->width)
            ldtk_add_item(level, layer, (struct item){tile, translation(x, y), PIXEL_WHITE});
}

/* The crop only cuts off what lies outside the level, so the whole picture is placed. */
static struct transform picture_place(struct json_view position) {
    double corner[2] = {0}, crop[2] = {0}, scale[] = {1, 1};
    view_numbers(view_key(position, "topLeftPx"), 2, corner);
    view_numbers(view_key(position, "cropRect"), 2, crop);
    view_numbers(view_key(position, "scale"), 2, scale);
    return (struct transform){
        scale[0], 0, 0, scale[1], corner[0] - crop[0] * scale[0], corner[1] - crop[1] * scale[1]};
}

static void read_picture(struct level *level, struct json_view json) {
    const char *path = view_string(level->scope, view_optional(json, "bgRelPath"), "");
    if (!*path)
        return;
    const struct image *image = bundle_image(level->project->bundle, path, level->project->place);
    const struct tile *tile = tile_create(level->scope, image, image_rect(image));
    struct layer layer = {.name = "Background image", .kind = LAYER_IMAGE};
    static const char *const modes[] = {"Unscaled", "Repeat",     "Contain",
                                        "Cover",    "CoverDirty", NULL};
    if (strcmp(modes[view_choice(view_optional(json, "bgPos"), modes)], "Repeat") == 0)
        repeat_picture(level, &layer, json, tile);
    else
        ldtk_add_item(
            level, &layer,
            (struct item){tile, picture_place(view_optional(json, "__bgPos")), PIXEL_WHITE});
    vector_push(level->scope, &level->map->layers, layer);
}

static void read_layer(struct level *level, struct json_view json) {
    struct layer_reader reader = {
        .level = level,
        .json = json,
        .definition = ldtk_definition(&level->project->layers, view_key(json, "layerDefUid")),
        .layer = {.name = view_string(level->scope, view_key(json, "__identifier"), ""),
                  .hidden = !view_flag(view_key(json, "visible"), true)},
        .grid = ldtk_length(level->scope, json, "__gridSize"),
        .offset = {ldtk_number(json, "__pxTotalOffsetX", 0),
                   ldtk_number(json, "__pxTotalOffsetY", 0)},
        .opacity = ldtk_number(json, "__opacity", 1),
    };
    struct map *map = level->map;
    static const char *const types[] = {"Tiles", "Entities", "IntGrid", "AutoLayer", NULL};
    if (strcmp(types[view_choice(view_key(json, "__type"), types)], "Entities") == 0) {
        reader.layer.kind = LAYER_OBJECTS;
        ldtk_read_entities(&reader);
    } else {
        ldtk_read_intgrid(&reader, !ldtk_read_tiles(&reader));
        if (!map->tile_width)
            map->tile_width = map->tile_height = reader.grid;
    }
    vector_push(level->scope, &map->layers, reader.layer);
}

struct map *ldtk_read_level(struct scope *scope, struct project *project, struct json_view json) {
    struct map *map = NEW(scope, struct map, 1);
    struct level level = {.scope = scope, .project = project, .map = map};
    map->width = ldtk_length(scope, json, "pxWid");
    map->height = ldtk_length(scope, json, "pxHei");
    limit_check_size(scope, map->width, map->height, project->place);
    struct json_view color = view_key(json, "__bgColor");
    map->background = ldtk_color(scope, color.at ? color : view_key(project->root, "bgColor"), 0);
    read_picture(&level, json);
    VECTOR(struct json_view) layers = {0};
    ldtk_each (layer, project, view_optional(json, "layerInstances"))
        vector_push(scope, &layers, layer);
    while (layers.count)
        read_layer(&level, layers.items[--layers.count]);
    return map;
}
