#include "api/sketch/paint.h"

#include "render/base/parallel.h"
#include "render/base/random.h"

/* The cobble pattern repeats after this many stones each way. */
#define COBBLES 8

/* The side of the squares of pixels that are painted together. */
#define BLOCK 16

struct painter {
    const struct terrain *terrain;
    const struct plan *plan;
    struct drawing ground;
    struct drawing cobbles; /* holds tones from 0, a crack, to 4, a lit edge */
};

/* Voronoi cells: the hash of the stone that is nearest to (x, y). */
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

static int pattern_at(const struct drawing *pattern, int x, int y) {
    return drawing_get(pattern, (x + pattern->width) % pattern->width,
                       (y + pattern->height) % pattern->height);
}

static struct drawing draw_cobbles(struct scope *scope, const struct plan *plan) {
    int width = plan->shrink > 1 ? 8 : 14, height = plan->shrink > 1 ? 6 : 10;
    struct drawing stones = drawing_create(scope, COBBLES * width, COBBLES * height);
    struct drawing tones = drawing_create(scope, stones.width, stones.height);
    rect_each (x, y, drawing_rect(&stones))
        drawing_put(&stones, x, y, (char)(nearest_cobble(plan->seed, x, y, width, height) >> 25));
    rect_each (x, y, drawing_rect(&stones)) {
        int stone = pattern_at(&stones, x, y), tone = stone % 3 ? 3 : 2;
        if (pattern_at(&stones, x + 1, y) != stone || pattern_at(&stones, x, y + 1) != stone)
            tone = 1;
        else if (pattern_at(&stones, x, y - 1) != stone)
            tone++;
        else if (pattern_at(&stones, x + 1, y + 2) != stone)
            tone = 2;
        drawing_put(&tones, x, y, (char)tone);
    }
    return tones;
}

/* How many pixels of turf hang over an edge, this far along it. */
static int turf_depth(const struct plan *plan, int along) {
    static const uint8_t blades[] = {1, 2, 3, 2, 1, 1, 2, 2, 1, 2, 3, 4,
                                     3, 1, 1, 2, 3, 3, 2, 1, 2, 1, 1};
    return blades[along % (int)COUNT(blades)] / plan->shrink;
}

static bool is_open(const struct painter *painter, int x, int y) {
    return !is_land(terrain_at(painter->terrain, x, y).material);
}

static bool touches_open(const struct painter *painter, int x, int y, int reach) {
    return is_open(painter, x - reach, y) || is_open(painter, x + reach, y) ||
           is_open(painter, x, y - reach) || is_open(painter, x, y + reach);
}

static bool borders_other(const struct painter *painter, int x, int y) {
    const struct terrain *terrain = painter->terrain;
    int own = terrain_at(terrain, x, y).material;
    return terrain_at(terrain, x - 1, y).material != own ||
           terrain_at(terrain, x + 1, y).material != own ||
           terrain_at(terrain, x, y - 1).material != own ||
           terrain_at(terrain, x, y + 1).material != own;
}

static char bank_ink(const struct painter *painter, struct texel texel, int x, int y) {
    if (texel.material == MATERIAL_SAND)
        return RAMP_SAND[0];
    bool foot =
        terrain_at(painter->terrain, x, y + 1).material != texel.material ||
        (texel.drop >= painter->plan->cell && !terrain_at(painter->terrain, x, y + 1).drop) ||
        is_open(painter, x - 1, y) || is_open(painter, x + 1, y);
    /* Squeezed sideways, the cobbles make upright clods and columns. */
    int tone = pattern_at(&painter->cobbles, x * 2, y);
    bool damp = is_open(painter, x, y + plan_length(painter->plan, 3));
    if (texel.material == MATERIAL_STONE)
        return RAMP_STONE[foot ? 0 : clamp_int(tone - 1 - damp, 0, 2)];
    int under_turf = texel.drop - turf_depth(painter->plan, x);
    if (under_turf <= 0)
        return RAMP_GRASS[!foot && under_turf < 0];
    if (foot)
        return RAMP_EARTH[0];
    if (under_turf == 1 && painter->plan->shrink == 1)
        return RAMP_EARTH[1];
    return RAMP_EARTH[clamp_int(tone - damp, 1, 3)];
}

static char sand_ink(const struct painter *painter, int x, int y) {
    int wet = plan_length(painter->plan, 3);
    if (touches_open(painter, x, y, 1))
        return RAMP_SAND[0];
    if (terrain_at(painter->terrain, x, y - 1).material > MATERIAL_SAND)
        return RAMP_SAND[0];
    if (touches_open(painter, x, y, wet) || is_open(painter, x, y + 2 * wet) ||
        terrain_at(painter->terrain, x - 1, y - 2).material > MATERIAL_SAND)
        return RAMP_SAND[1];
    return RAMP_SAND[2];
}

static bool is_top_edge(const struct painter *painter, int x, int y) {
    return terrain_at(painter->terrain, x, y + 1).drop || is_open(painter, x, y - 2);
}

static char stone_ink(const struct painter *painter, int x, int y) {
    if (borders_other(painter, x, y))
        return RAMP_STONE[0];
    return RAMP_STONE[is_top_edge(painter, x, y) ? 4 : pattern_at(&painter->cobbles, x, y)];
}

