/* Water given as a picture or an outline, whatever the art there shows. */
#include "render/find/select.h"
#include "render/paint/blend.h"

#include <stdlib.h>

enum {
    FLOOD_ALPHA = 216,
    SAMPLES = 5
};

static struct rect within_map(const struct selection *selection, struct rect area) {
    return rect_intersect(area, map_rect(selection->map));
}

/* An outline may mark water that the artist drew, or ask for some where there is none. */
static bool shows_water(struct selection *selection, const struct item *outline, struct rect area) {
    if (!selection->art) {
        struct stamps stamps =
            draw_list_create(selection->scope, selection->map, &(struct water_stamps){0});
        selection->art = probe_create(selection->scope, selection->map, &stamps);
    }
    struct projection projection = map_projection(selection->map);
    struct cel_sampler sampler =
        sampler_create(&(struct stamp){.item = *outline}, outline->tile->cels, &projection);
    int balance = 0;
    rect_each (x, y, ((struct rect){0, 0, SAMPLES, SAMPLES})) {
        struct point at = {area.x + area.width * (x + 0.5) / SAMPLES,
                           area.y + area.height * (y + 0.5) / SAMPLES};
        pixel scratch = 0;
        if (!*sampler_row(&sampler, (int)at.x, (int)at.y, 1, &scratch))
            continue;
        pixel art = probe_at(selection->art, at).over;
        balance += looks_like_water(art) ? 1 : -1;
        selection->grass_share += (double)rect_area(area) * (looks_like_grass(art) ? 1 : -1);
    }
    return balance > 0;
}

/* `layer` is the one that it comes after. */
static bool add_outline(struct selection *selection, struct item outline, size_t layer) {
    struct rect area =
        within_map(selection, transform_bounds(outline.to_map, outline.tile->cels->source));
    if (rect_is_empty(area))
        return false;
    if (!shows_water(selection, &outline, area))
        outline.tint = with_alpha(PLAIN_WATER, FLOOD_ALPHA);
    vector_push(selection->scope, &selection->water_stamps,
                {layer, SIZE_MAX, {.item = outline, .body = selection->body}});
    return true;
}

bool select_rect(struct selection *selection) {
    const double *numbers = selection->selector->numbers;
    struct point corner = {numbers[0], numbers[1]}, size = {numbers[2], numbers[3]};
    return size.x > 0 && size.y > 0 &&
           add_outline(selection, stretched_dot(selection->scope, PIXEL_WHITE, corner, size),
                       selection->map->layers.count);
}

static int compare_numbers(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Fills the pixels whose centres are inside, by the even-odd rule. Says whether there are any. */
static bool fill_polygon(struct scope *scope, const struct image *image, struct rect area,
                         const struct point *corners, size_t count) {
    double *crossings = NEW(scope, double, count);
    bool any = false;
    for (int row = 0; row < area.height; row++) {
        double y = area.y + row + 0.5;
        size_t found = 0;
        for (size_t i = 0; i < count; i++) {
            struct point a = corners[i], b = corners[(i + 1) % count];
            if ((a.y <= y) != (b.y <= y))
                crossings[found++] = a.x + (y - a.y) * (b.x - a.x) / (b.y - a.y) - area.x;
        }
        qsort(crossings, found, sizeof *crossings, compare_numbers);
        for (size_t i = 0; i + 1 < found; i += 2) {
            int start = clamp_int(floor_int(crossings[i] + 0.5), 0, area.width);
            int end = clamp_int(floor_int(crossings[i + 1] + 0.5), 0, area.width);
            fill_row(image_at(image, start, row), PIXEL_WHITE, (size_t)(end - start));
            any |= end > start;
        }
    }
    return any;
}

static bool is_upright_box(const struct point *corners, size_t count) {
    for (size_t i = 0; count == 4 && i < count; i++)
        if ((corners[i].x == corners[(i + 1) % 4].x) == (corners[i].y == corners[(i + 1) % 4].y))
            return false;
    return count == 4;
}

static bool add_polygon(struct selection *selection, const struct point *corners, size_t count,
                        size_t layer) {
    struct rect area = within_map(selection, outline_bounds(corners, count));
    if (rect_is_empty(area))
        return false;
    struct point corner = {area.x, area.y};
    if (is_upright_box(corners, count))
        return add_outline(selection,
                           stretched_dot(selection->scope, PIXEL_WHITE, corner,
                                         (struct point){area.width, area.height}),
                           layer);
    selection_charge(selection, (double)rect_area(area) + (double)count * area.height);
    struct image *image = image_create(selection->scope, area.width, area.height);
    return fill_polygon(selection->scope, image, area, corners, count) &&
           add_outline(selection,
                       (struct item){tile_create(selection->scope, image, image_rect(image)),
                                     translation(corner.x, corner.y), 0},
                       layer);
}

bool select_polygon(struct selection *selection) {
    const struct selector *selector = selection->selector;
    size_t count = selector->count / 2;
    struct point *corners = NEW(selection->scope, struct point, count);
    for (size_t i = 0; i < count; i++)
        corners[i] = (struct point){selector->numbers[2 * i], selector->numbers[2 * i + 1]};
    return add_polygon(selection, corners, count, selection->map->layers.count);
}

static bool names_shapes_of(const struct selector *selector, const struct layer *layer) {
    return layer->kind == LAYER_OBJECTS &&
           ((selector->kind != SELECT_MARK && selector_names(selector, layer->name)) ||
            selector_finds(selector, &layer->marks));
}

bool select_shapes(struct selection *selection) {
    const struct selector *selector = selection->selector;
    bool any = false;
    for (size_t i = 0; i < selection->map->layers.count; i++) {
        const struct layer *layer = &selection->map->layers.items[i];
        bool all = names_shapes_of(selector, layer);
        vector_each (shape, &layer->shapes)
            if (all || (selector->kind != SELECT_LAYER && selector_finds(selector, &shape->marks)))
                any |= add_polygon(selection, shape->corners, (size_t)shape->corner_count, i);
    }
    return any;
}

/* The brightest channel, so that white, red and blue on black all serve. */
static int coverage_of(pixel color) {
    int light = max_int(channel_of(color, 0), max_int(channel_of(color, 1), channel_of(color, 2)));
    return scale_byte(light, alpha_of(color));
}

bool select_mask(struct selection *selection) {
    const struct map *map = selection->map;
    const struct image *mask = selection->selector->mask;
    selection_charge(selection, (double)mask->width * mask->height);
    struct image *coverage = image_create(selection->scope, mask->width, mask->height);
    pixel any = 0;
    for (size_t i = 0; i < rect_area(image_rect(mask)); i++)
        any |= coverage->pixels[i] = with_alpha(0, coverage_of(mask->pixels[i]));
    struct item item = {
        tile_create(selection->scope, coverage, image_rect(coverage)),
        scaling((double)map->width / mask->width, (double)map->height / mask->height), 0};
    if (any)
        vector_push(selection->scope, &selection->water_stamps,
                    {map->layers.count, 0, {.item = item, .body = selection->body}});
    return any;
}
