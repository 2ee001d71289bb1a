#include "render/find/overview.h"

#include "render/find/words.h"

enum {
    SAMPLES = 12000
};

static bool is_backdrop(const struct layer *layer) {
    return layer->kind == LAYER_IMAGE || layer->has_parallax ||
           name_has_word(layer->name, " background backdrop back bg sky parallax ");
}

static void mark_built(struct scope *scope, const struct overview *overview, const struct map *map,
                       const struct stamps *stamps, const struct layout *layout) {
    bool *backdrop = NEW(scope, bool, map->layers.count);
    for (size_t i = 0; i < map->layers.count; i++)
        backdrop[i] = is_backdrop(&map->layers.items[i]);
    for (size_t i = 0; i < stamps->count; i++) {
        if (stamps->items[i].body || backdrop[stamps->items[i].layer])
            continue;
        const struct rect area = rect_intersect(layout->bounds[i], overview->rect);
        rect_each (x, y, area)
            overview->samples[rect_index(overview->rect, x, y)].built = true;
    }
}

struct overview overview_create(struct scope *scope, const struct map *map,
                                const struct stamps *stamps) {
    struct projection projection = map_projection(map);
    projection.density = fmin(1, sqrt(SAMPLES / (double)rect_area(map_rect(map))));
    const struct rect rect = {0, 0, max_int(floor_int(map->width * projection.density), 1),
                              max_int(floor_int(map->height * projection.density), 1)};
    struct overview overview = {rect, projection.density,
                                NEW(scope, struct sighting, rect_area(rect))};
    struct scope *scratch = scope_create_child(scope);
    struct layout layout = layout_create(scratch, stamps, &projection, rect);
    struct canvas canvas = canvas_create(scratch, rect, true);
    canvas_fill(&canvas, &layout, map->background);
    for (size_t i = 0; i < rect_area(rect); i++) {
        bool wet = is_open_water(canvas.body[i]) && alpha_of(canvas.over[i]) < 255;
        overview.samples[i] = wet ? (struct sighting){canvas.under[i], canvas.body[i]}
                                  : (struct sighting){canvas.over[i]};
    }
    mark_built(scratch, &overview, map, stamps, &layout);
    scope_destroy(scratch);
    return overview;
}
