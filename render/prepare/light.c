#include "render/prepare/light.h"

#include "render/base/limits.h"
#include "render/base/parallel.h"
#include "render/paint/blend.h"
#include "render/prepare/as_glsl.h"

#include <stdlib.h>

static vec4 light_ambient(int hour);
static vec4 light_shadow(int hour);
static float light_channel(vec4 parts, vec4 mixes);
static vec4 light_grade(int hour, vec4 own, vec4 lamps);

#include "shaders/library/fields/light.glsl"

enum {
    GLOW_STEPS = 4,    /* on pixel art */
    STREAK_LENGTH = 4, /* in radii */
};

static vec4 as_vector(pixel color) {
    const float unit = 1.0F / 255;
    return vec4((float)channel_of(color, 0) * unit, (float)channel_of(color, 1) * unit,
                (float)channel_of(color, 2) * unit, 1);
}

static int as_byte(float value) {
    return (int)(value * 255 + 0.5F);
}

void light_apply(const struct prepared_scene *prepared, const struct canvas *canvas,
                 struct rect area) {
    const struct light *light = &prepared->scene->light;
    const pixel *glows = prepared->planes[PLANE_LAMPS];
    if (light->time == LIGHT_DAY && !glows)
        return;
    rect_each (x, y, area) {
        pixel *color = &canvas->over[rect_index(canvas->rect, x, y)];
        if (!alpha_of(*color))
            continue;
        pixel lamps = glows ? glows[rect_index(prepared->window, x, y)] : 0;
        vec4 lit = light_grade((int)light->time, as_vector(*color), as_vector(lamps));
        *color = rgba(as_byte(lit.x), as_byte(lit.y), as_byte(lit.z), alpha_of(*color));
    }
}

/* From 0 to 1, at an offset from the lamp in radii. */
static double glow_at(struct point away, bool is_stepped) {
    double near = 1 - sqrt(away.x * away.x + away.y * away.y);
    if (near <= 0)
        return 0;
    near = is_stepped ? ceil(near * GLOW_STEPS) / GLOW_STEPS : min(near * 1.2, 1);
    return near * (0.45 + 0.55 * near);
}

/* Likewise. It runs down the picture, and widens as it fades. */
static double streak_at(struct point away) {
    double down = away.y / STREAK_LENGTH;
    if (down <= 0 || down >= 1)
        return 0;
    double middle = 1 - fabs(away.x) / (0.24 + 0.3 * down);
    return max(middle, 0) * min(down * 16, 1) * (1 - down * down) * (1 - 0.4 * down);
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

void light_paint_planes(struct scope *scope, struct prepared_scene *prepared) {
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

double light_open_water_x(struct scope *scope, const struct prepared_scene *prepared) {
    enum {
        SAMPLES = 40, /* each way */
        REACH = 4     /* columns that count to either side */
    };
    const struct map *map = prepared->scene->map;
    const struct probe *probe = prepared->world.map
                                    ? prepared->world.map
                                    : probe_create(scope, map, &prepared->waters.stamps);
    const struct point step = {(double)map->width / SAMPLES, (double)map->height / SAMPLES};
    double scores[SAMPLES] = {0};
    rect_each (x, y, ((struct rect){0, 0, SAMPLES, SAMPLES})) {
        struct probed probed =
            probe_at(probe, (struct point){(x + 0.5) * step.x, (y + 0.5) * step.y});
        if (!is_open_water(probed.body) || alpha_of(probed.over) == 255)
            continue;
        for (int near = max(x - REACH, 0); near <= min(x + REACH, SAMPLES - 1); near++)
            scores[near] += REACH + 1 - abs(near - x);
    }
    /* The middle is preferred, so that a sea around an island does not put it at the very edge. */
    int best = 0;
    for (int x = 0; x < SAMPLES; x++) {
        scores[x] *= 1 - 0.6 * fabs((x + 0.5) / SAMPLES - 0.5);
        best = scores[x] > scores[best] ? x : best;
    }
    return (best + 0.5) * step.x;
}
