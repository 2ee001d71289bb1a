#include "api/inspect.h"

#include "api/maps/tiled/tiled.h"
#include "api/output/encode.h"
#include "api/scene/parts.h"
#include "api/scene/read.h"
#include "api/scene/sources.h"
#include "api/scene/unmatched.h"
#include "render/base/parallel.h"
#include "render/find/doubts.h"
#include "render/find/inventory.h"

#include <stdlib.h>

enum {
    MOST_COMMON_TILES = 32
};

/* The water of one body that is not wholly covered. */
struct extent {
    size_t pixels;
    struct rect bounds;
};

struct measurement {
    struct rect map;
    struct layout layout;
    pixel background;
    int tasks;
    struct extent (*extents)[MOST_BODIES]; /* for each task */
    struct canvas *canvases;
};

static void extend(struct extent *extent, struct extent by) {
    extent->pixels += by.pixels;
    extent->bounds = rect_union(extent->bounds, by.bounds);
}

static int visible_body(const struct canvas *canvas, size_t index) {
    return alpha_of(canvas->over[index]) < 255 ? canvas->body[index] & BODY_NUMBER : 0;
}

static void measure_row(const struct canvas *canvas, int y, struct extent *extents) {
    size_t row = rect_index(canvas->rect, 0, y);
    for (int x = 0, end = 0; x < canvas->rect.width; x = end) {
        int body = visible_body(canvas, row + (size_t)x);
        while (end < canvas->rect.width && visible_body(canvas, row + (size_t)end) == body)
            end++;
        if (body)
            extend(&extents[body - 1], (struct extent){(size_t)(end - x), {x, y, end - x, 1}});
    }
}

static void measure_bands(void *context, int task) {
    const struct measurement *job = context;
    struct canvas *canvas = &job->canvases[task];
    for (int band = task; band * BIN_SIZE < job->map.height; band += job->tasks) {
        struct rect area = canvas->rect = rect_band(job->map, BIN_SIZE, band);
        canvas_clear(canvas, area, job->background);
        canvas_paint(canvas, area, &job->layout, NULL);
        for (int y = area.y; y < area.y + area.height; y++)
            measure_row(canvas, y, job->extents[task]);
    }
}

/* Paints the map band by band, so that its size costs no memory. */
static void measure(struct scope *scope, const struct map *map, const struct stamps *stamps,
                    struct extent *extents) {
    struct projection projection = map_projection(map);
    struct rect whole = {0, 0, map->width, map->height};
    struct measurement job = {whole, layout_create(scope, stamps, &projection, whole),
                              map->background,
                              min_int(core_count(), divide_up(map->height, BIN_SIZE))};
    job.extents = scope_alloc(scope, (size_t)job.tasks, sizeof *job.extents);
    job.canvases = NEW(scope, struct canvas, (size_t)job.tasks);
    for (int task = 0; task < job.tasks; task++)
        job.canvases[task] = canvas_create(scope, rect_band(whole, BIN_SIZE, 0), true);
    parallel_for(job.tasks, measure_bands, &job);
    for (int task = 0; task < job.tasks; task++)
        for (int body = 0; body < MOST_BODIES; body++)
            extend(&extents[body], job.extents[task][body]);
}

static json_t *describe_rect(struct rect rect) {
    return json_pack("[iiii]", rect.x, rect.y, rect.width, rect.height);
}

static json_t *describe_doubts(struct scope *scope, const struct scene *scene) {
    json_t *list = json_owned(scope, json_array());
    const struct doubts doubts = doubts_check(scope, scene);
    vector_each (doubt, &doubts)
        json_array_append_new(list, json_pack("{s:o, s:s, s:O}", "bounds",
                                              describe_rect(doubt->bounds), "reason", doubt->reason,
                                              "where", where_write(scope, &doubt->where)));
    return list;
}

static json_t *describe_falls(const struct falls *falls, size_t body) {
    json_t *list = json_array();
    vector_each (fall, falls)
        if ((size_t)fall->body == body)
            json_array_append_new(list, describe_rect(fall->bounds));
    return list;
}

static json_t *describe_water(struct scope *scope, const struct catalog *catalog,
                              const struct scene *scene) {
    const struct waters *waters = scene->waters;
    struct extent extents[MOST_BODIES] = {0};
    if (waters->any)
        measure(scope, scene->map, &waters->stamps, extents);
    json_t *list = json_owned(scope, json_array());
    for (size_t i = 0; i < scene->bodies.count; i++) {
        const struct finding *finding = &waters->findings[i];
        struct rect bounds = extents[i].bounds;
        size_t pixels = extents[i].pixels;
        json_array_append_new(
            list,
            json_pack("{s:s, s:s, s:I, s:f, s:o?, s:O?, s:o, s:s}", "rule",
                      rule_name(finding->rule), "reason",
                      finding->reason ? finding->reason : "The scene selects it.", "pixels",
                      (json_int_t)pixels, "share",
                      round(1e6 * (double)pixels / scene->map->width / scene->map->height) / 1e6,
                      "bounds", pixels ? describe_rect(bounds) : NULL, "where",
                      finding->where.count ? where_write(scope, &finding->where) : NULL, "falls",
                      describe_falls(&waters->falls, i + 1), "auto_style",
                      body_auto_style(catalog, scene, i)));
    }
    return list;
}

