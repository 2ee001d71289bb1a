#include "api/sketch/paint.h"

#include "render/base/random.h"

#include <string.h>

/* Small pictures strewn over the cells of some symbols, where they fit on a material. */
static const struct litter {
    const char *art;
    const char *symbols;
    enum material material;
    double chance;  /* for each of a cell's nine places */
    int max_shrink; /* smaller than this, the art would be specks */
    bool certain;   /* what the symbol stands for, so the middle place is always tried */
    bool upright;   /* also shows on top of a cell in a side view */
} litters[] = {
    {"tufts", ".*TMPb", MATERIAL_GRASS, 0.26, 2, .upright = true},
    {"pebbles", ":", MATERIAL_SAND, 0.45, 1, .upright = false},
    {"daisies", ".", MATERIAL_GRASS, 0.025, 1, .upright = false},
    {"leaves", "M", MATERIAL_GRASS, 0.9, 1, .upright = false},
    {"flowers", "*", MATERIAL_GRASS, 0.7, 4, .certain = true, .upright = true},
    {"lilies", "l", MATERIAL_WATER, 0.6, 4, .certain = true, .upright = true},
};

/* One kind of litter on its way to a drawing. */
struct sower {
    const struct terrain *terrain;
    const struct litter *litter;
    struct drawings pictures;
    struct drawing *drawing;
};

static bool lies_on(const struct terrain *terrain, struct rect rect, enum material material) {
    for (int y = rect.y; y < rect.y + rect.height; y++)
        for (int x = rect.x; x < rect.x + rect.width; x++) {
            struct spot spot = terrain_at(terrain, x, y);
            if (spot.material != material || spot.drop)
                return false;
        }
    return true;
}

static bool is_blank(const struct drawing *drawing, struct rect rect) {
    for (int y = rect.y; y < rect.y + rect.height; y++)
        for (int x = rect.x; x < rect.x + rect.width; x++)
            if (drawing_get(drawing, x, y))
                return false;
    return true;
}

/* Stamps `picture` about (x, y) if there is room. In a side view it stands on the row `y`. */
static void sow(const struct sower *sower, const struct drawing *picture, int x, int y) {
    const struct terrain *terrain = sower->terrain;
    enum material material = sower->litter->material;
    struct rect rect = {x - picture->width / 2, y - picture->height / 2, picture->width,
                        picture->height};
    bool room = false;
    if (terrain->plan->side_view) {
        rect.y = is_land(material) ? y - rect.height : rect.y;
        room = lies_on(terrain, (struct rect){rect.x, y - 1, rect.width, 1}, MATERIAL_NONE) &&
               lies_on(terrain, (struct rect){rect.x, y, rect.width, 1}, material);
    } else {
        room = lies_on(terrain, rect_grow(rect, is_land(material) ? 3 / terrain->plan->shrink : 0),
                       material);
    }
    if (room && (is_land(material) || is_blank(sower->drawing, rect)))
        drawing_stamp(sower->drawing, picture, rect.x, rect.y);
}

static void sow_cell(const struct sower *sower, struct rect cell, uint32_t seed) {
    const struct plan *plan = sower->terrain->plan;
    for (int i = 0; i < (plan->side_view ? 3 : 9); i++) {
        uint32_t dice = random_mix(seed, (uint32_t)i);
        if (random_unit(dice, 0) > sower->litter->chance / plan->shrink &&
            (i || !sower->litter->certain))
            continue;
        int column = (i + 1) % 3, row = (i / 3 + 1) % 3;
        double u = (column + 0.2 + 0.6 * random_unit(dice, 2)) / 3;
        double v = plan->side_view ? 0 : (row + 0.1 + 0.8 * random_unit(dice, 3)) / 3;
        sow(sower, &sower->pictures.items[random_mix(dice, 1) % sower->pictures.count],
            cell.x + floor_int(u * cell.width), cell.y + floor_int(v * cell.height));
    }
}

/* Long grass that breaks the line of a shore with water to its north. */
static void fringe_cell(const struct terrain *terrain, struct drawing *ground,
                        const struct drawings *pictures, struct rect cell) {
    for (int x = cell.x; x < cell.x + cell.width; x += 11) {
        uint32_t dice = random_at(terrain->plan->seed, x, cell.y);
        const struct drawing *picture = &pictures->items[dice % pictures->count];
        int left = x + (int)(random_mix(dice, 0) % 5);
        for (int y = cell.y; y < cell.y + cell.height && random_unit(dice, 1) < 0.6; y++)
            if (terrain_at(terrain, left + picture->width / 2, y - 1).material == MATERIAL_WATER &&
                lies_on(terrain, (struct rect){left + picture->width / 2, y, 1, 1},
                        MATERIAL_GRASS) &&
                lies_on(terrain, (struct rect){left, y + 2, picture->width, 1}, MATERIAL_GRASS))
                drawing_stamp(ground, picture, left, y + 3 - picture->height);
    }
}

static void paint_fringes(struct scope *scope, const struct terrain *terrain,
                          struct drawing *ground) {
    const struct plan *plan = terrain->plan;
    struct drawings pictures = drawings_load(scope, "fringes", 1);
    for (int row = 0; row < plan->rows; row++)
        for (int column = 0; column < plan->columns; column++)
            fringe_cell(terrain, ground, &pictures, plan_cell(plan, column, row));
}

void paint_details(struct scope *scope, const struct terrain *terrain, struct drawing *ground,
                   struct drawing *over) {
    const struct plan *plan = terrain->plan;
    if (plan->shrink == 1 && !plan->side_view)
        paint_fringes(scope, terrain, ground);
    for (uint32_t i = 0; i < COUNT(litters); i++) {
        const struct litter *litter = &litters[i];
        if (plan->shrink > litter->max_shrink || (plan->side_view && !litter->upright))
            continue;
        struct sower sower = {terrain, litter, drawings_load(scope, litter->art, plan->shrink),
                              is_land(litter->material) ? ground : over};
        for (int row = 0; row < plan->rows; row++)
            for (int column = 0; column < plan->columns; column++)
                if (strchr(litter->symbols, plan_symbol(plan, column, row)))
                    sow_cell(&sower, plan_cell(plan, column, row),
                             random_at(random_mix(plan->seed, 20 + i), column, row));
    }
}

void paint_shadow(const struct terrain *terrain, struct drawing *ground, int x, int y, int radius) {
    /* Away from the light, and ragged like the leaves that cast it. */
    x += radius / 6;
    for (int dy = -radius / 2; dy <= radius / 2; dy++) {
        double height = dy * 2.3, reach = sqrt(fmax(radius * radius - height * height, 0));
        uint32_t dice = random_at(terrain->plan->seed, x, y + dy);
        int left = x - floor_int(reach * (0.85 + 0.2 * random_unit(dice, 0)));
        int right = x + floor_int(reach * (0.85 + 0.2 * random_unit(dice, 1)));
        for (int at = left; at < right; at++)
            drawing_put(ground, at, y + dy, ink_shaded(drawing_get(ground, at, y + dy)));
    }
}
