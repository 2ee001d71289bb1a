/* The measurements that tell a map's view. Distances are in samples of the overview. */
#include "render/find/inventory.h"
#include "render/find/view.h"
#include "render/find/words.h"

enum {
    ALIKE = 30, /* colours that are no further apart are one material */
    DARK = 60,
    LEDGE_DEPTH = 4
};

static const char side_words[] =
    " sky cloud parallax platform platformer sidescroller sideview ladder rope spike jump gravity "
    "oneway trampoline slope ceiling stalactite ";
static const char top_words[] =
    " roof rooftop road path street overworld topdown overhead rpg fringe floor terrain shore "
    "beach farm town village furniture carpet interior cliff ";

/* 0 up to `low`, and 1 from `high` on. */
static double ramp(double value, double low, double high) {
    return clamp((value - low) / (high - low), 0, 1);
}

static double share(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

static pixel color_at(const struct overview *overview, int x, int y) {
    return overview_at(overview, x, y)->color;
}

static bool alike(pixel a, pixel b) {
    return color_distance(a, b) <= ALIKE;
}

/* Far cheaper than `looks_like_grass`, which matters for every sample. */
static bool is_green(pixel color) {
    int green = channel_of(color, 1);
    return green > channel_of(color, 0) && green > channel_of(color, 2) + 12;
}

static double names_with(const struct map *map, const struct inventory *inventory,
                         const char *words) {
    int count = 0;
    vector_each (layer, &map->layers)
        count += name_has_word(layer->name, words);
    vector_each (mark, &inventory->marks)
        count += name_has_word(mark->name, words);
    return count / (count + 1.0);
}

static double parallax(const struct map *map) {
    vector_each (layer, &map->layers)
        if (layer->has_parallax && !layer->hidden)
            return 1;
    return 0;
}

static bool is_airy(const struct sighting *sample) {
    const pixel color = sample->color;
    return !sample->body &&
           (alpha_of(color) < LEAST_ALPHA ||
            (channel_of(color, 2) > channel_of(color, 0) + 12 &&
             channel_of(color, 2) > channel_of(color, 1) - 40 && brightness(color) > DARK));
}

/* How much of a row is empty or blue, and smooth. */
static double openness(const struct overview *overview, int y) {
    int count = 0;
    for (int x = 0; x < overview->rect.width; x++)
        count += is_airy(overview_at(overview, x, y)) &&
                 alike(color_at(overview, x, y), color_at(overview, x + 1, y));
    return share(count, overview->rect.width);
}

static double sky(const struct overview *overview) {
    const int last = overview->rect.height - 1;
    double top = 0, bottom = 1;
    for (int i = 0; i < 4; i++) {
        top += openness(overview, i * last / 16) / 4;
        bottom = fmin(bottom, openness(overview, last - i * last / 16));
    }
    return ramp(top - bottom, 0.2, 0.7);
}

/* The void around a dungeon has nothing on one side of it, and does not count. */
static double air(const struct overview *overview) {
    const struct rect rect = overview->rect;
    int count = 0;
    for (int x = 0; x < rect.width; x++)
        for (int y = 0, gap = -1; y < rect.height; y++) {
            const struct sighting *sample = overview_at(overview, x, y);
            count += sample->built && gap > 0 ? gap : 0;
            gap = sample->built || sample->body ? 0 : gap + (gap >= 0);
        }
    return ramp(share(count, (double)rect_area(rect)), 0.03, 0.2);
}

static double bands(const struct overview *overview) {
    const struct rect rect = overview->rect;
    const int reach = max_int(min_int(rect.width, rect.height) / 4, 1);
    int across = 0, down = 0;
    rect_each (x, y, ((struct rect){0, 0, rect.width - reach, rect.height - reach})) {
        across += !alike(color_at(overview, x, y), color_at(overview, x + reach, y));
        down += !alike(color_at(overview, x, y), color_at(overview, x, y + reach));
    }
    return ramp(share(down - across, down), 0.1, 0.4);
}

static void measure_colors(const struct overview *overview, double *signs) {
    int land = 0, green = 0, lawn = 0, strips = 0, dark = 0, floors = 0, ceilings = 0;
    rect_each (x, y, overview->rect) {
        const struct sighting *sample = overview_at(overview, x, y);
        if (sample->body || alpha_of(sample->color) < LEAST_ALPHA)
            continue;
        const pixel above = color_at(overview, x, y - LEDGE_DEPTH),
                    below = color_at(overview, x, y + LEDGE_DEPTH);
        const int light = brightness(sample->color);
        land++;
        dark += light < DARK;
        if (light > max_int(brightness(above), brightness(below)) + ALIKE) {
            floors += brightness(above) > brightness(below) + 4;
            ceilings += brightness(below) > brightness(above) + 4;
        }
        if (!is_green(sample->color))
            continue;
        green++;
        lawn += is_green(above) && is_green(below) && !is_airy(sample);
        strips += !is_green(above) && !is_green(below) && is_green(color_at(overview, x + 2, y));
    }
    signs[SIGN_LAWN] = ramp(share(lawn, land), 0.05, 0.3);
    signs[SIGN_GRASSY_LEDGES] = ramp(share(strips, green + 20), 0.15, 0.4);
    signs[SIGN_LIT_LEDGES] = ramp(share(abs(floors - ceilings), floors + ceilings + 50), 0.1, 0.4);
    signs[SIGN_DARKNESS] = ramp(share(dark, land), 0.3, 0.7);
}

static bool is_wet(const struct overview *overview, int x, int y) {
    return overview_at(overview, x, y)->body;
}

/*
 * Whether the edge of the water takes a small step beside (x, y), as a curve does and the foot of a
 * fall does not. `outward` is -1 on top, and 1 below.
 */
static bool steps(const struct overview *overview, int x, int y, int outward) {
    for (int beside = x - 1; beside <= x + 1; beside += 2)
        if (is_wet(overview, beside, y + outward) &&
            !is_wet(overview, beside, y + outward * LEDGE_DEPTH))
            return true;
    return false;
}

/* Goes down each stretch of water in each column, from its top to its bottom. */
static void measure_water(const struct overview *overview, double *signs) {
    double tops = 0, top_steps = 0, bottom_steps = 0, open = 0, banked = 0;
    rect_each (x, y, overview->rect) {
        if (!is_wet(overview, x, y) || is_wet(overview, x, y - 1))
            continue;
        int end = y;
        while (end + 1 < overview->rect.height && is_wet(overview, x, end + 1))
            end++;
        const struct sighting *above = overview_at(overview, x, y - 3),
                              *below = overview_at(overview, x, end + 3);
        tops++;
        top_steps += steps(overview, x, y, -1);
        bottom_steps += steps(overview, x, end, 1);
        open += !above->built && !above->body && below->built;
        banked += alike(above->color, below->color);
    }
    signs[SIGN_LEVEL_WATER] = ramp(share(bottom_steps - 3 * top_steps, tops), 0, 0.05);
    signs[SIGN_SLOPING_WATER] = ramp(share(top_steps, tops), 0.05, 0.25);
    signs[SIGN_AIR_OVER_WATER] = ramp(share(open, tops), 0.1, 0.6);
    signs[SIGN_BANKS_ALL_ROUND] = ramp(share(banked, tops), 0.2, 0.7);
}

struct view_signs view_measure(struct scope *scope, const struct map *map,
                               const struct overview *overview) {
    const struct inventory inventory = inventory_create(scope, map);
    struct view_signs signs = {{
        [SIGN_SIDE_NAMES] = names_with(map, &inventory, side_words),
        [SIGN_TOP_NAMES] = names_with(map, &inventory, top_words),
        [SIGN_PARALLAX] = parallax(map),
        [SIGN_SKY] = sky(overview),
        [SIGN_AIR] = air(overview),
        [SIGN_BANDS] = bands(overview),
    }};
    measure_colors(overview, signs.of);
    measure_water(overview, signs.of);
    return signs;
}
