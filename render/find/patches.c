#include "render/find/patches.h"

#include "render/find/shades.h"
#include "render/water/flood.h"

#include <stdlib.h>

enum {
    PICTURE_SAMPLES = 256, /* along a plain image, unless they would lie too far apart */
    WIDEST_STEP = 8,
    SMALLEST_PATCH = 12,
    PALE = 140,
    NIGHT_BRIGHTNESS = 45,
    CLOSE_COLOR = 12,
    BACKDROP_ROWS = 4,
    OUTWARD_SAMPLES = 3
};

enum {
    DRY,
    BLUE,
    SEEN
};

struct sample_grid {
    struct canvas canvas;
    struct flood flood;
    double density;
    bool selected; /* else the blue is known by its colour alone */
};

/* What lies a little way out from a patch's edge. */
struct surroundings {
    int all, earth, grass;
    int north, south;
    int top, bottom; /* its samples in the map's first and last rows */
};

/* Samples to a pixel. A pond is no larger for lying in a large map, so there are two to a tile. */
static double density_for(const struct map *map) {
    if (map->tile_height)
        return fmin(2.0 / map->tile_height, 1);
    return clamp((double)PICTURE_SAMPLES / max_int(map->width, map->height), 1.0 / WIDEST_STEP,
                 0.5);
}

static struct sample_grid sample_blue(struct scope *scope, const struct map *map,
                                      const struct stamps *stamps, pixel color) {
    double density = density_for(map);
    struct rect area = {0, 0, max_int((int)(map->width * density), 1),
                        max_int((int)(map->height * density), 1)};
    struct canvas canvas = paint_map(scope, map, stamps, density, area);
    bool selected = false;
    vector_each (stamp, stamps)
        selected |= stamp->body != 0;
    for (size_t i = 0; i < rect_area(area); i++)
        canvas.body[i] =
            selected ? (canvas.body[i] & BODY_NUMBER) && alpha_of(canvas.over[i]) < 192
                     : alpha_of(canvas.over[i]) == 255 && is_shade_of(color, canvas.over[i]);
    return (struct sample_grid){
        canvas, {scope, canvas.body, area.width, area.height}, density, selected};
}

/* Past the bank's own outline, if the land is wide enough. */
static void sample_outward(const struct sample_grid *samples, int x, int y, int step_x, int step_y,
                           struct surroundings *around) {
    const struct canvas *canvas = &samples->canvas;
    pixel land = 0;
    for (int i = 1; i <= OUTWARD_SAMPLES; i++) {
        int column = x + i * step_x, row = y + i * step_y;
        if (!rect_holds(canvas->rect, column, row) ||
            *flood_cell(&samples->flood, column, row) != DRY)
            break;
        pixel color = canvas->over[rect_index(canvas->rect, column, row)];
        land = looks_like_earth(land) || !alpha_of(color) ? land : color;
    }
    if (!land)
        return;
    around->all++;
    around->earth += looks_like_earth(land);
    around->grass += looks_like_grass(land);
    around->north += step_y < 0;
    around->south += step_y > 0;
}

static struct surroundings survey(const struct sample_grid *samples) {
    struct surroundings around = {0};
    vector_each (run, &samples->flood.runs) {
        sample_outward(samples, run->x, run->y, -1, 0, &around);
        sample_outward(samples, run->x + run->length - 1, run->y, 1, 0, &around);
        for (int x = run->x; x < run->x + run->length; x++) {
            sample_outward(samples, x, run->y, 0, -1, &around);
            sample_outward(samples, x, run->y, 0, 1, &around);
        }
        around.top += run->y == 0 ? run->length : 0;
        around.bottom += run->y == samples->flood.height - 1 ? run->length : 0;
    }
    return around;
}

/* Open along the top, with the ground below. A sea to the north has that shape too. */
static bool may_be_sky(const struct flood *flood, struct surroundings around,
                       struct evidence evidence) {
    if (around.top * 2 < flood->width)
        return false;
    bool island = around.bottom * 10 >= flood->width * 9 && around.north * 2 >= around.south;
    if (evidence.textured || evidence.named)
        return !island && !(evidence.banked && brightness(evidence.color) < PALE);
    return !island || !evidence.banked;
}

