#include "api/scene/read.h"

#include "api/scene/parts.h"
#include "render/base/limits.h"
#include "render/find/find.h"

#include <string.h>

enum {
    LONGEST_NAME = 200
};

static void add_carried_files(const struct cursor *root) {
    const struct document *document = root->document;
    struct cursor files = cursor_key(root, "files");
    cursor_each_key (file, &files)
        bundle_add(
            document->files, path_resolve(document->scope, document->file, file.key),
            data_url_read(document->scope, json_string_value(file.value), cursor_place(&file)));
}

static struct rect read_region(const struct cursor *output, const struct map *map) {
    struct cursor list = cursor_key(output, "region");
    struct rect whole = {0, 0, map->width, map->height};
    if (!list.given)
        return whole;
    struct rect region = {(int)cursor_number_at(&list, 0), (int)cursor_number_at(&list, 1),
                          (int)cursor_number_at(&list, 2), (int)cursor_number_at(&list, 3)};
    if (cursor_is_shared(&list))
        region =
            rect_is_empty(rect_intersect(region, whole)) ? whole : rect_intersect(region, whole);
    if (rect_is_empty(region) || rect_area(rect_intersect(region, whole)) < rect_area(region))
        fail_at(list.document->scope, ERROR_OUT_OF_RANGE, cursor_place(&list),
                "output.region is [x, y, width, height], and must be a part of the map, which is "
                "%dx%d pixels.",
                map->width, map->height);
    return region;
}

static struct point read_pan(const struct cursor *output) {
    struct cursor pan = cursor_key(output, "pan");
    struct point velocity = cursor_point(&pan);
    if ((velocity.x != 0 || velocity.y != 0) && !cursor_key(output, "region").given)
        fail_at(pan.document->scope, ERROR_BAD_VALUE, cursor_place(&pan),
                "A camera that shows the whole map has nowhere to pan. Give output.region too.");
    return velocity;
}

/* An enlarged picture stays crisp at the largest whole scale that fits. */
static double read_scale(const struct cursor *output, struct rect region) {
    struct cursor most = cursor_key(output, "max_size");
    double scale = cursor_number(output, "scale"), side = json_number_value(most.value);
    if (!most.given)
        return scale;
    struct point size =
        json_is_array(most.value) ? cursor_point(&most) : (struct point){side, side};
    double fitting = fmin(size.x / region.width, size.y / region.height);
    return fmin(scale, fitting >= 1 && scale == floor(scale) ? floor(fitting) : fitting);
}

static const char *read_name(const struct cursor *output) {
    struct cursor key = cursor_key(output, "name");
    const char *name = json_string_value(key.value);
    bool plain = name[strspn(name, ".")] && strlen(name) <= LONGEST_NAME;
    for (const char *at = name; *at; at++)
        plain = plain && (uint8_t)*at >= ' ' && !strchr("/\\:\x7f", *at);
    if (!plain)
        fail_at(key.document->scope, ERROR_BAD_VALUE, cursor_place(&key),
                "output.name is a plain file name, such as \"lake\": at most %d bytes, with no "
                "slash, backslash, colon or control character.",
                LONGEST_NAME);
    return name;
}

/* Lossless formats pass it over, so that one scene serves them all. */
static int read_quality(const struct cursor *output) {
    const int for_video = 52, given = (int)cursor_number(output, "quality");
    enum format format = cursor_choice(output, "format");
    if (format == FORMAT_WEBM)
        return given ? given : for_video;
    return format == FORMAT_WEBP ? given : 0;
}

