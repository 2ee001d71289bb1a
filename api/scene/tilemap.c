#include "api/maps/read.h"
#include "api/scene/parts.h"
#include "render/base/limits.h"
#include "render/base/table.h"
#include "render/find/find.h"

#include <string.h>
#include <unicase.h>

enum {
    MOST_NAMES = 1000 /* that an error looks through */
};

VECTOR_TYPE(body_selectors, struct selectors); /* the `where` of each body that has one */

static struct body_selectors read_body_selectors(const struct cursor *root) {
    struct cursor water = cursor_key(root, "water");
    struct body_selectors bodies = {0};
    cursor_each (body, &water) {
        if (!json_object_get(body.value, "where"))
            continue;
        struct cursor where = cursor_key(&body, "where");
        vector_push(root->document->scope, &bodies, where_read(&where));
    }
    return bodies;
}

static bool has_water(struct scope *scope, const struct map *map, const void *context) {
    const struct body_selectors *bodies = context;
    vector_each (where, bodies)
        if (!map_has_water(scope, map, where))
            return false;
    return bodies->count || map_has_water(scope, map, &(struct selectors){0});
}

struct reading {
    struct bundle *files;
    const struct file *file;
    const struct level_choice *choice;
    struct map *map;
};

static void read_level(struct scope *scope, void *context) {
    struct reading *reading = context;
    reading->map = map_read_level(scope, reading->files, reading->file, reading->choice);
}

static struct map *read_file(const struct cursor *tilemap) {
    const struct document *document = tilemap->document;
    struct body_selectors bodies = read_body_selectors(tilemap->parent);
    struct level_choice any = {.suits = has_water, .context = &bodies}, choice = any;
    bool is_shared = false;
    if (json_object_get(tilemap->value, "level")) {
        struct cursor level = cursor_key(tilemap, "level");
        choice =
            (struct level_choice){true, json_string_value(level.value),
                                  (size_t)json_number_value(level.value), cursor_place(&level)};
        is_shared = cursor_is_shared(&level);
    }
    struct cursor path = json_is_string(tilemap->value) ? *tilemap : cursor_key(tilemap, "file");
    const struct file *file =
        bundle_open(document->files, json_string_value(path.value), cursor_place(&path));
    struct reading reading = {document->files, file, &choice};
    struct error error;
    if (scope_try(document->scope, read_level, &reading, &error))
        return reading.map;
    if (!is_shared || strcmp(error.pointer, choice.place.pointer) != 0)
        fail_with(document->scope, &error);
    return map_read_level(document->scope, document->files, file, &any);
}

const char *tilemap_level(const struct cursor *root) {
    struct cursor tilemap = cursor_key(root, "tilemap");
    return read_file(&tilemap)->level;
}

static struct sketch read_sketch(const struct cursor *tilemap, uint32_t seed) {
    struct scope *scope = tilemap->document->scope;
    struct names rows = {0};
    json_t *list = cursor_key(tilemap, "rows").value;
    json_each (row, list)
        vector_push(scope, &rows, json_string_value(row));
    return sketch_draw(scope, &rows, (int)cursor_number(tilemap, "tile_size"), seed);
}

struct grid {
    struct map *map;
    const struct image *tileset;
    struct table tiles; /* by number, made as they are met */
};

static const struct tile *grid_tile(struct grid *grid, const struct cursor *row, size_t column) {
    int number = (int)cursor_number_at(row, column), size = grid->map->tile_width;
    struct tile *tile = table_get(&grid->tiles, (uint64_t)number);
    if (tile || !number)
        return tile;
    int columns = grid->tileset->width / size, count = columns * (grid->tileset->height / size);
    struct cursor cell = cursor_item(row, column);
    if (number > count)
        fail_at(grid->tiles.scope, ERROR_OUT_OF_RANGE, cursor_place(&cell),
                "There is no tile %d: the tileset is %dx%d pixels, which holds %d tiles of %d. "
                "Check the number and tile_size.",
                number, grid->tileset->width, grid->tileset->height, count, size);
    tile = tile_create(
        grid->tiles.scope, grid->tileset,
        (struct rect){(number - 1) % columns * size, (number - 1) / columns * size, size, size});
    tile->id = number;
    table_set(&grid->tiles, (uint64_t)number, tile);
    return tile;
}

