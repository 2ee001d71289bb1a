#include "api/sketch/plants.h"

#include "render/base/random.h"

#include <string.h>

/* A ball of leaves. `tone` is the place in the ramp of its dark side. */
struct clump {
    double x, y, radius;
    int tone;
};

static void draw_leaf(struct canvas *canvas, int x, int y, char ink) {
    canvas_fill(canvas, (struct rect){x - 1, y - 1, 3, 2}, ink);
    canvas_fill(canvas, (struct rect){x - 1 + (x * 2 > canvas->width), y + 1, 2, 1}, ink);
}

/* A flattened disc with leaves around its rim. */
static void draw_foliage(struct canvas *canvas, struct point at, double radius, char ink,
                         uint32_t seed) {
    const double flatten = 0.85, leaf_spacing = 5;
    for (int y = floor_int(at.y - radius); y <= at.y + radius; y++)
        for (int x = floor_int(at.x - radius); x <= at.x + radius; x++) {
            double dx = x - at.x, dy = (y - at.y) / flatten;
            if (sqrt(dx * dx + dy * dy) < radius - 1)
                canvas_put(canvas, x, y, ink);
        }
    int leaves = ceil_int(radius * TAU / leaf_spacing);
    for (int i = 0; i < leaves; i++) {
        double angle = (i + random_unit(seed, 99)) * TAU / leaves;
        double reach = radius - 1.2 + 1.5 * random_unit(seed, (uint32_t)i);
        draw_leaf(canvas, floor_int(at.x + reach * cos(angle) + 0.5),
                  floor_int(at.y + reach * sin(angle) * flatten + 0.5), ink);
    }
}

/* Single leaves that catch the light, each a tone above what lies under it. */
static void draw_flecks(struct canvas *canvas, struct clump clump, const char *ramp,
                        uint32_t seed) {
    const double golden_angle = 2.39996;
    int count = floor_int(clump.radius * clump.radius / 8);
    for (int i = 1; i < count; i++) {
        double reach = clump.radius * 0.85 * sqrt((double)i / count),
               angle = i * golden_angle + seed;
        int x = floor_int(clump.x + reach * cos(angle)),
            y = floor_int(clump.y + 0.85 * reach * sin(angle));
        const char *under = strchr(ramp, canvas_get(canvas, x, y));
        if (!under || !under[0] || !under[1])
            continue;
        canvas_fill(canvas, (struct rect){x, y, 2, 1}, under[1]);
        canvas_put(canvas, x + (x * 2 > canvas->width ? 1 : 0), y + 1, under[1]);
    }
}

/* Each lighter tone is smaller and nearer the light. Later clumps lie in front. */
static void draw_clumps(struct canvas *canvas, const struct clump *clumps, size_t count,
                        const char *ramp) {
    static const double sizes[] = {1, 0.8, 0.56, 0.27};
    for (size_t i = 0; i < count; i++) {
        for (int step = 0; step < (int)COUNT(sizes); step++) {
            struct clump clump = clumps[i];
            double shift = clump.radius * (1 - sizes[step]);
            draw_foliage(canvas, (struct point){clump.x - 0.45 * shift, clump.y - 0.7 * shift},
                         clump.radius * sizes[step], ramp[max_int(clump.tone + step, 0)],
                         random_at(7, (int)i, step));
        }
        draw_flecks(canvas, clumps[i], ramp, (uint32_t)i);
    }
}

/* A canvas with a trunk at the middle of its bottom edge. */
static struct canvas plant_trunk(struct scope *scope, int width, int height, size_t kind) {
    struct canvas canvas = canvas_create(scope, width, height);
    const struct canvas *trunk = &canvases_load(scope, "trunks", 1).items[kind];
    canvas_stamp(&canvas, trunk, (width - trunk->width) / 2, height - trunk->height);
    return canvas;
}

struct canvas grow_tree(struct scope *scope) {
    static const struct clump clumps[] = {
        {25, 33, 14, -2}, {32, 14, 10, 1}, {21, 11, 11, 2}, {39, 26, 9, 0}, {11, 21, 10, 2},
        {37, 36, 9, 0},   {27, 24, 11, 1}, {9, 33, 8, 1},   {25, 38, 8, 0}, {18, 31, 8, 1},
    };
    struct canvas canvas = plant_trunk(scope, 50, 62, 0);
    draw_clumps(&canvas, clumps, COUNT(clumps), RAMP_LEAF);
    return canvas;
}

struct canvas grow_maple(struct scope *scope) {
    static const struct clump clumps[] = {
        {22, 32, 12, -1}, {21, 9, 9, 2}, {31, 19, 9, 1}, {13, 18, 9, 2}, {35, 31, 8, 0},
        {23, 23, 9, 2},   {9, 30, 8, 1}, {27, 35, 8, 1}, {16, 35, 7, 1},
    };
    struct canvas canvas = plant_trunk(scope, 44, 58, 0);
    draw_clumps(&canvas, clumps, COUNT(clumps), RAMP_AUTUMN);
    return canvas;
}

struct canvas grow_bush(struct scope *scope) {
    static const struct clump clumps[] = {
        {13, 7, 7, 2}, {20, 12, 6, 1}, {6, 12, 6, 2}, {13, 14, 6, 1}};
    static const int berries[][2] = {{9, 9}, {17, 6}, {21, 12}, {13, 14}, {5, 14}};
    struct canvas canvas = canvas_create(scope, 27, 20);
    draw_clumps(&canvas, clumps, COUNT(clumps), RAMP_LEAF);
    for (size_t i = 0; i < COUNT(berries); i++) {
        canvas_fill(&canvas, (struct rect){berries[i][0], berries[i][1], 2, 2}, 'v');
        canvas_put(&canvas, berries[i][0], berries[i][1], 'P');
    }
    return canvas;
}

/* A skirt of boughs that fan out from `top` and end in points, and the shadow under them. */
static void draw_tier(struct canvas *canvas, int top, int height, int reach) {
    const double boughs = reach / 4.6;
    for (int x = 0; x < canvas->width; x++)
        for (int y = 0; y < height + 6; y++) {
            double down = (y + 1.0) / height;
            double across = (x + 0.5 - canvas->width / 2.0) / (reach * down * (0.6 + 0.4 * down));
            double bough = across * boughs + 0.5, side = bough - floor(bough) - 0.5;
            double hem = height * (1.12 - 0.16 * across * across) - 8 * fabs(side);
            double light = 2.1 - 1.3 * across + 1.1 * down - 1.5 * fabs(side + 0.15);
            if (fabs(across) > 1)
                continue;
            if (y < hem)
                canvas_put(canvas, x, top + y, RAMP_NEEDLE[clamp_int(floor_int(light + 1), 2, 5)]);
            else if (y < hem + 2.5 && canvas_get(canvas, x, top + y))
                canvas_put(canvas, x, top + y, RAMP_NEEDLE[1]);
        }
}

struct canvas grow_pine(struct scope *scope) {
    static const int tiers[][3] = {{25, 27, 20}, {16, 24, 17}, {7, 21, 13}, {-2, 18, 9}};
    struct canvas canvas = plant_trunk(scope, 40, 64, 1);
    for (size_t i = 0; i < COUNT(tiers); i++)
        draw_tier(&canvas, tiers[i][0], tiers[i][1], tiers[i][2]);
    return canvas;
}
