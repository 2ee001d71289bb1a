#include "render/prepare/banks.h"

#include "render/find/shades.h"
#include "render/paint/blend.h"
#include "render/water/distance.h"
#include "render/water/draw_list.h"

enum {
    GLOW_STEPS = 4,
    GLOW_OPACITY = 150
};

/* What a pixel is taken for, in the search for a rim. */
enum {
    OTHER,
    WATER,
    TONE, /* of the water, and not yet reached from it */
    NEAR,
    WIDE /* part of something else of that tone, such as the sky */
};

/* One body and its surroundings, in pixels that are no finer than the art's. */
struct banks {
    struct scope *scratch;
    struct canvas canvas;
    double density, art_density; /* to a pixel of the map, and to one of the art */
    uint8_t *kinds;
};

VECTOR_TYPE(pixel_list, size_t);

/* Spreads from these pixels through those of one kind, and returns the last that it turned. */
static struct pixel_list spread(const struct banks *banks, struct pixel_list front, int steps,
                                uint8_t from, uint8_t to) {
    const struct rect all = {0, 0, banks->canvas.rect.width, banks->canvas.rect.height};
    for (int step = 0; step < steps; step++) {
        struct pixel_list next = {0};
        vector_each (at, &front) {
            const struct rect around =
                rect_intersect(all, (struct rect){(int)(*at % (size_t)all.width) - 1,
                                                  (int)(*at / (size_t)all.width) - 1, 3, 3});
            rect_each (x, y, around)
                if (banks->kinds[rect_index(all, x, y)] == from) {
                    banks->kinds[rect_index(all, x, y)] = to;
                    vector_push(banks->scratch, &next, rect_index(all, x, y));
                }
        }
        front = next;
    }
    return front;
}

static struct image *blank_image(struct scope *scope, const struct banks *banks) {
    return image_create(scope, banks->canvas.rect.width, banks->canvas.rect.height);
}

/* Art in a tone of the water that touches it, and ends within `width` of it. */
static struct image *find_rim(struct scope *scope, const struct banks *banks, pixel water,
                              double width) {
    const struct canvas *canvas = &banks->canvas;
    const size_t area = rect_area(canvas->rect), row = (size_t)canvas->rect.width;
    pixel last = 0;
    uint8_t kind = OTHER, *kinds = banks->kinds;
    for (size_t i = 0; i < area; i++) {
        if (canvas->over[i] != last) {
            last = canvas->over[i];
            kind = alpha_of(last) == 255 && is_tone_of(water, last) ? TONE : OTHER;
        }
        kinds[i] = kinds[i] == WATER ? WATER : kind;
    }
    struct pixel_list edge = {0};
    for (size_t i = 0; i < area; i++)
        if (kinds[i] == WATER &&
            ((i && kinds[i - 1] == TONE) || (i + 1 < area && kinds[i + 1] == TONE) ||
             (i >= row && kinds[i - row] == TONE) || (i + row < area && kinds[i + row] == TONE)))
            vector_push(banks->scratch, &edge, i);
    const int steps = ceil_int(width * banks->art_density);
    struct pixel_list beyond = spread(banks, spread(banks, edge, steps, TONE, NEAR), 1, TONE, WIDE);
    spread(banks, beyond, 2 * steps, NEAR, WIDE);
    struct image *mask = NULL;
    for (size_t i = 0; i < area; i++)
        if (kinds[i] == NEAR) {
            mask = mask ? mask : blank_image(scope, banks);
            mask->pixels[i] = PIXEL_WHITE;
            kinds[i] = WATER;
        }
    return mask;
}

