#include "api/sketch/paint.h"

#include "render/base/parallel.h"
#include "render/base/random.h"

/* The cobble pattern repeats after this many stones each way. */
#define COBBLES 8

struct painter {
    const struct terrain *terrain;
    const struct plan *plan;
    struct canvas ground;
    struct canvas cobbles; /* holds tones from 0, a crack, to 4, a lit edge */
};

/* Names the stone that (x, y) is nearest to. */
static uint32_t nearest_cobble(uint32_t seed, int x, int y, int width, int height) {
    uint32_t nearest = 0;
    int least = INT32_MAX;
    for (int row = y / height - 1; row <= y / height + 1; row++)
        for (int column = x / width - 1; column <= x / width + 1; column++) {
            uint32_t stone = random_at(seed, column & (COBBLES - 1), row & (COBBLES - 1));
            int dx = column * width + (row & 1) * width / 2 + (int)(stone % 256) * width / 512 - x;
            int dy = row * height + (int)(stone / 256 % 256) * height / 400 - y;
            if (dx * dx + 2 * dy * dy < least) {
                least = dx * dx + 2 * dy * dy;
                nearest = stone;
            }
        }
    return nearest;
}

static int pattern_at(const struct canvas *pattern, int x, int y) {
    return canvas_get(pattern, (x + pattern->width) % pattern->width,
                      (y + pattern->height) % pattern->height);
}

static struct canvas draw_cobbles(struct scope *scope, const struct plan *plan) {
    int width = plan->shrink > 1 ? 8 : 14, height = plan->shrink > 1 ? 6 : 10;
    struct canvas stones = canvas_create(scope, COBBLES * width, COBBLES * height);
    struct canvas tones = canvas_create(scope, stones.width, stones.height);
    for (int y = 0; y < stones.height; y++)
        for (int x = 0; x < stones.width; x++)
            canvas_put(&stones, x, y,
                       (char)(nearest_cobble(plan->seed, x, y, width, height) >> 25));
    for (int y = 0; y < stones.height; y++)
        for (int x = 0; x < stones.width; x++) {
            int stone = pattern_at(&stones, x, y), tone = stone % 3 ? 3 : 2;
            if (pattern_at(&stones, x + 1, y) != stone || pattern_at(&stones, x, y + 1) != stone)
                tone = 1;
            else if (pattern_at(&stones, x, y - 1) != stone)
                tone++;
            else if (pattern_at(&stones, x + 1, y + 2) != stone)
                tone = 2;
            canvas_put(&tones, x, y, (char)tone);
        }
    return tones;
}

/* How many rows of turf hang over an edge in column `x`. */
static int turf_depth(const struct plan *plan, int x) {
    static const uint8_t blades[] = {1, 2, 3, 2, 1, 1, 2, 2, 1, 2, 3, 4,
                                     3, 1, 1, 2, 3, 3, 2, 1, 2, 1, 1};
    return blades[x % (int)COUNT(blades)] / plan->shrink;
}

static bool is_open(const struct painter *painter, int x, int y) {
    return !is_land(terrain_at(painter->terrain, x, y).material);
}

static char bank_ink(const struct painter *painter, struct spot spot, int x, int y) {
    struct spot below = terrain_at(painter->terrain, x, y + 1);
    if (spot.material == MATERIAL_SAND)
        return RAMP_SAND[0];
    bool foot =
        below.material != spot.material || is_open(painter, x - 1, y) || is_open(painter, x + 1, y);
    /* Squeezed sideways, the cobbles make upright clods and columns. */
    int tone = pattern_at(&painter->cobbles, x * 2, y);
    bool damp = is_open(painter, x, y + plan_length(painter->plan, 3));
    if (spot.material == MATERIAL_STONE)
        return RAMP_STONE[foot ? 0 : clamp_int(tone - 1 - damp, 0, 2)];
    if (terrain_at(painter->terrain, x, y + 3 - spot.drop).material == MATERIAL_SAND)
        return spot.drop <= turf_depth(painter->plan, x) - 1 ? RAMP_GRASS[1] : RAMP_SAND[0];
    int under_turf = spot.drop - turf_depth(painter->plan, x);
    if (under_turf <= 0)
        return RAMP_GRASS[!foot && under_turf < 0];
    if (foot)
        return RAMP_EARTH[0];
    if (under_turf == 1 && painter->plan->shrink == 1)
        return RAMP_EARTH[1];
    return RAMP_EARTH[clamp_int(tone - damp, 1, 3)];
}

