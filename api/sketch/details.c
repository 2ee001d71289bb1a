#include "api/sketch/paint.h"

#include "render/base/random.h"

#include <string.h>

/* Small pictures strewn over the cells of some symbols, where they fit on a material. */
static const struct litter {
    const char *art;
    const char *symbols;
    enum material material;
    double chance;  /* for each of a cell's nine places */
    int max_shrink; /* art too fine to shrink keeps its size, on fewer places */
    bool stands;    /* also grows on top of a cell in a side view */
} litters[] = {
    {"tufts", ".*TMPb", MATERIAL_GRASS, 0.26, 2, true},
    {"pebbles", ":", MATERIAL_SAND, 0.13, 1, false},
    {"daisies", ".", MATERIAL_GRASS, 0.025, 1, false},
    {"leaves", "M", MATERIAL_GRASS, 0.9, 1, false},
    {"flowers", "*", MATERIAL_GRASS, 0.75, 2, true},
    {"lilies", "l", MATERIAL_WATER, 0.5, 4, false},
};

static bool fits(const struct terrain *terrain, struct rect rect, enum material material) {
    for (int y = rect.y; y < rect.y + rect.height; y++)
        for (int x = rect.x; x < rect.x + rect.width; x++) {
            struct spot spot = terrain_at(terrain, x, y);
            if (spot.material != material || spot.drop)
                return false;
        }
    return true;
}

static void strew_cell(const struct terrain *terrain, struct canvas *canvas,
                       const struct litter *litter, const struct canvases *pictures,
                       struct rect cell, uint32_t seed) {
    bool side_view = terrain->plan->side_view;
    /* From the side only the first row of places shows, on the cell's top edge. */
    for (int i = 0; i < (side_view ? 3 : 9); i++) {
        uint32_t dice = random_mix(seed, (uint32_t)i);
        bool middle_of_bed = litter->chance >= 0.5 && i == (side_view ? 1 : 4);
        if (random_unit(dice, 0) > litter->chance / terrain->plan->shrink && !middle_of_bed)
            continue;
        const struct canvas *picture = &pictures->items[random_mix(dice, 1) % pictures->count];
        int column = i % 3, row = i / 3;
        double u = (column + 0.2 + 0.6 * random_unit(dice, 2)) / 3;
        double v = (row + 0.1 + 0.8 * random_unit(dice, 3)) / 3;
        struct rect rect = {cell.x + floor_int(u * cell.width) - picture->width / 2,
                            cell.y + floor_int(v * cell.height) - picture->height / 2,
                            picture->width, picture->height};
        if (side_view)
            rect.y = cell.y - (litter->stands ? rect.height : rect.height / 2);
        if (side_view
                ? fits(terrain, (struct rect){rect.x, cell.y - 1, rect.width, 1}, MATERIAL_NONE) &&
                      fits(terrain, (struct rect){rect.x, cell.y, rect.width, 1}, litter->material)
                : fits(terrain, rect_grow(rect, 1), litter->material))
            canvas_stamp(canvas, picture, rect.x, rect.y);
    }
}

void paint_details(struct scope *scope, const struct terrain *terrain, struct canvas *ground,
                   struct canvas *over) {
    const struct plan *plan = terrain->plan;
    for (uint32_t i = 0; i < COUNT(litters); i++) {
        const struct litter *litter = &litters[i];
        struct canvases pictures = canvases_load(scope, litter->art, plan->shrink);
        for (int row = 0; row < plan->rows; row++)
            for (int column = 0; column < plan->columns; column++)
                if (plan->shrink <= litter->max_shrink &&
                    strchr(litter->symbols, plan_symbol(plan, column, row)))
                    strew_cell(terrain, is_land(litter->material) ? ground : over, litter,
                               &pictures, plan_cell(plan, column, row),
                               random_at(random_mix(plan->seed, 20 + i), column, row));
    }
}

void paint_shadow(const struct terrain *terrain, struct canvas *ground, int x, int y, int radius) {
    /* Away from the light, and ragged like the leaves that cast it. */
    x += radius / 6;
    for (int dy = -radius / 2; dy <= radius / 2; dy++) {
        double height = dy * 2.3, reach = sqrt(fmax(radius * radius - height * height, 0));
        uint32_t dice = random_at(terrain->plan->seed, x, y + dy);
        int left = x - floor_int(reach * (0.85 + 0.2 * random_unit(dice, 0)));
        int right = x + floor_int(reach * (0.85 + 0.2 * random_unit(dice, 1)));
        for (int at = left; at < right; at++)
            canvas_put(ground, at, y + dy, ink_shaded(canvas_get(ground, at, y + dy)));
    }
}
