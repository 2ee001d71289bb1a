#include "api/sketch/plants.h"

#include "render/base/random.h"

#include <string.h>

/* A ball of leaves. `tone` is the place in the ramp of its dark side. */
struct clump {
    double x, y, radius;
    int tone;
};

static void draw_leaf(struct drawing *drawing, int x, int y, char ink) {
    drawing_fill(drawing, (struct rect){x - 1, y - 1, 3, 2}, ink);
    drawing_fill(drawing, (struct rect){x - 1 + (x * 2 > drawing->width), y + 1, 2, 1}, ink);
}

/* A flattened disc with leaves around its rim. */
static void draw_foliage(struct drawing *drawing, struct point at, double radius, char ink,
                         uint32_t seed) {
    const double flatten = 0.85, leaf_spacing = 5;
    for (int y = floor_int(at.y - radius); y <= at.y + radius; y++)
        for (int x = floor_int(at.x - radius); x <= at.x + radius; x++) {
            double dx = x - at.x, dy = (y - at.y) / flatten;
            if (sqrt(dx * dx + dy * dy) < radius - 1)
                drawing_put(drawing, x, y, ink);
        }
    int leaves = ceil_int(radius * TAU / leaf_spacing);
    for (int i = 0; i < leaves; i++) {
        double angle = (i + random_unit(seed, 99)) * TAU / leaves;
        double reach = radius - 1.2 + 1.5 * random_unit(seed, (uint32_t)i);
        draw_leaf(drawing, floor_int(at.x + reach * cos(angle) + 0.5),
                  floor_int(at.y + reach * sin(angle) * flatten + 0.5), ink);
    }
}

/* Single leaves that catch the light, each a tone above what lies under it. */
static void draw_flecks(struct drawing *drawing, struct clump clump, const char *ramp,
                        uint32_t seed) {
    const double golden_angle = 2.39996;
    int count = floor_int(clump.radius * clump.radius / 8);
    for (int i = 1; i < count; i++) {
        double reach = clump.radius * 0.85 * sqrt((double)i / count),
               angle = i * golden_angle + seed;
        int x = floor_int(clump.x + reach * cos(angle)),
            y = floor_int(clump.y + 0.85 * reach * sin(angle));
        const char *under = strchr(ramp, drawing_get(drawing, x, y));
        if (!under || !under[0] || !under[1])
            continue;
        drawing_fill(drawing, (struct rect){x, y, 2, 1}, under[1]);
        drawing_put(drawing, x + (x * 2 > drawing->width ? 1 : 0), y + 1, under[1]);
    }
}

/* Each lighter tone is smaller and nearer the light. Later clumps lie in front. */
static void draw_clumps(struct drawing *drawing, const struct clump *clumps, size_t count,
                        const char *ramp) {
    static const double sizes[] = {1, 0.8, 0.56, 0.27};
    for (size_t i = 0; i < count; i++) {
        for (int step = 0; step < (int)COUNT(sizes); step++) {
            struct clump clump = clumps[i];
            double shift = clump.radius * (1 - sizes[step]);
            draw_foliage(drawing, (struct point){clump.x - 0.45 * shift, clump.y - 0.7 * shift},
                         clump.radius * sizes[step], ramp[max_int(clump.tone + step, 0)],
                         random_at(7, (int)i, step));
        }
        draw_flecks(drawing, clumps[i], ramp, (uint32_t)i);
    }
}

/* A drawing with a trunk at the middle of its bottom edge. */
static struct drawing plant_trunk(struct scope *scope, int width, int height, size_t kind) {
    struct drawing drawing = drawing_create(scope, width, height);
    const struct drawing *trunk = &drawings_load(scope, "trunks", 1).items[kind];
    drawing_stamp(&drawing, trunk, (width - trunk->width) / 2, height - trunk->height);
    return drawing;
}

struct drawing grow_tree(struct scope *scope) {
    static const struct clump clumps[] = {
        {25, 33, 14, -2}, {32, 14, 10, 1}, {21, 11, 11, 2}, {39, 26, 9, 0}, {11, 21, 10, 2},
        {37, 36, 9, 0},   {27, 24, 11, 1}, {9, 33, 8, 1},   {25, 38, 8, 0}, {18, 31, 8, 1},
    };
    struct drawing drawing = plant_trunk(scope, 50, 62, 0);
    draw_clumps(&drawing, clumps, COUNT(clumps), RAMP_LEAF);
    return drawing;
}

struct drawing grow_maple(struct scope *scope) {
    static const struct clump clumps[] = {
        {22, 32, 12, -1}, {21, 9, 9, 2}, {31, 19, 9, 1}, {13, 18, 9, 2}, {35, 31, 8, 0},
        {23, 23, 9, 2},   {9, 30, 8, 1}, {27, 35, 8, 1}, {16, 35, 7, 1},
    };
    struct drawing drawing = plant_trunk(scope, 44, 58, 0);
    draw_clumps(&drawing, clumps, COUNT(clumps), RAMP_AUTUMN);
    return drawing;
}

struct drawing grow_bush(struct scope *scope) {
    static const struct clump clumps[] = {
        {13, 7, 7, 2}, {20, 12, 6, 1}, {6, 12, 6, 2}, {13, 14, 6, 1}};
    static const int berries[][2] = {{9, 9}, {17, 6}, {21, 12}, {13, 14}, {5, 14}};
    struct drawing drawing = drawing_create(scope, 27, 20);
    draw_clumps(&drawing, clumps, COUNT(clumps), RAMP_LEAF);
    for (size_t i = 0; i < COUNT(berries); i++) {
        drawing_fill(&drawing, (struct rect){berries[i][0], berries[i][1], 2, 2}, 'v');
        drawing_put(&drawing, berries[i][0], berries[i][1], 'P');
    }
    return drawing;
}

/* A skirt of boughs that fan out from `top` and end in points, and the shadow under them. */
static void draw_tier(struct drawing *drawing, int top, int height, int reach) {
    const double boughs = reach / 4.6;
    for (int x = 0; x < drawing->width; x++)
        for (int y = 0; y < height + 6; y++) {
            double down = (y + 1.0) / height;
            double across = (x + 0.5 - drawing->width / 2.0) / (reach * down * (0.6 + 0.4 * down));
            double bough = across * boughs + 0.5, side = bough - floor(bough) - 0.5;
            double hem = height * (1.12 - 0.16 * across * across) - 8 * fabs(side);
            double light = 2.1 - 1.3 * across + 1.1 * down - 1.5 * fabs(side + 0.15);
            if (fabs(across) > 1)
                continue;
            if (y < hem)
                drawing_put(drawing, x, top + y,
                            RAMP_NEEDLE[clamp_int(floor_int(light + 1), 2, 5)]);
            else if (y < hem + 2.5 && drawing_get(drawing, x, top + y))
                drawing_put(drawing, x, top + y, RAMP_NEEDLE[1]);
        }
}

struct drawing grow_pine(struct scope *scope) {
    static const int tiers[][3] = {{25, 27, 20}, {16, 24, 17}, {7, 21, 13}, {-2, 18, 9}};
    struct drawing drawing = plant_trunk(scope, 40, 64, 1);
    for (size_t i = 0; i < COUNT(tiers); i++)
        draw_tier(&drawing, tiers[i][0], tiers[i][1], tiers[i][2]);
    return drawing;
}