/* A name from a disk may hold any bytes, and JSON only UTF-8. */
static json_t *describe_name(struct scope *scope, const char *name) {
    return json_string(text_as_utf8(scope, name ? name : "", '?'));
}

static json_t *describe_names(struct scope *scope, struct names names) {
    json_t *list = json_array();
    vector_each (name, &names)
        json_array_append_new(list, describe_name(scope, *name));
    return list;
}

static json_t *describe_layers(struct scope *scope, const struct map *map) {
    static const char *const kinds[] = {
        [LAYER_TILES] = "tiles", [LAYER_OBJECTS] = "objects", [LAYER_IMAGE] = "image"};
    json_t *list = json_array();
    vector_each (layer, &map->layers)
        json_array_append_new(list, json_pack("{s:o, s:s, s:b}", "name",
                                              describe_name(scope, layer->name), "kind",
                                              kinds[layer->kind], "hidden", layer->hidden));
    return list;
}

static json_t *describe_selectable(struct scope *scope, const struct map *map,
                                   const struct inventory *inventory) {
    const struct names *lists = inventory_names(scope, map, inventory);
    json_t *object = json_object();
    for (int key = 0; key < NAME_KEY_COUNT; key++)
        if (lists[key].count)
            json_object_set_new(object, name_keys[key], describe_names(scope, lists[key]));
    return object;
}

static int compare_uses(const void *left, const void *right) {
    const struct sample *a = left, *b = right;
    return a->uses != b->uses ? (a->uses < b->uses ? 1 : -1) : a->tile->id - b->tile->id;
}

/* Sorts the inventory's tiles. */
static json_t *describe_common_tiles(struct inventory *inventory) {
    json_t *list = json_array();
    if (inventory->tiles.count)
        qsort(inventory->tiles.items, inventory->tiles.count, sizeof(struct sample), compare_uses);
    vector_each (sample, &inventory->tiles)
        if (sample->tile->id >= 0 && json_array_size(list) < MOST_COMMON_TILES)
            json_array_append_new(list, json_integer(sample->tile->id));
    return list;
}

static json_t *describe_files(struct scope *scope, const struct request *request) {
    struct names paths = bundle_used(request->files);
    for (size_t i = 0; i < bundle_count(request->files); i++)
        if (bundle_file(request->files, i) == request->scene)
            names_add(scope, &paths, request->scene->path);
    return describe_names(scope, paths);
}

static json_t *describe_guesses(struct scope *scope, struct guesses guesses) {
    json_t *list = guesses.count ? json_array() : NULL;
    vector_each (guess, &guesses)
        json_array_append_new(list,
                              json_pack("{s:o, s:o}", "path", describe_name(scope, guess->path),
                                        "file", describe_name(scope, guess->file)));
    return list;
}

static json_t *describe_project(struct scope *scope, const struct request *request) {
    const struct project_file *project = request_project(scope, request);
    if (!project)
        return NULL;
    struct names warnings = project_unmatched(scope, request->files, project);
    return json_pack("{s:o, s:o}", "file", describe_name(scope, project->file.path), "warnings",
                     describe_names(scope, warnings));
}

json_t *inspect(struct scope *scope, const struct catalog *catalog, const struct request *request) {
    struct cursor root = scene_check(scope, catalog, request);
    const struct scene *scene = scene_build(catalog, root);
    const struct map *map = scene->map;
    json_t *water = describe_water(scope, catalog, scene);
    struct inventory inventory = inventory_create(scope, map);
    json_t *names = json_owned(scope, describe_selectable(scope, map, &inventory));
    json_t *filled = scene_filled(catalog, &root, scene);
    json_t *tile_size =
        map->tile_width ? json_pack("[ii]", map->tile_width, map->tile_height) : NULL;
    json_t *origin =
        map->tiled ? json_pack("[ii]", -map->tiled->canvas.x, -map->tiled->canvas.y) : NULL;
    json_t *level = map->level ? describe_name(scope, map->level) : NULL;
    json_t *levels =
        map->level ? describe_names(scope, (struct names){map->levels.items, map->levels.count})
                   : NULL;
    return json_owned(
        scope,
        json_pack("{s[ii] ss so* so* so* so* so so so so so* sO sO sO so* sO}", "size", map->width,
                  map->height, "view", scene->waters->view == VIEW_SIDE ? "side" : "top",
                  "tile_size", tile_size, "origin", origin, "level", level, "levels", levels,
                  "layers", describe_layers(scope, map), "names", json_incref(names),
                  "common_tiles", describe_common_tiles(&inventory), "files",
                  describe_files(scope, request), "guesses",
                  describe_guesses(scope, bundle_guesses(request->files)), "water", water, "doubts",
                  describe_doubts(scope, scene), "scene", filled, "project",
                  describe_project(scope, request), "sources", scene_sources(request, &root)));
}
