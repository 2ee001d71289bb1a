#include "api/maps/read.h"

#include "api/files/bytes.h"
#include "api/files/image.h"
#include "api/files/json.h"
#include "api/files/json_view.h"
#include "api/files/xml.h"
#include "api/maps/tiled/from_json.h"
#include "api/maps/tiled/tiled.h"
#include "api/maps/tiled/world.h"

#include <string.h>

static bool is_tiled_xml(struct scope *scope, struct bytes bytes) {
    const char *root = xml_root_name(scope, bytes);
    return root && strcmp(root, "map") == 0;
}

static enum file_kind json_kind(const json_t *json) {
    return json_object_get(json, "tilemap") ? FILE_SCENE : FILE_OTHER;
}

enum file_kind file_kind(struct scope *scope, const struct file *file) {
    if (is_image(file->bytes))
        return FILE_IMAGE;
    if (is_tiled_json(scope, file))
        return FILE_MAP;
    enum ldtk_kind ldtk = ldtk_kind(scope, file);
    if (ldtk != LDTK_NONE)
        return ldtk == LDTK_PROJECT ? FILE_MAP : FILE_LEVEL;
    if (is_tiled_world(scope, file))
        return FILE_WORLD;
    struct scope *scratch = scope_create_child(scope);
    enum file_kind kind =
        is_tiled_xml(scratch, file->bytes) ? FILE_MAP : json_kind(json_peek(scratch, file->bytes));
    scope_destroy(scratch);
    return kind;
}

static struct map *read_picture(struct scope *scope, struct bundle *bundle, const char *path) {
    const struct image *image = bundle_image(bundle, path, (struct place){0});
    struct tile *tile = tile_create(scope, image, image_rect(image));
    struct layer layer = {.name = path_stem(scope, path), .kind = LAYER_IMAGE};
    vector_push(scope, &layer.items, {tile, translation(0, 0), PIXEL_WHITE});
    struct map *map = NEW(scope, struct map, 1);
    *map = (struct map){.width = image->width, .height = image->height};
    vector_push(scope, &map->layers, layer);
    return map;
}

static struct map *read_whole(struct scope *scope, struct bundle *bundle, const struct file *file) {
    if (is_image(file->bytes))
        return read_picture(scope, bundle, file->path);
    if (is_meant_as_xml(scope, file) || is_tiled_json(scope, file))
        return tiled_read(tiled_reader_create(scope, bundle), file);
    if (is_tiled_world(scope, file))
        return tiled_read_world(scope, bundle, file);
    struct place place = {.file = file->path};
    if (view_starts_object(file->bytes))
        json_read(scope, file);                         /* names the line, if the JSON is broken */
    bundle_open(bundle, file->path, (struct place){0}); /* fails on an LFS pointer, and names it */
    fail_at(scope, ERROR_BAD_MAP, place,
            "\"%s\" is %s. Give a Tiled map (XML or JSON), an LDtk project, or a PNG, JPEG, WebP, "
            "GIF or Aseprite image.",
            file->path, file->bytes.size ? "neither a map nor an image" : "empty");
}

struct map *map_read_level(struct scope *scope, struct bundle *bundle, const struct file *file,
                           const struct level_choice *choice) {
    if (ldtk_kind(scope, file) != LDTK_NONE)
        return ldtk_read(scope, bundle, file, choice);
    struct map *map = read_whole(scope, bundle, file);
    if (choice->given && !(choice->name && strcmp(choice->name, ALL_LEVELS) == 0))
        fail_at(scope, ERROR_BAD_VALUE, choice->place,
                "Only an LDtk project has levels, and \"%s\" is not one. Leave out tilemap.level.",
                file->path);
    return map;
}
