#include "api/aseprite/document.h"
#include "api/scene/parts.h"
#include "render/base/limits.h"
#include "render/scene/clock.h"

#include <string.h>

#define BUILT_IN "tarn:"

struct named_figure {
    const char *name;
    const struct figure *figure;
};

struct sprite_reader {
    struct scope *scope;
    struct scene *scene;
    VECTOR(struct named_figure) figures; /* each is drawn once */
    struct table animations;             /* by file */
    struct table played;                 /* the tiles of those that are counted in `cels` */
    double cels, drawn;                  /* the latter in pixels, by all Aseprite files */
};

static const struct figure *built_in_figure(struct sprite_reader *reader, const char *name) {
    vector_each (known, &reader->figures)
        if (strcmp(known->name, name) == 0)
            return known->figure;
    const struct figure *figure = figure_create(reader->scope, name);
    if (figure)
        vector_push(reader->scope, &reader->figures, {name, figure});
    return figure;
}

static void count_cels(struct sprite_reader *reader, double count, const struct cursor *path) {
    if ((reader->cels += count) > (double)limit_value(LIMIT_CELS))
        limit_check(reader->scope, LIMIT_CELS, reader->cels, cursor_place(path));
}

static const struct tile *tagged_tile(struct sprite_reader *reader, struct animation *animation,
                                      const struct cursor *tag) {
    struct ase_document *document = animation->document;
    if (document)
        document->unpacked = reader->drawn;
    const struct tile *tile =
        animation_play(animation, json_string_value(tag->value), cursor_place(tag));
    if (document)
        reader->drawn = document->unpacked;
    if (!table_get(&reader->played, (uintptr_t)tile))
        count_cels(reader, tile->cel_count, tag);
    table_set(&reader->played, (uintptr_t)tile, animation);
    return tile;
}

/* A picture, cut into the frames that the sprite says it has. */
static const struct tile *cut_frames(const struct cursor *sprite, const struct cursor *path) {
    struct scope *scope = sprite->document->scope;
    const struct image *image = cursor_image(path);
    int count = (int)cursor_number(sprite, "frames");
    int columns =
        cursor_key(sprite, "columns").given ? (int)cursor_number(sprite, "columns") : count;
    int rows = divide_up(count, columns), width = image->width / columns,
        height = image->height / rows;
    if (width * columns != image->width || height * rows != image->height)
        fail_at(scope, ERROR_BAD_VALUE, cursor_place(path),
                "The image is %dx%d pixels, which does not divide into %d by %d frames. Check "
                "frames and columns.",
                image->width, image->height, columns, rows);
    struct tile *tile = tile_create(scope, image, (struct rect){0, 0, width, height});
    struct cel *cels = NEW(scope, struct cel, count);
    double seconds = 1 / cursor_number(sprite, "fps");
    for (int i = 0; i < count; i++)
        cels[i] = (struct cel){
            image, {i % columns * width, i / columns * height, width, height}, 0, 0, seconds};
    tile->cels = cels;
    tile->cel_count = count;
    return tile;
}

/* The first of the keys that cut a picture into frames that the sprite has, or NULL. */
static const char *cutting_key(const struct cursor *sprite) {
    static const char *const keys[] = {"frames", "columns", "fps"};
    for (size_t i = 0; i < COUNT(keys); i++)
        if (cursor_key(sprite, keys[i]).given)
            return keys[i];
    return NULL;
}

/* The keys apply to the sprite's own image, so a reflection's never conflicts with them. */
static void refuse_key(const struct cursor *path, const char *key, const char *reason) {
    if (!key || strcmp(path->key, "image") != 0)
        return;
    struct cursor setting = cursor_key(path->parent, key);
    if (setting.given)
        fail_at(path->document->scope, ERROR_BAD_VALUE, cursor_place(&setting),
                "%s Leave out \"%s\".", reason, key);
}

static const struct tile *read_tile(struct sprite_reader *reader, const struct cursor *sprite,
                                    const struct cursor *path) {
    struct bundle *files = sprite->document->files;
    const struct file *file =
        bundle_open(files, json_string_value(path->value), cursor_place(path));
    const char *cutting = cutting_key(sprite);
    struct cursor tag = cursor_key(sprite, "tag");
    /* An Aseprite file may also hold a strip in one frame. */
    if (!is_sheet(file) && !(is_aseprite(file->bytes) && (tag.given || !cutting))) {
        refuse_key(path, "tag", "Only an Aseprite file, or the JSON of a sheet, has tags.");
        count_cels(reader, cursor_number(sprite, "frames"), path);
        return cut_frames(sprite, path);
    }
    refuse_key(path, cutting, "A sprite from Aseprite has its own frames and durations.");
    struct animation *animation = table_get(&reader->animations, (uintptr_t)file);
    if (!animation) {
        animation = animation_read(reader->scope, files, file);
        table_set(&reader->animations, (uintptr_t)file, animation);
        count_cels(reader, (double)(animation->frames.count + animation->tags.count), path);
    }
    return tagged_tile(reader, animation, &tag);
}