static bool may_be_built(const struct flood *flood, struct surroundings around,
                         struct evidence evidence) {
    struct rect inside = rect_grow((struct rect){0, 0, flood->width, flood->height}, -1);
    bool enclosed = rect_area(rect_intersect(flood->bounds, inside)) == rect_area(flood->bounds);
    bool boxy = flood->area * 100 >= rect_area(flood->bounds) * 88;
    bool pond = evidence.banked && evidence.lowest && around.grass * 10 >= around.all * 8;
    bool laid_on = !evidence.banked && !evidence.lowest;
    return enclosed && (boxy || laid_on) && !pond;
}

static pixel sample_at(const struct sample_grid *samples, int x, int y) {
    return samples->canvas.over[rect_index(samples->canvas.rect, x, y)];
}

/* One flat colour along the bottom, which is how a side view's scenery ends. */
static bool may_be_backdrop(const struct sample_grid *samples, struct surroundings around) {
    const struct flood *flood = &samples->flood;
    if (around.top || around.bottom < flood->width)
        return false;
    int rows = min_int(BACKDROP_ROWS, flood->bounds.height);
    rect_each (x, y, ((struct rect){0, flood->height - rows, flood->width, rows}))
        if (sample_at(samples, x, y) != sample_at(samples, 0, flood->height - 1))
            return false;
    return true;
}

/* Fences and windows are shades of the water too, but hold little of its very colour. */
static bool holds_color(const struct sample_grid *samples, pixel color) {
    size_t close = 0;
    vector_each (run, &samples->flood.runs)
        for (int x = run->x; x < run->x + run->length; x++) {
            int most = 0;
            for (int i = 0; i < 3; i++)
                most = max_int(
                    most, abs(channel_of(sample_at(samples, x, run->y), i) - channel_of(color, i)));
            close += most <= CLOSE_COLOR;
        }
    return close * 4 >= samples->flood.area;
}

static bool is_water(const struct sample_grid *samples, struct surroundings around,
                     struct evidence evidence) {
    const struct flood *flood = &samples->flood;
    if (!samples->selected && !holds_color(samples, evidence.color))
        return false;
    /* Caves and night skies are dark blue too, but do not lie in a meadow. */
    if (brightness(evidence.color) <= NIGHT_BRIGHTNESS &&
        !(evidence.banked && evidence.textured && around.earth * 10 >= around.all * 9 &&
          around.grass * 4 > around.all))
        return false;
    /* A blockout's flat blue has only its place to go by: set into the ground, amid grass. */
    bool bare = !evidence.animated && !evidence.textured && !evidence.banked && !evidence.named;
    if (bare &&
        (!evidence.lowest || around.top || around.bottom || around.grass * 10 < around.all * 9))
        return false;
    if (evidence.animated)
        return around.earth * 4 >= around.all || evidence.banked;
    return around.all && around.earth * 10 >= around.all * 6 &&
           !may_be_sky(flood, around, evidence) && !may_be_built(flood, around, evidence);
}

static struct point middle_of(const struct sample_grid *samples) {
    const struct flood_run *longest = samples->flood.runs.items;
    vector_each (run, &samples->flood.runs)
        longest = run->length > longest->length ? run : longest;
    int x = longest->x + longest->length / 2;
    return (struct point){floor((x + 0.499) / samples->density),
                          floor((longest->y + 0.499) / samples->density)};
}

struct verdict patches_judge(struct scope *scope, const struct map *map,
                             const struct stamps *stamps, struct evidence evidence) {
    struct sample_grid samples = sample_blue(scope, map, stamps, evidence.color);
    struct verdict verdict = {0};
    size_t blue = 0, water = 0;
    rect_each (x, y, samples.canvas.rect) {
        if (*flood_cell(&samples.flood, x, y) != BLUE)
            continue;
        flood_fill(&samples.flood, x, y, SEEN);
        blue += samples.flood.area;
        if (samples.flood.area < SMALLEST_PATCH)
            continue;
        struct surroundings around = survey(&samples);
        /* The other patches of its colour are more of the same scenery. */
        if (!samples.selected && may_be_backdrop(&samples, around))
            return (struct verdict){0};
        if (!is_water(&samples, around, evidence))
            continue;
        water += samples.flood.area;
        vector_push(scope, &verdict.points, middle_of(&samples));
    }
    verdict.share = blue ? (double)water / (double)blue : 0;
    return verdict;
}
