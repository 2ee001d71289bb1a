#include "render/prepare/lamps.h"

#include "render/base/limits.h"
#include "render/base/parallel.h"
#include "render/paint/blend.h"

#include <math.h>

enum {
    GLOW_STEPS = 4,    /* on pixel art */
    STREAK_LENGTH = 4, /* in radii */
};

/* From 0 to 1, at an offset from the lamp in radii. */
static double glow_at(struct point away, bool is_stepped) {
    double near = 1 - sqrt(away.x * away.x + away.y * away.y);
    if (near <= 0)
        return 0;
    near = is_stepped ? ceil(near * GLOW_STEPS) / GLOW_STEPS : fmin(near * 1.2, 1);
    return near * (0.45 + 0.55 * near);
}

/* Likewise. It runs down the picture, and widens as it fades. */
static double streak_at(struct point away) {
    double down = away.y / STREAK_LENGTH;
    if (down <= 0 || down >= 1)
        return 0;
    double middle = 1 - fabs(away.x) / (0.24 + 0.3 * down);
    return fmax(middle, 0) * fmin(down * 16, 1) * (1 - down * down) * (1 - 0.4 * down);
}

/* Lights add up, but never beyond white. */
static pixel add_glow(pixel glow, pixel color, int amount) {
    return ~blend_tint(~glow, ~blend_mix(0, color, amount));
}

static pixel add_streak(pixel streak, pixel color, int amount) {
    return amount > alpha_of(streak) ? with_alpha(color, amount) : streak;
}

struct lamp_painting {
    const struct prepared_scene *prepared;
    pixel *glows, *streaks; /* no streaks where there is no water */
    const struct rect *bounds;
    struct bins bins;
};

static void paint_lamp(const struct lamp_painting *painting, const struct lamp *lamp,
                       struct rect area) {
    const struct prepared_scene *prepared = painting->prepared;
    const double cell = 1 / prepared->camera.projection.density, grid = prepared->art_pixel;
    const int alpha = alpha_of(lamp->color);
    rect_each (x, y, area) {
        struct point at = {(x + 0.5) * cell, (y + 0.5) * cell};
        if (grid > cell)
            at = (struct point){(floor(at.x / grid) + 0.5) * grid,
                                (floor(at.y / grid) + 0.5) * grid};
        struct point away = {(at.x - lamp->at.x) / lamp->radius,
                             (at.y - lamp->at.y) / lamp->radius};
        size_t i = rect_index(prepared->window, x, y);
        int glow = away.y < 1 ? (int)(glow_at(away, grid > 0) * alpha) : 0;
        if (glow)
            painting->glows[i] = add_glow(painting->glows[i], lamp->color, glow) | PIXEL_BLACK;
        if (painting->streaks)
            painting->streaks[i] =
                add_streak(painting->streaks[i], lamp->color, (int)(streak_at(away) * alpha));
    }
}

static void paint_band(void *context, int row) {
    const struct lamp_painting *painting = context;
    const struct prepared_scene *prepared = painting->prepared;
    for (int column = 0; column < painting->bins.columns; column++) {
        struct bin bin = bins_get(&painting->bins, column, row, prepared->window);
        for (const uint32_t *i = bin.first; i < bin.end; i++)
            paint_lamp(painting, &prepared->scene->light.lamps.items[*i],
                       rect_intersect(painting->bounds[*i], bin.part));
    }
}

static struct rect lamp_bounds(const struct prepared_scene *prepared, const struct lamp *lamp) {
    const int radius = ceil_int(lamp->radius) + 1 + prepared->art_pixel;
    struct rect reach = {floor_int(lamp->at.x) - radius, floor_int(lamp->at.y) - radius, 2 * radius,
                         radius + radius * (prepared->waters.any ? STREAK_LENGTH : 1)};
    return rect_intersect(rect_scale(reach, prepared->camera.projection.density), prepared->window);
}

/* After dark, a liquid's glow is a lamp too, or the grade would put it out. */
static struct stamps liquid_glows(struct scope *scope, const struct prepared_scene *prepared) {
    struct stamps glows = {0};
    vector_each (stamp, &prepared->banks)
        if (stamp->item.mode == BLEND_SCREEN && prepared->scene->light.time != LIGHT_DAY) {
            struct stamp glow = *stamp;
            glow.item.tint = PIXEL_WHITE;
            vector_push(scope, &glows, glow);
        }
    return glows;
}

void lamps_paint_planes(struct scope *scope, struct prepared_scene *prepared) {
    const struct light *light = &prepared->scene->light;
    struct rect *bounds = NEW(scope, struct rect, light->lamps.count);
    double work = 0;
    for (size_t i = 0; i < light->lamps.count; i++) {
        bounds[i] = lamp_bounds(prepared, &light->lamps.items[i]);
        work += (double)rect_area(bounds[i]);
    }
    const struct stamps glows = liquid_glows(scope, prepared);
    if (work == 0 && !glows.count) {
        prepared->fields &= ~(unsigned)FIELD_LIGHT;
        return;
    }
    limit_check(scope, LIMIT_WORK, work, (struct place){.pointer = "/light/lamps"});
    const size_t area = rect_area(prepared->window);
    struct lamp_painting painting = {
        prepared, NEW(scope, pixel, area), prepared->waters.any ? NEW(scope, pixel, area) : NULL,
        bounds, bins_create(scope, bounds, light->lamps.count, prepared->window, BIN_SIZE)};
    if (glows.count) {
        const struct canvas canvas = {prepared->window, painting.glows};
        const struct layout layout =
            layout_create(scope, &glows, &prepared->camera.projection, prepared->window);
        canvas_clear(&canvas, prepared->window, PIXEL_BLACK);
        canvas_paint(&canvas, prepared->window, &layout, NULL);
    }
    parallel_for(divide_up(prepared->window.height, BIN_SIZE), paint_band, &painting);
    prepared->planes[PLANE_LAMPS] = painting.glows;
    prepared->planes[PLANE_STREAKS] = painting.streaks;
}
