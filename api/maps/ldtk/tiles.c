/* Tilesets, and the tiles of tile layers and auto-layers. */
#include "api/maps/ldtk/tiles.h"

enum {
    FLIP_X = 1,
    FLIP_Y = 2,
};

static void read_tags(struct project *project, struct atlas *atlas, struct json_view tileset) {
    struct scope *scope = project->scope;
    ldtk_each (tag, project, view_key(tileset, "enumTags")) {
        const char *name = view_string(scope, view_key(tag, "enumValueId"), "");
        ldtk_each (number, project, view_key(tag, "tileIds")) {
            uint64_t id = (uint64_t)floor_int(view_number(number, -1));
            struct marks *marks = table_get(&atlas->tags, id);
            if (!marks) {
                table_set(&atlas->tags, id, marks = NEW(scope, struct marks, 1));
                vector_each (mark, &atlas->marks)
                    vector_push(scope, marks, *mark);
            }
            vector_push(scope, marks, {MARK_CLASS, name});
        }
    }
}

static struct atlas *read_atlas(struct project *project, struct json_view tileset) {
    struct scope *scope = project->scope;
    struct atlas *atlas = NEW(scope, struct atlas, 1);
    const char *path = view_string(scope, view_optional(tileset, "relPath"), "");
    if (!*path || view_optional(tileset, "embedAtlas").at)
        return atlas;
    *atlas = (struct atlas){
        .image = bundle_image(project->bundle, path, project->place),
        .size = ldtk_length(scope, tileset, "tileGridSize"),
        .spacing = max_int(floor_int(ldtk_number(tileset, "spacing", 0)), 0),
        .padding = max_int(floor_int(ldtk_number(tileset, "padding", 0)), 0),
        .tags = {.scope = scope},
        .tiles = {.scope = scope},
    };
    int width = floor_int(ldtk_number(tileset, "pxWid", atlas->image->width));
    atlas->columns = divide_up(width - 2 * atlas->padding, atlas->size + atlas->spacing);
    vector_push(scope, &atlas->marks,
                {MARK_TILESET, view_string(scope, view_key(tileset, "identifier"), "")});
    vector_push(scope, &atlas->marks, {MARK_TILESET, path_stem(scope, path)});
    read_tags(project, atlas, tileset);
    return atlas;
}

struct atlas *ldtk_atlas(struct project *project, struct json_view uid) {
    struct json_view tileset = ldtk_definition(&project->tilesets, uid);
    if (!tileset.at)
        return NULL;
    struct atlas *atlas = table_get(&project->atlases, (uintptr_t)tileset.at);
    if (!atlas)
        table_set(&project->atlases, (uintptr_t)tileset.at, atlas = read_atlas(project, tileset));
    return atlas->image ? atlas : NULL;
}

/* From the place, because old versions do not save the id. */
static int id_at(const struct atlas *atlas, int x, int y) {
    int step = atlas->size + atlas->spacing;
    int column = (x - atlas->padding) / step, row = (y - atlas->padding) / step;
    return floor_int((double)row * atlas->columns + column);
}

struct marks ldtk_atlas_marks(const struct atlas *atlas, int x, int y) {
    const struct marks *tagged = table_get(&atlas->tags, (uint64_t)id_at(atlas, x, y));
    return tagged ? *tagged : atlas->marks;
}

static const struct tile *tile_at(struct atlas *atlas, int x, int y) {
    uint64_t key = (uint64_t)(uint32_t)y << 32 | (uint32_t)x;
    struct tile *tile = table_get(&atlas->tiles, key);
    if (tile)
        return tile;
    tile = tile_create(atlas->tiles.scope, atlas->image,
                       (struct rect){x, y, atlas->size, atlas->size});
    tile->id = id_at(atlas, x, y);
    tile->marks = ldtk_atlas_marks(atlas, x, y);
    table_set(&atlas->tiles, key, tile);
    return tile;
}

static noreturn void refuse_old_tiles(const struct layer_reader *reader, struct json_view tile) {
    fail_at(reader->level->scope, ERROR_BAD_MAP, view_place(tile),
            "A tile of the layer \"%s\" lacks \"px\" or \"src\", as those from before LDtk 0.5 do. "
            "Open the project in LDtk and save it again.",
            reader->layer.name);
}

/* A tile's `anchor` lies at `pivot` in its cell, or a cell further on where the tile is flipped. */
static void read_list(struct layer_reader *reader, struct atlas *atlas, struct json_view list,
                      struct point pivot, struct point anchor) {
    static const char *const keys[] = {"px", "src", "f", "a"};
    view_each (json, list) {
        struct json_view values[COUNT(keys)];
        view_keys(json, COUNT(keys), keys, values);
        if (!values[0].at || !values[1].at)
            refuse_old_tiles(reader, json);
        double at[2] = {0}, source[2] = {0};
        view_numbers(values[0], 2, at);
        view_numbers(values[1], 2, source);
        int flips = floor_int(view_number(values[2], 0));
        struct transform to_map = scaling(flips & FLIP_X ? -1 : 1, flips & FLIP_Y ? -1 : 1);
        to_map.x = reader->offset.x + at[0] + (pivot.x + (to_map.xx < 0)) * reader->grid -
                   to_map.xx * anchor.x * atlas->size;
        to_map.y = reader->offset.y + at[1] + (pivot.y + (to_map.yy < 0)) * reader->grid -
                   to_map.yy * anchor.y * atlas->size;
        ldtk_add_item(reader->level, &reader->layer,
                      (struct item){tile_at(atlas, floor_int(source[0]), floor_int(source[1])),
                                    to_map,
                                    ldtk_tint(reader->opacity * view_number(values[3], 1))});
    }
}

bool ldtk_read_tiles(struct layer_reader *reader) {
    struct project *project = reader->level->project;
    struct json_view definition = reader->definition;
    struct json_view uid = view_or(view_or(view_optional(reader->json, "overrideTilesetUid"),
                                           view_optional(reader->json, "__tilesetDefUid")),
                                   view_or(view_optional(definition, "tilesetDefUid"),
                                           view_optional(definition, "autoTilesetDefUid")));
    struct json_view placed = view_key(reader->json, "gridTiles");
    struct json_view ruled =
        view_or(view_key(reader->json, "autoLayerTiles"), view_optional(reader->json, "autoTiles"));
    if (!view_first(placed).at && !view_first(ruled).at) /* so its image is not needed */
        return view_optional(ldtk_definition(&project->tilesets, uid), "relPath").at != NULL;
    if (uid.at && !ldtk_definition(&project->tilesets, uid).at)
        fail_at(
            project->scope, ERROR_BAD_MAP, view_place(uid),
            "A layer has tiles from the tileset with uid %d, which the project does not define. "
            "Give the layer a tileset in LDtk, and save the project again.",
            floor_int(view_number(uid, 0)));
    struct atlas *atlas = ldtk_atlas(project, uid);
    if (!atlas)
        return false;
    struct point pivot = {ldtk_number(definition, "tilePivotX", 0),
                          ldtk_number(definition, "tilePivotY", 0)};
    read_list(reader, atlas, ruled, pivot, (struct point){0, 0});
    /* The editor takes the pivot's x for both axes of the cell, and artists go by what it shows. */
    read_list(reader, atlas, placed, (struct point){pivot.x, pivot.x}, pivot);
    return true;
}
