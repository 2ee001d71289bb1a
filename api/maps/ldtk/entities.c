/* Entities: each is a shape, and a picture too if it has a tile. */
#include "api/maps/ldtk/entities.h"

#include "api/maps/ldtk/tiles.h"

struct entity {
    struct level *level;
    struct json_view definition;
    struct point at, size, pivot;
    const struct image *image;
    struct rect source;
};

/* A picture that is stretched by `scale`, and hung on the entity's pivot. */
struct look {
    struct tile *tile;
    struct point scale;
};

/* The part of the tile about the pivot that is at most this large. */
static struct tile *crop(const struct entity *entity, double width, double height) {
    struct rect part = entity->source;
    part.width = clamp_int(floor_int(width + 0.5), 1, part.width);
    part.height = clamp_int(floor_int(height + 0.5), 1, part.height);
    part.x += floor_int((entity->source.width - part.width) * entity->pivot.x);
    part.y += floor_int((entity->source.height - part.height) * entity->pivot.y);
    return tile_create(entity->level->scope, entity->image, part);
}

/* Which of a tile's pixels shows at `at`, when what lies between its borders repeats to `length`.
 */
static int sliced(int at, int length, int tile, double before, double after) {
    int start = clamp_int(floor_int(before), 0, tile);
    int end = clamp_int(floor_int(after), 0, tile - start), middle = tile - start - end;
    if (at >= length - end)
        return tile - (length - at);
    return at < start ? at : middle ? start + (at - start) % middle : -1;
}

/* One picture rather than many tiles, so that it stands and is reflected as one thing. */
static struct tile *repeat(const struct entity *entity, struct json_view borders) {
    struct level *level = entity->level;
    struct rect source = entity->source;
    double sides[4] = {0}; /* top, right, bottom, left */
    view_numbers(borders, COUNT(sides), sides);
    struct image *image = ldtk_image(level->project, level->scope, entity->size.x, entity->size.y);
    for (int y = 0; y < image->height; y++) {
        int v = sliced(y, image->height, source.height, sides[0], sides[2]);
        for (int x = 0; v >= 0 && x < image->width; x++) {
            int u = sliced(x, image->width, source.width, sides[3], sides[1]);
            if (u >= 0 && rect_holds(image_rect(entity->image), source.x + u, source.y + v))
                *image_at(image, x, y) = *image_at(entity->image, source.x + u, source.y + v);
        }
    }
    return tile_create(level->scope, image, image_rect(image));
}

static struct look stretched(const struct entity *entity, struct tile *tile) {
    return (struct look){tile, {entity->size.x / tile->width, entity->size.y / tile->height}};
}

static struct look look_of(const struct entity *entity) {
    enum {
        STRETCH,
        FIT_INSIDE,
        COVER,
        REPEAT,
        NINE_SLICE,
        UNCROPPED,
        CROPPED,
        OLD_CROPPED
    };
    static const char *const modes[] = {"Stretch",         "FitInside", "Cover",
                                        "Repeat",          "NineSlice", "FullSizeUncropped",
                                        "FullSizeCropped", "Crop",      NULL};
    int mode = view_choice(view_key(entity->definition, "tileRenderMode"), modes);
    struct point size = entity->size, same = {1, 1};
    double across = size.x / entity->source.width, down = size.y / entity->source.height;
    double fit = fmin(across, down), cover = fmax(across, down);
    if (mode == REPEAT)
        return (struct look){repeat(entity, (struct json_view){0}), same};
    if (mode == NINE_SLICE)
        return (struct look){repeat(entity, view_key(entity->definition, "nineSliceBorders")),
                             same};
    if (mode == COVER)
        return stretched(entity, crop(entity, size.x / cover, size.y / cover));
    if (mode == CROPPED || mode == OLD_CROPPED)
        return (struct look){crop(entity, size.x, size.y), same};
    struct tile *whole = tile_create(entity->level->scope, entity->image, entity->source);
    if (mode == UNCROPPED)
        return (struct look){whole, same};
    return mode == FIT_INSIDE ? (struct look){whole, {fit, fit}} : stretched(entity, whole);
}