static void read_grid_layer(struct grid *grid, const char *name, const struct cursor *rows) {
    struct scope *scope = grid->tiles.scope;
    struct map *map = grid->map;
    struct layer layer = {.name = name};
    size_t height = json_array_size(rows->value),
           width = json_array_size(json_array_get(rows->value, 0));
    double size = map->tile_width;
    limit_check_size(scope, fmax(map->width, (double)width * size),
                     fmax(map->height, (double)height * size), cursor_place(rows));
    map->width = max_int(map->width, (int)width * map->tile_width);
    map->height = max_int(map->height, (int)height * map->tile_height);
    for (size_t y = 0; y < height; y++) {
        struct cursor row = cursor_item(rows, y);
        if (json_array_size(row.value) != width)
            fail_at(scope, ERROR_BAD_VALUE, cursor_place(&row),
                    "This row has %zu tiles, but the first has %zu. Fill it up with 0.",
                    json_array_size(row.value), width);
        for (size_t x = 0; x < width; x++) {
            const struct tile *tile = grid_tile(grid, &row, x);
            if (tile)
                vector_push(scope, &layer.items,
                            {tile, translation((double)x * size, (double)y * size), PIXEL_WHITE});
        }
    }
    vector_push(scope, &map->layers, layer);
}

static struct map *read_grid(const struct cursor *tilemap) {
    struct scope *scope = tilemap->document->scope;
    struct cursor tileset = cursor_key(tilemap, "tileset"), layers = cursor_key(tilemap, "layers");
    struct grid grid = {NEW(scope, struct map, 1), cursor_image(&tileset), {.scope = scope}};
    grid.map->tile_width = grid.map->tile_height = (int)cursor_number(tilemap, "tile_size");
    cursor_each (layer, &layers) {
        bool named = json_is_object(layer.value);
        struct cursor rows = named ? cursor_key(&layer, "tiles") : layer;
        read_grid_layer(&grid, named ? cursor_string(&layer, "name") : "", &rows);
    }
    return grid.map;
}

static struct sketch read_form(const struct cursor *tilemap, uint32_t seed) {
    if (json_object_get(tilemap->value, "rows"))
        return read_sketch(tilemap, seed);
    bool grid = json_object_get(tilemap->value, "tileset");
    return (struct sketch){.map = grid ? read_grid(tilemap) : read_file(tilemap)};
}

static bool same_name(const char *a, const char *b) {
    int order = 1;
    u8_casecmp((const uint8_t *)a, strlen(a), (const uint8_t *)b, strlen(b), NULL, UNINORM_NFD,
               &order);
    return order == 0;
}

/* By its own name, or by that of a group around it. */
static bool is_called(const struct layer *layer, const char *name) {
    vector_each (mark, &layer->marks)
        if (mark->kind == MARK_NAME && same_name(mark->name, name))
            return true;
    return same_name(layer->name, name);
}

static struct names layer_names(struct scope *scope, const struct map *map) {
    struct names names = {0};
    vector_each (layer, &map->layers) {
        if (names.count >= MOST_NAMES)
            break;
        vector_each (mark, &layer->marks)
            if (mark->kind == MARK_NAME)
                names_add(scope, &names, mark->name);
        if (*layer->name)
            names_add(scope, &names, layer->name);
    }
    return names;
}

static void hide(struct map *map, const struct cursor *wanted) {
    struct scope *scope = wanted->document->scope;
    const char *name = json_string_value(wanted->value);
    bool found = false;
    vector_each (layer, &map->layers)
        if (is_called(layer, name))
            found = layer->hidden = true;
    if (found || cursor_is_shared(wanted))
        return;
    struct names names = layer_names(scope, map);
    fail_at(scope, ERROR_BAD_VALUE, cursor_place(wanted),
            "There is no layer \"%s\" to hide.%s The map's named layers and groups: %s.", name,
            names_suggest(scope, &names, name), names_join(scope, &names));
}

struct sketch tilemap_read(const struct cursor *tilemap, uint32_t seed) {
    struct sketch sketch = read_form(tilemap, seed);
    if (json_object_get(tilemap->value, "view") && cursor_choice(tilemap, "view") != VIEW_AUTO)
        sketch.map->view = cursor_choice(tilemap, "view");
    if (!json_object_get(tilemap->value, "hide"))
        return sketch;
    struct cursor names = cursor_key(tilemap, "hide");
    cursor_each (name, &names)
        hide(sketch.map, &name);
    return sketch;
}