/* The way from the land to the water is that to the shore, with the two swapped. */
static struct image *paint_glow(struct scope *scope, const struct banks *banks,
                                const struct settings *settings) {
    const struct canvas *canvas = &banks->canvas;
    pixel by_distance[UINT8_MAX + 1] = {0};
    for (int i = 1; i <= UINT8_MAX; i++) {
        double near = fmax(1 - (i - 1.0) / SHORE_STEPS / settings_number(settings, GLOW_REACH), 0);
        double level = ceil(pow(near, 1.6) * GLOW_STEPS) / GLOW_STEPS;
        int channels[4];
        for (int channel = 0; channel < 4; channel++)
            channels[channel] = (int)(255 * settings_number(settings, GLOW_RED + channel));
        int alpha = (int)(channels[3] * settings_number(settings, GLOW_STRENGTH) * pow(level, 1.3));
        by_distance[i] = alpha ? rgba(channels[0], channels[1], channels[2], alpha) : 0;
    }
    for (size_t i = 0; i < rect_area(canvas->rect); i++)
        canvas->body[i] = banks->kinds[i] != WATER;
    measure_shore(banks->scratch, canvas, banks->art_density);
    struct image *light = blank_image(scope, banks);
    for (size_t i = 0; i < rect_area(canvas->rect); i++)
        light->pixels[i] = by_distance[alpha_of(canvas->under[i])];
    return light;
}

static struct stamp stamp_of(struct scope *scope, const struct banks *banks,
                             const struct image *image, int body) {
    const struct rect rect = banks->canvas.rect;
    const double size = 1 / banks->density;
    return (struct stamp){{tile_create(scope, image, image_rect(image)),
                           transform_then(translation(rect.x, rect.y), scaling(size, size)),
                           body ? 0 : PIXEL_WHITE},
                          (uint8_t)body,
                          ROLE_FLAT,
                          .layer = UINT32_MAX};
}

static void add_banks(struct scope *scope, const struct prepared_scene *prepared, int body,
                      struct stamps *stamps) {
    const struct map *map = prepared->scene->map;
    const struct settings *settings = &prepared->scene->bodies.items[body - 1].settings;
    double rim =
        settings_number(settings, TINT_ALPHA) > 0 ? settings_number(settings, TINT_RIM) : 0;
    double reach = settings_number(settings, GLOW_REACH);
    if (rim + reach == 0)
        return;
    const double shown = prepared->camera.projection.density, art = fmax(prepared->art_pixel, 1);
    const double density = fmin(shown, 1 / art);
    struct rect area = body_bounds(map, &prepared->waters.stamps, body);
    if (!(prepared->fields & FIELD_POOLS)) /* which are measured over the whole map */
        area = rect_intersect(
            area, rect_grow(rect_scale(prepared->window, 1 / shown), ceil_int(reach * art)));
    if (rect_is_empty(area))
        return;
    area = rect_intersect(rect_grow(area, ceil_int((rim + reach + 1) * art)), map_rect(map));
    struct banks banks = {scope_create_child(scope), .density = density,
                          .art_density = density * art};
    banks.canvas =
        paint_map(banks.scratch, map, &prepared->waters.stamps, density, rect_scale(area, density));
    banks.kinds = scope_reserve(banks.scratch, rect_area(banks.canvas.rect), 1);
    for (size_t i = 0; i < rect_area(banks.canvas.rect); i++) {
        bool shows =
            (banks.canvas.body[i] & BODY_NUMBER) == body && alpha_of(banks.canvas.over[i]) < 128;
        banks.kinds[i] = shows ? WATER : OTHER;
    }
    const struct image *mask =
        rim > 0 ? find_rim(scope, &banks, prepared->water_colors[body - 1].typical, rim) : NULL;
    if (mask)
        vector_push(scope, stamps, stamp_of(scope, &banks, mask, body));
    if (reach > 0) {
        /* Multiplying colours bright art and keeps its contrast; screening shows in the dark. */
        struct stamp light = stamp_of(scope, &banks, paint_glow(scope, &banks, settings), 0);
        light.item.tint = with_alpha(PIXEL_WHITE, GLOW_OPACITY);
        light.item.mode = BLEND_MULTIPLY;
        vector_push(scope, stamps, light);
        light.item.mode = BLEND_SCREEN;

        vector_push(scope, stamps, light);
    }
    scope_destroy(banks.scratch);
}

struct stamps banks_create(struct scope *scope, const struct prepared_scene *prepared) {
    struct stamps stamps = {0};
    for (size_t i = 0; prepared->waters.any && i < prepared->scene->bodies.count; i++)
        add_banks(scope, prepared, (int)i + 1, &stamps);
    return stamps;
}