static char grass_ink(const struct painter *painter, struct texel texel, int x, int y) {
    const struct plan *plan = painter->plan;
    if (is_open(painter, x, y - 1))
        return RAMP_LEAF[1];
    /* A sliver of the bank shows on shores that face east or west. */
    int sliver = 1 + turf_depth(plan, y) / 2 + (plan->shrink == 1);
    bool west = is_open(painter, x - sliver - 1, y), east = is_open(painter, x + sliver + 1, y);
    if ((west || east) && !is_open(painter, x, y - sliver - 1)) {
        int side = west ? -1 : 1;
        if (is_open(painter, x + side, y))
            return RAMP_EARTH[0];
        if (is_open(painter, x + side * sliver, y))
            return RAMP_EARTH[2 + west];
        return RAMP_GRASS[0];
    }
    if (is_open(painter, x - 1, y) || is_open(painter, x + 1, y))
        return RAMP_LEAF[1];
    if (is_top_edge(painter, x, y) || is_open(painter, x - sliver - 2, y))
        return RAMP_GRASS[5];
    if (terrain_at(painter->terrain, x, y + 1).material == MATERIAL_SAND ||
        terrain_at(painter->terrain, x + 1, y).material == MATERIAL_SAND)
        return RAMP_GRASS[1];
    return RAMP_GRASS[2 + texel.patch];
}

/* Soil in a side view, under turf where it is open to the sky. */
static char soil_ink(const struct painter *painter, int x, int y, bool dim) {
    int turf = plan_length(painter->plan, 5) + turf_depth(painter->plan, x), depth = 1;
    while (depth <= turf + 2 &&
           terrain_at(painter->terrain, x, y - depth).material != MATERIAL_NONE)
        depth++;
    if (touches_open(painter, x, y, 1))
        return depth <= turf ? RAMP_LEAF[1] : RAMP_EARTH[0];
    if (depth == 2)
        return RAMP_GRASS[5];
    if (depth <= turf)
        return RAMP_GRASS[min_int(turf - depth, 3)];
    int tone = pattern_at(&painter->cobbles, x, y);
    return RAMP_EARTH[depth <= turf + 2 || dim ? 1 : tone == 4 ? 3 : min_int(tone, 2)];
}

/* Land in a side view. */
static char wall_ink(const struct painter *painter, struct texel texel, int x, int y) {
    bool lit = is_open(painter, x, y - 2);
    bool dim = is_open(painter, x + 3, y) || is_open(painter, x, y + 3);
    if (texel.material == MATERIAL_GRASS)
        return soil_ink(painter, x, y, dim);
    if (texel.material == MATERIAL_SAND) {
        /* Stretched sideways, the cobbles' cracks make thin beds. */
        bool bed = pattern_at(&painter->cobbles, x / 5, y) == 1;
        return RAMP_SAND[touches_open(painter, x, y, 1) ? 0 : lit ? 3 : 2 - (dim || bed)];
    }
    int tone = max_int(pattern_at(&painter->cobbles, x, y) - 1 - dim, 0);
    return RAMP_STONE[borders_other(painter, x, y) ? 0 : lit ? 4 : tone];
}

static char land_ink(const struct painter *painter, struct texel texel, int x, int y) {
    if (painter->plan->side_view)
        return wall_ink(painter, texel, x, y);
    if (texel.drop)
        return bank_ink(painter, texel, x, y);
    if (texel.material == MATERIAL_GRASS)
        return grass_ink(painter, texel, x, y);
    return (texel.material == MATERIAL_SAND ? sand_ink : stone_ink)(painter, x, y);
}

/* Whether all is level grass as far around `block` as `grass_ink` looks. */
static bool is_flat_grass(const struct painter *painter, struct rect block) {
    const struct plan *plan = painter->plan;
    struct rect all = drawing_rect(&painter->ground),
                near = rect_intersect(rect_grow(block, 6), all);
    int others = plan->side_view;
    for (int y = near.y; y < near.y + near.height && !others; y++) {
        const struct texel *texels = painter->terrain->texels + rect_index(all, near.x, y);
        for (int x = 0; x < near.width; x++)
            others |= (texels[x].material ^ MATERIAL_GRASS) | texels[x].drop;
    }
    return !others;
}

static void paint_block(struct painter *painter, struct rect block) {
    bool meadow = is_flat_grass(painter, block);
    for (int y = block.y; y < block.y + block.height; y++) {
        size_t start = rect_index(drawing_rect(&painter->ground), 0, y);
        const struct texel *texels = painter->terrain->texels + start;
        char *inks = painter->ground.inks + start;
        for (int x = block.x; x < block.x + block.width; x++)
            if (meadow)
                inks[x] = RAMP_GRASS[2 + texels[x].patch];
            else if (is_land(texels[x].material))
                inks[x] = land_ink(painter, texels[x], x, y);
            else if (texels[x].material == MATERIAL_WATER)
                inks[x] = INK_WATER;
    }
}

static void paint_band(void *context, int band) {
    struct painter *painter = context;
    for (int x = 0; x < painter->ground.width; x += BLOCK)
        paint_block(painter, rect_intersect((struct rect){x, band * BLOCK, BLOCK, BLOCK},
                                            drawing_rect(&painter->ground)));
}

struct drawing paint_ground(struct scope *scope, const struct terrain *terrain) {
    const struct plan *plan = terrain->plan;
    struct painter painter = {terrain, plan, drawing_create(scope, plan->width, plan->height),
                              draw_cobbles(scope, plan)};
    parallel_for(divide_up(plan->height, BLOCK), paint_band, &painter);
    return painter.ground;
}