/* What a flat top shows along its edges, and within them. */
static char top_ink(const struct painter *painter, struct spot spot, int x, int y) {
    const struct terrain *terrain = painter->terrain;
    struct spot north = terrain_at(terrain, x, y - 1), south = terrain_at(terrain, x, y + 1);
    struct spot west = terrain_at(terrain, x - 1, y), east = terrain_at(terrain, x + 1, y);
    int lowest = min_int(north.material, min_int(west.material, east.material));
    bool edge = lowest < spot.material, brink = south.drop || west.drop || east.drop;
    if (spot.material == MATERIAL_SAND) {
        int wet = plan_length(painter->plan, 3);
        if (edge)
            return RAMP_SAND[0];
        if (is_open(painter, x - wet, y) || is_open(painter, x + wet, y) ||
            is_open(painter, x, y - wet) || is_open(painter, x, y + wet + 1))
            return RAMP_SAND[1];
        return RAMP_SAND[2 + (spot.patch == 2)];
    }
    bool lit = brink || is_open(painter, x, y - 2) || is_open(painter, x - 2, y);
    if (spot.material == MATERIAL_STONE)
        return RAMP_STONE[edge ? 0 : lit ? 4 : pattern_at(&painter->cobbles, x, y)];
    if (edge)
        return lowest == MATERIAL_SAND ? RAMP_GRASS[1] : RAMP_LEAF[1];
    if (lit)
        return RAMP_GRASS[5];
    return RAMP_GRASS[is_open(painter, x + 2, y) ? 1 : 2 + spot.patch];
}

/* Land in a side view: a wall, with turf on soil that is open to the sky. */
static char wall_ink(const struct painter *painter, struct spot spot, int x, int y) {
    const struct plan *plan = painter->plan;
    bool edge = is_open(painter, x - 1, y) || is_open(painter, x + 1, y) ||
                is_open(painter, x, y - 1) || is_open(painter, x, y + 1);
    bool lit = is_open(painter, x, y - 2),
         dim = is_open(painter, x + 3, y) || is_open(painter, x, y + 3);
    int tone = pattern_at(&painter->cobbles, x, y);
    if (spot.material == MATERIAL_SAND)
        return RAMP_SAND[edge ? 0 : lit ? 3 : 1 + (spot.patch > 0 && !dim)];
    if (spot.material == MATERIAL_STONE)
        return RAMP_STONE[edge ? 0 : lit ? 4 : max_int(tone - 1 - dim, 0)];
    int turf = plan_length(plan, 5) + turf_depth(plan, x), depth = 1;
    while (depth <= turf + 2 &&
           terrain_at(painter->terrain, x, y - depth).material != MATERIAL_NONE)
        depth++;
    if (depth <= turf)
        return edge ? RAMP_LEAF[1]
                    : RAMP_GRASS[lit                ? 5
                                 : depth == turf    ? 0
                                 : depth + 2 > turf ? 1
                                                    : 3];
    return RAMP_EARTH[edge ? 0 : depth <= turf + 2 || dim ? 1 : tone == 4 ? 3 : min_int(tone, 2)];
}

static void paint_row(void *context, int y) {
    struct painter *painter = context;
    size_t start = rect_index(canvas_rect(&painter->ground), 0, y);
    const struct spot *spots = painter->terrain->spots + start;
    char *inks = painter->ground.inks + start;
    for (int x = 0; x < painter->ground.width; x++)
        if (!is_land(spots[x].material))
            inks[x] = spots[x].material == MATERIAL_WATER ? INK_WATER : 0;
        else if (painter->plan->side_view)
            inks[x] = wall_ink(painter, spots[x], x, y);
        else if (spots[x].drop)
            inks[x] = bank_ink(painter, spots[x], x, y);
        else
            inks[x] = top_ink(painter, spots[x], x, y);
}

struct canvas paint_ground(struct scope *scope, const struct terrain *terrain) {
    const struct plan *plan = terrain->plan;
    struct painter painter = {terrain, plan, canvas_create(scope, plan->width, plan->height),
                              draw_cobbles(scope, plan)};
    parallel_for(plan->height, paint_row, &painter);
    return painter.ground;
}
