#include "render/find/survey.h"

#include "render/base/table.h"
#include "render/paint/blend.h"

enum {
    WANTED_SAMPLES = 12000,
    WIDEST_PICTURE_STEP = 8,
    /* Fainter tiles only tint what shows through them. */
    SHOWING_ALPHA = 100,
    /* An image layer that is fainter is a cloud, a shadow or the dark of a cave. */
    SOLID_ALPHA = 192
};

/* A pond is no larger for lying in a large map, so a tile has two samples or more each way. The
 * step is odd, so that they fall all over the tiles. */
static int step_for(const struct map *map) {
    int widest = map->tile_height ? map->tile_height / 2 : WIDEST_PICTURE_STEP;
    int step = min_int((int)sqrt((double)rect_area(map_rect(map)) / WANTED_SAMPLES) + 1, widest);
    return max_int(step - 1, 2) | 1;
}

static int first_sample_from(const struct survey *survey, int place) {
    return divide_up(max_int(place - survey->step / 2, 0), survey->step);
}

static void paint_spot(struct spot *spot, const struct stamp *stamp, uint32_t number, pixel color,
                       int least_alpha) {
    if (stamp->body) {
        if (alpha_of(color))
            *spot = (struct spot){0, spot->stamp, true};
        return;
    }
    color = stamp->item.tint == PIXEL_WHITE ? color : blend_tint(color, stamp->item.tint);
    if (alpha_of(color) >= least_alpha)
        *spot =
            (struct spot){alpha_of(color) == 255 ? color : blend_over(color, spot->color), number};
}

static void paint(const struct survey *survey, const struct stamp *stamp, uint32_t number,
                  int least_alpha) {
    const struct cel *cel = stamp->item.tile->cels;
    struct transform to_map = transform_then(translation(cel->x, cel->y), stamp->item.to_map),
                     to_cel;
    struct rect area =
        transform_bounds(to_map, (struct rect){0, 0, cel->source.width, cel->source.height});
    if (stamp->item.mode != BLEND_NORMAL || !transform_invert(to_map, &to_cel))
        return;
    int left = first_sample_from(survey, area.x), top = first_sample_from(survey, area.y);
    area = rect_intersect(survey->grid,
                          (struct rect){left, top,
                                        first_sample_from(survey, area.x + area.width) - left,
                                        first_sample_from(survey, area.y + area.height) - top});
    rect_each (x, y, area) {
        struct point at = transform_point(
            to_cel, (struct point){survey_pixel(survey, x) + 0.5, survey_pixel(survey, y) + 0.5});
        if (at.x >= 0 && at.y >= 0 && at.x < cel->source.width && at.y < cel->source.height)
            paint_spot(&survey->spots[rect_index(survey->grid, x, y)], stamp, number,
                       cel_pixel(cel, (int)at.x, (int)at.y), least_alpha);
    }
}

static struct source *source_of(struct survey *survey, struct table *by_tile,
                                const struct tile *tile, const struct layer *layer) {
    struct source *source = table_get(by_tile, (uintptr_t)tile);
    if (!source || source->layer != layer) {
        source = NEW(by_tile->scope, struct source, 1);
        *source = (struct source){tile, layer, survey->source_count++};
        table_set(by_tile, (uintptr_t)tile, source);
    }
    return source;
}

struct survey survey_create(struct scope *scope, const struct map *map,
                            const struct water_stamps *known) {
    struct stamps stamps = draw_list_create(scope, map, known);
    struct survey survey = {map, step_for(map), .source_count = 1};
    survey.grid = (struct rect){0, 0, first_sample_from(&survey, map->width),
                                first_sample_from(&survey, map->height)};
    survey.spots = scope_reserve(scope, rect_area(survey.grid), sizeof *survey.spots);
    for (size_t i = 0; i < rect_area(survey.grid); i++)
        survey.spots[i] = (struct spot){map->background};
    survey.sources = NEW(scope, struct source *, stamps.count + 1);
    survey.sources[0] = NEW(scope, struct source, 1);
    struct table by_tile = {.scope = scope};
    for (uint32_t number = 1; number <= stamps.count; number++) {
        const struct stamp *stamp = &stamps.items[number - 1];
        const struct layer *layer = stamp->body ? NULL : &map->layers.items[stamp->layer];
        if (layer && layer->kind == LAYER_OBJECTS)
            continue;
        if (layer)
            survey.sources[number] = source_of(&survey, &by_tile, stamp->item.tile, layer);
        paint(&survey, stamp, number,
              layer && layer->kind == LAYER_TILES ? SHOWING_ALPHA : SOLID_ALPHA);
    }
    for (size_t i = 0; i < rect_area(survey.grid); i++)
        survey.sources[survey.spots[i].stamp]->samples++;
    return survey;
}
