#include "render/find/pool.h"

#include "render/find/shades.h"

enum {
    AIR_PLACES = 5,
    ALIKE = 30 /* colours that are no further apart are one material */
};

static bool is_like(struct spot a, struct spot b) {
    return (alpha_of(a.color) < LEAST_ALPHA) == (alpha_of(b.color) < LEAST_ALPHA) &&
           color_distance(a.color, b.color) <= ALIKE;
}

static bool is_ground(struct spot air, struct spot spot) {
    return !is_like(air, spot) && looks_like_earth(spot.color);
}

/* Air lies behind the water. On the water's own layer, ground or a paler band of sky is not air. */
static bool is_air(const struct survey *survey, const struct region *region, struct spot spot) {
    const struct layer *layer = survey->sources[spot.stamp]->layer, *own = region->source->layer;
    if (!layer || !own)
        return own && !spot.wet;
    return layer < own || (layer == own && !looks_like_earth(spot.color) &&
                           !is_shade_of(region->color, spot.color));
}

/* Takes what lies above `column` for the air. */
static struct pool_shape measure_patch(const struct survey *survey, const struct region *region,
                                       const struct patch *patch, int column) {
    /* Half a tile is past the crests of waves, and past a wall's outline. */
    const int reach = divide_up(survey->map->tile_height, 2 * survey->step) + 1;
    const struct rect box = patch->bounds;
    if (box.y < reach)
        return (struct pool_shape){0};
    const struct spot air = survey_spot(survey, column, box.y - reach);
    const int level = box.y + min_int(reach, box.height) - 1;
    double open = 0, walls = 0, ends = 0;
    for (const struct flood_run *run = patch->runs; run < patch->runs + patch->run_count; run++) {
        for (int x = run->x; run->y == level && x < run->x + run->length; x++) {
            const struct spot above = survey_spot(survey, x, box.y - reach);
            bool covered = false;
            for (int y = box.y - reach; y < level; y++)
                covered |= is_ground(air, survey_spot(survey, x, y));
            open += !covered && is_like(air, above) && is_air(survey, region, above);
        }
        const int beside[] = {run->x - reach, run->x + run->length - 1 + reach};
        for (size_t i = 0; i < COUNT(beside); i++)
            if (rect_holds(survey->grid, beside[i], run->y)) {
                ends++;
                walls += !is_like(air, survey_spot(survey, beside[i], run->y));
            }
    }
    const double surface = open / box.width;
    return (struct pool_shape){surface, ends ? clamp(2 * walls / ends - 1, 0, surface) : NAN};
}

struct pool_shape pool_measure(const struct survey *survey, const struct region *region) {
    struct pool_shape sum = {0};
    vector_each (patch, &region->patches) {
        /* An island or a tree may stand at any one place, so the air is sought at several. */
        struct pool_shape best = {0};
        for (int i = 1; i <= AIR_PLACES; i++) {
            int column = patch->bounds.x + patch->bounds.width * i / (AIR_PLACES + 1);
            struct pool_shape shape = measure_patch(survey, region, patch, column);
            best = shape.surface > best.surface ? shape : best;
        }
        const double share = (double)patch->area / (double)region->area;
        sum.surface += share * best.surface;
        sum.held += share * best.held;
    }
    return sum;
}