static struct output read_output(const struct cursor *root, const struct map *map) {
    struct cursor output = cursor_key(root, "output"), frames = cursor_key(&output, "frames");
    if (frames.given || cursor_choice(&output, "format") != FORMAT_PNG)
        limit_check(root->document->scope, LIMIT_FRAMES, json_number_value(frames.value),
                    cursor_place(&frames));
    struct rect region = read_region(&output, map);
    struct cursor palette = cursor_key(&output, "palette");
    bool own_palette = palette.given && strcmp(json_string_value(palette.value), "map") == 0;
    return (struct output){
        .format = cursor_choice(&output, "format"),
        .name = read_name(&output),
        .frames = (int)json_number_value(frames.value),
        .fps = cursor_number(&output, "fps"),
        .time = cursor_number(&output, "time"),
        .tileable = cursor_flag(&output, "tileable"),
        .loop = cursor_flag(&output, "loop"),
        .scale = read_scale(&output, region),
        .smooth = cursor_flag(&output, "smooth"),
        .region = region,
        .pan = read_pan(&output),
        .palette = palette.given && !own_palette ? palette_read(&palette) : (struct colors){0},
        .own_palette = own_palette,
        .max_bytes = (size_t)cursor_number(&output, "max_bytes"),
        .show = cursor_choice(&output, "show"),
        .small = cursor_choice(&output, "compression"),
        .quality = read_quality(&output),
    };
}

static struct cursor check_gathered(struct scope *scope, const struct catalog *catalog,
                                    const struct request *request, struct gathered gathered) {
    struct document *document = NEW(scope, struct document, 1);
    *document = (struct document){
        scope,          request->files,  request->scene ? request->scene->path : NULL,
        catalog->types, catalog->images, gathered.origins};
    struct cursor root =
        cursor_root(document, gathered.json, json_object_get(catalog->types, "scene"));
    cursor_check(&root);
    return root;
}

struct cursor scene_check(struct scope *scope, const struct catalog *catalog,
                          const struct request *request) {
    struct gathered gathered = scene_gather_all(scope, request, NULL);
    if (gathered.project && !gathered.project->is_checked)
        project_check(scope, catalog, gathered.project);
    struct cursor root = check_gathered(scope, catalog, request, gathered);
    if (!gathered.level_entries)
        return root;
    add_carried_files(&root);
    const char *level = tilemap_level(&root);
    if (!level)
        return root;
    gathered = scene_gather_all(scope, request, level);
    /* The level's own `where` must not lead to another level. */
    if (!json_object_get(json_object_get(root.value, "tilemap"), "level"))
        override_apply(
            scope, gathered.json,
            &(struct override){"tilemap.level",
                               json_text(scope, json_name(scope, level, ERROR_BAD_MAP), 0)},
            &(double){0});
    return check_gathered(scope, catalog, request, gathered);
}

/* All but the water that is found, and the effects, which depend on it. */
static struct scene *read_parts(const struct catalog *catalog, struct cursor root) {
    struct scope *scope = root.document->scope;
    add_carried_files(&root);

    struct scene *scene = NEW(scope, struct scene, 1);
    scene->seed = (uint32_t)cursor_number(&root, "seed");
    struct cursor tilemap = cursor_key(&root, "tilemap"), sprites = cursor_key(&root, "sprites");
    struct sketch sketch = tilemap_read(&tilemap, scene->seed);
    scene->map = sketch.map;
    scene->output = read_output(&root, scene->map);
    sprites_read(scene, &sprites, &sketch);
    struct cursor light = cursor_key(&root, catalog_built_in_effect(catalog, "light")->key);
    scene->light = light_read(&light);
    bodies_read(scene, catalog, &root);
    return scene;
}

struct scene *scene_build(const struct catalog *catalog, struct cursor root) {
    struct scope *scope = root.document->scope;
    struct scene *scene = read_parts(catalog, root);
    const struct waters waters = waters_find(scope, scene);
    scene->waters = scope_copy(scope, &waters, sizeof waters);
    bodies_read_effects(scene, catalog, &root);
    return scene;
}

struct scene *scene_open_files(struct scope *scope, const struct catalog *catalog,
                               const struct request *request) {
    struct cursor root = scene_check(scope, catalog, request);
    struct scene *scene = read_parts(catalog, root);
    bodies_read_effects(scene, catalog, &root);
    return scene;
}

struct scene *scene_read(struct scope *scope, const struct catalog *catalog,
                         const struct request *request) {
    return scene_build(catalog, scene_check(scope, catalog, request));
}