static struct rect read_source(struct json_view tile) {
    double box[] = {ldtk_number(tile, "x", 0), ldtk_number(tile, "y", 0), ldtk_number(tile, "w", 0),
                    ldtk_number(tile, "h", 0)};
    view_numbers(view_key(tile, "srcRect"), COUNT(box), box); /* before version 1.0 */
    return (struct rect){floor_int(box[0]), floor_int(box[1]), floor_int(box[2]),
                         floor_int(box[3])};
}

static void draw(struct layer_reader *reader, struct entity *entity, struct json_view tile) {
    const struct atlas *atlas =
        ldtk_atlas(reader->level->project, view_optional(tile, "tilesetUid"));
    entity->source = read_source(tile);
    if (!atlas || rect_is_empty(entity->source) || entity->size.x < 1 || entity->size.y < 1)
        return;
    entity->image = atlas->image;
    struct look look = look_of(entity);
    look.tile->marks = ldtk_atlas_marks(atlas, entity->source.x, entity->source.y);
    struct transform to_map = scaling(look.scale.x, look.scale.y);
    to_map.x = entity->at.x - entity->pivot.x * look.tile->width * look.scale.x;
    to_map.y = entity->at.y - entity->pivot.y * look.tile->height * look.scale.y;
    double opacity = reader->opacity * ldtk_number(entity->definition, "tileOpacity", 1);
    ldtk_add_item(reader->level, &reader->layer,
                  (struct item){look.tile, to_map, ldtk_tint(opacity)});
}

static struct marks read_marks(const struct level *level, struct json_view json) {
    struct scope *scope = level->scope;
    struct marks marks = {0};
    const char *name = view_string(scope, view_key(json, "__identifier"), "");
    vector_push(scope, &marks, {MARK_NAME, name});
    vector_push(scope, &marks, {MARK_CLASS, name});
    ldtk_each (tag, level->project, view_key(json, "__tags"))
        vector_push(scope, &marks, {MARK_CLASS, view_string(scope, tag, "")});
    ldtk_each (field, level->project, view_key(json, "fieldInstances")) {
        const char *value = view_text(scope, view_key(field, "__value"));
        if (value)
            vector_push(
                scope, &marks,
                {MARK_PROPERTY, view_string(scope, view_key(field, "__identifier"), ""), value});
    }
    return marks;
}

/* Old versions save the size in the definition alone. */
static double side_of(struct json_view json, struct json_view definition, const char *key,
                      int grid) {
    return view_number(view_or(view_key(json, key), view_key(definition, key)), grid);
}

void ldtk_read_entities(struct layer_reader *reader) {
    struct level *level = reader->level;
    ldtk_each (json, level->project, view_key(reader->json, "entityInstances")) {
        struct json_view definition =
            ldtk_definition(&level->project->entities, view_key(json, "defUid"));
        double at[2] = {0};
        double pivot[] = {ldtk_number(definition, "pivotX", 0),
                          ldtk_number(definition, "pivotY", 0)};
        view_numbers(view_key(json, "px"), 2, at);
        view_numbers(view_key(json, "__pivot"), 2, pivot);
        struct entity entity = {
            .level = level,
            .definition = definition,
            .at = {reader->offset.x + at[0], reader->offset.y + at[1]},
            .size = {side_of(json, definition, "width", reader->grid),
                     side_of(json, definition, "height", reader->grid)},
            .pivot = {pivot[0], pivot[1]},
        };
        struct point corner = {entity.at.x - pivot[0] * entity.size.x,
                               entity.at.y - pivot[1] * entity.size.y};
        ldtk_add_box(reader, corner, entity.size, read_marks(level, json));
        draw(reader, &entity, view_optional(json, "__tile"));
    }
}