static struct figure read_figure(struct sprite_reader *reader, const struct cursor *sprite,
                                 const char *key) {
    struct cursor path = cursor_key(sprite, key), anchor = cursor_key(sprite, "anchor");
    const char *name = json_string_value(path.value);
    if (strncmp(name, BUILT_IN, strlen(BUILT_IN)) != 0)
        return (struct figure){.tile = read_tile(reader, sprite, &path),
                               .anchor = cursor_point(&anchor),
                               .reflects = true};
    const struct figure *figure = built_in_figure(reader, name + strlen(BUILT_IN));
    if (!figure) {
        struct names names = figure_names(reader->scope);
        fail_at(reader->scope, ERROR_BAD_VALUE, cursor_place(&path),
                "There is no built-in sprite \"%s\". After \"" BUILT_IN "\" comes one of %s.", name,
                names_join(reader->scope, &names));
    }
    const char *cutting = cutting_key(sprite);
    refuse_key(&path, cutting ? cutting : "tag", "A built-in sprite has its own animation.");
    return *figure;
}

static struct sprite sprite_of(const struct figure *figure) {
    /* One that floats stands on its bottom edge on land, and sinks to its anchor in water. */
    return (struct sprite){.tile = figure->tile,
                           .reflection = figure->reflects ? figure->tile : NULL,
                           .parent = -1,
                           .anchor = {figure->anchor.x, figure->floats ? 1 : figure->anchor.y},
                           .submerged = figure->floats ? figure->submerged : 0,
                           .floats = figure->floats,
                           .ripples = true,
                           .tint = PIXEL_WHITE,
                           .sway = figure->sway};
}

static void add_sprite(struct sprite_reader *reader, struct sprite sprite) {
    limit_check(reader->scope, LIMIT_SPRITES, (double)reader->scene->sprites.count + 1,
                (struct place){.pointer = "/sprites"});
    vector_push(reader->scope, &reader->scene->sprites, sprite);
}

static const struct track *read_track(const struct cursor *json, const struct output *output,
                                      struct point *start) {
    struct scope *scope = json->document->scope;
    struct cursor path = cursor_key(json, "path");
    size_t count = json_array_size(path.value);
    if (!count)
        return NULL;
    struct point *points = NEW(scope, struct point, count);
    cursor_each (point, &path)
        points[point.index] = cursor_point(&point);
    *start = points[0];
    return track_create(scope, points, count, cursor_number(json, "speed"),
                        clock_at(output, 0).period);
}

static struct sprite read_sprite(struct sprite_reader *reader, const struct cursor *json) {
    struct figure figure = read_figure(reader, json, "image");
    struct sprite sprite = sprite_of(&figure);
    double scale = cursor_number(json, "scale");
    sprite.at = (struct point){cursor_number(json, "x"), cursor_number(json, "y")};
    sprite.scale = (struct point){cursor_flag(json, "flip_x") ? -scale : scale, scale};
    sprite.upside_down = cursor_flag(json, "flip_y");
    sprite.tint = cursor_color(json, "tint");
    sprite.height = cursor_number(json, "height");
    sprite.track = read_track(json, &reader->scene->output, &sprite.at);
    sprite.turns = cursor_flag(json, "turns");
    sprite.ripples = cursor_flag(json, "ripples");

    /* A built-in sprite has defaults of its own. */
    struct cursor anchor = cursor_key(json, "anchor");
    struct cursor reflection = cursor_key(json, "reflection");
    if (anchor.given)
        sprite.anchor = cursor_point(&anchor);
    if (cursor_key(json, "sway").given)
        sprite.sway = cursor_number(json, "sway");
    if (cursor_key(json, "submerged").given)
        sprite.submerged = cursor_number(json, "submerged");
    if (cursor_key(json, "floats").given)
        sprite.floats = cursor_flag(json, "floats");
    if (json_is_string(reflection.value))
        sprite.reflection = read_figure(reader, json, "reflection").tile;
    else if (reflection.given)
        sprite.reflection = json_is_true(reflection.value) ? sprite.tile : NULL;
    return sprite;
}

static void read_sprite_tree(struct sprite_reader *reader, const struct cursor *list, int parent) {
    cursor_each (json, list) {
        struct cursor children = cursor_key(&json, "children");
        struct sprite sprite = read_sprite(reader, &json);
        sprite.parent = parent;
        add_sprite(reader, sprite);
        read_sprite_tree(reader, &children, (int)reader->scene->sprites.count - 1);
    }
}

void sprites_read(struct scene *scene, const struct cursor *sprites, const struct sketch *sketch) {
    struct sprite_reader reader = {.scope = sprites->document->scope, .scene = scene};
    reader.animations.scope = reader.played.scope = reader.scope;
    vector_each (prop, &sketch->props) {
        struct sprite sprite = sprite_of(built_in_figure(&reader, prop->figure));
        sprite.at = prop->at;
        sprite.scale = (struct point){prop->flipped ? -prop->scale : prop->scale, prop->scale};
        add_sprite(&reader, sprite);
    }
    read_sprite_tree(&reader, sprites, -1);
}
