#include "api/inspect.h"

#include "api/scene/filled.h"
#include "api/scene/parts.h"
#include "api/scene/read.h"
#include "render/base/parallel.h"

#include <string.h>
#include <unistr.h>

/* The water of one body that is not wholly covered. */
struct extent {
    size_t pixels;
    struct rect bounds;
};

struct survey {
    struct rect map;
    struct layout layout;
    pixel background;
    int shares;
    struct extent (*extents)[MOST_BODIES]; /* for each share of the work */
    struct canvas *canvases;
};

const char *rule_name(enum rule rule) {
    static const char *const names[] = {
        [RULE_GIVEN] = "given", [RULE_MARKS] = "marks", [RULE_LOOK] = "look", [RULE_NONE] = "none"};
    return names[rule];
}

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

static void survey_share(void *context, int share) {
    const struct survey *survey = context;
    struct canvas *canvas = &survey->canvases[share];
    for (int band = share; band * BIN_SIZE < survey->map.height; band += survey->shares) {
        struct rect area = canvas->rect = rect_band(survey->map, BIN_SIZE, band);
        canvas_clear(canvas, area, survey->background);
        canvas_paint(canvas, area, &survey->layout, NULL);
        for (int y = area.y; y < area.y + area.height; y++)
            measure_row(canvas, y, survey->extents[share]);
    }
}

/* Paints the map band by band, so that its size costs no memory. */
static void measure(struct scope *scope, const struct map *map, const struct stamps *stamps,
                    struct extent *extents) {
    struct projection projection = map_projection(map);
    struct rect whole = {0, 0, map->width, map->height};
    struct survey survey = {whole, layout_create(scope, stamps, &projection, whole),
                            map->background,
                            min_int(core_count(), divide_up(map->height, BIN_SIZE))};
    survey.extents = scope_alloc(scope, (size_t)survey.shares, sizeof *survey.extents);
    survey.canvases = NEW(scope, struct canvas, (size_t)survey.shares);
    for (int share = 0; share < survey.shares; share++)
        survey.canvases[share] = canvas_create(scope, rect_band(whole, BIN_SIZE, 0), true);
    parallel_for(survey.shares, survey_share, &survey);
    for (int share = 0; share < survey.shares; share++)
        for (int body = 0; body < MOST_BODIES; body++)
            extend(&extents[body], survey.extents[share][body]);
}

static json_t *describe_body(struct scope *scope, const struct map *map,
                             const struct finding *finding, struct extent extent) {
    struct rect bounds = extent.bounds;
    return json_pack(
        "{s:s, s:I, s:f, s:o?, s:O?}", "rule", rule_name(finding->rule), "pixels",
        (json_int_t)extent.pixels, "share",
        round(1e6 * (double)extent.pixels / map->width / map->height) / 1e6, "bounds",
        extent.pixels ? json_pack("[iiii]", bounds.x, bounds.y, bounds.width, bounds.height) : NULL,
        "where", finding->where.count ? where_write(scope, &finding->where) : NULL);
}

static json_t *describe_water(struct scope *scope, const struct scene *scene) {
    struct waters waters = waters_find(scope, scene);
    struct extent extents[MOST_BODIES] = {0};
    if (waters.any)
        measure(scope, scene->map, &waters.stamps, extents);
    json_t *list = json_owned(scope, json_array());
    for (size_t i = 0; i < scene->bodies.count; i++)
        json_array_append_new(list,
                              describe_body(scope, scene->map, &waters.findings[i], extents[i]));
    return list;
}

/* A name from a disk may hold any bytes, and JSON only UTF-8. */
static json_t *describe_name(struct scope *scope, const char *name) {
    uint8_t *text = (uint8_t *)scope_format(scope, "%s", name ? name : "");
    const uint8_t *end = text + strlen((const char *)text);
    for (uint8_t *at = text; (at = (uint8_t *)u8_check(at, (size_t)(end - at)));)
        *at = '?';
    return json_string((const char *)text);
}

static json_t *describe_names(struct scope *scope, const char *const *names, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, describe_name(scope, names[i]));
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

static json_t *describe_files(struct scope *scope, const struct request *request) {
    struct names paths = bundle_used(request->files);
    for (size_t i = 0; i < bundle_count(request->files); i++)
        if (bundle_file(request->files, i) == request->scene)
            names_add(scope, &paths, request->scene->path);
    return describe_names(scope, paths.items, paths.count);
}

static json_t *describe_guesses(struct scope *scope, struct guesses guesses) {
    json_t *list = json_array();
    vector_each (guess, &guesses)
        json_array_append_new(list,
                              json_pack("{s:o, s:o}", "path", describe_name(scope, guess->path),
                                        "file", describe_name(scope, guess->file)));
    return list;
}

json_t *inspect(struct scope *scope, const struct catalog *catalog, const struct request *request) {
    const struct scene *scene = scene_read(scope, catalog, request);
    const struct map *map = scene->map;
    json_t *water = describe_water(scope, scene), *filled = scene_filled(scope, catalog, request);
    json_t *report = json_owned(scope, json_pack("{s:[ii]}", "size", map->width, map->height));
    if (map->tile_width)
        json_object_set_new(report, "tile_size",
                            json_pack("[ii]", map->tile_width, map->tile_height));
    if (map->level) {
        json_object_set_new(report, "level", describe_name(scope, map->level));
        json_object_set_new(report, "levels",
                            describe_names(scope, map->levels.items, map->levels.count));
    }
    json_object_set_new(report, "layers", describe_layers(scope, map));
    json_object_set_new(report, "files", describe_files(scope, request));
    struct guesses guesses = bundle_guesses(request->files);
    if (guesses.count)
        json_object_set_new(report, "guesses", describe_guesses(scope, guesses));
    json_object_set(report, "water", water);
    json_object_set(report, "scene", filled);
    return report;
}
