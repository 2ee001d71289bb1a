#include "api/sketch/paint.h"

#include "render/base/random.h"

#include <string.h>

/* Small pictures scattered over the cells of some symbols, where they fit on a material. */
static const struct decoration {
    const char *art;
    const char *symbols;
    enum material material;
    double chance;  /* for each of a cell's nine places */
    int max_shrink; /* smaller than this, the art would be specks */
    bool always;    /* what the symbol stands for, so the middle place is always tried */
    bool upright;   /* also shows on top of a cell in a side view */
} decorations[] = {
    {"tufts", ".*TMPb", MATERIAL_GRASS, 0.26, 2, .upright = true},
    {"pebbles", ":", MATERIAL_SAND, 0.45, 1, .upright = false},
    {"daisies", ".", MATERIAL_GRASS, 0.025, 1, .upright = false},
    {"leaves", "M", MATERIAL_GRASS, 0.9, 1, .upright = false},
    {"flowers", "*", MATERIAL_GRASS, 0.7, 4, .always = true, .upright = true},
    {"lilies", "l", MATERIAL_WATER, 0.6, 4, .always = true, .upright = true},
};

/* What is needed to scatter one kind of decoration. */
struct scatter {
    const struct terrain *terrain;
    const struct decoration *decoration;
    struct drawings pictures;
    struct drawing *drawing;
};

static bool lies_on(const struct terrain *terrain, struct rect rect, enum material material) {
    rect_each (x, y, rect) {
        struct texel texel = terrain_at(terrain, x, y);
        if (texel.material != material || texel.drop)
            return false;
    }
    return true;
}

static bool is_blank(const struct drawing *drawing, struct rect rect) {
    rect_each (x, y, rect)
        if (drawing_get(drawing, x, y))
            return false;
    return true;
}

/* Stamps `picture` about (x, y) if there is room. In a side view it stands on the row `y`. */
static void place_decoration(const struct scatter *scatter, const struct drawing *picture, int x,
                             int y) {
    const struct terrain *terrain = scatter->terrain;
    enum material material = scatter->decoration->material;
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
    if (room && (is_land(material) || is_blank(scatter->drawing, rect)))
        drawing_stamp(scatter->drawing, picture, rect.x, rect.y);
}

static void scatter_cell(const struct scatter *scatter, struct rect cell, uint32_t seed) {
    const struct plan *plan = scatter->terrain->plan;
    for (int i = 0; i < (plan->side_view ? 3 : 9); i++) {
        uint32_t hash = random_mix(seed, (uint32_t)i);
        if (random_unit(hash, 0) > scatter->decoration->chance / plan->shrink &&
            (i || !scatter->decoration->always))
            continue;
        int column = (i + 1) % 3, row = (i / 3 + 1) % 3;
        double u = (column + 0.2 + 0.6 * random_unit(hash, 2)) / 3;
        double v = plan->side_view ? 0 : (row + 0.1 + 0.8 * random_unit(hash, 3)) / 3;
        place_decoration(scatter,
                         &scatter->pictures.items[random_mix(hash, 1) % scatter->pictures.count],
                         cell.x + floor_int(u * cell.width), cell.y + floor_int(v * cell.height));
    }
}

/* Long grass that breaks the line of a shore with water to its north. */
static void fringe_cell(const struct terrain *terrain, struct drawing *ground,
                        const struct drawings *pictures, struct rect cell) {
    for (int x = cell.x; x < cell.x + cell.width; x += 11) {
        uint32_t hash = random_at(terrain->plan->seed, x, cell.y);
        const struct drawing *picture = &pictures->items[hash % pictures->count];
        int left = x + (int)(random_mix(hash, 0) % 5);
        for (int y = cell.y; y < cell.y + cell.height && random_unit(hash, 1) < 0.6; y++)
            if (terrain_at(terrain, left + picture->width / 2, y - 1).material == MATERIAL_WATER &&
                lies_on(terrain, (struct rect){left + picture->width / 2, y, 1, 1},
                        MATERIAL_GRASS) &&
                lies_on(terrain, (struct rect){left, y + 2, picture->width, 1}, MATERIAL_GRASS))
                drawing_stamp(ground, picture, left, y + 3 - picture->height);
    }
}

void paint_details(struct scope *scope, const struct terrain *terrain, struct drawing *ground,
                   struct drawing *over) {
    const struct plan *plan = terrain->plan;
    if (plan->shrink == 1 && !plan->side_view) {
        struct drawings fringes = drawings_load(scope, "fringes", 1);
        rect_each (column, row, plan_grid(plan))
            fringe_cell(terrain, ground, &fringes, plan_cell(plan, column, row));
    }
    for (uint32_t i = 0; i < COUNT(decorations); i++) {
        const struct decoration *decoration = &decorations[i];
        if (plan->shrink > decoration->max_shrink || (plan->side_view && !decoration->upright))
            continue;
        struct scatter scatter = {terrain, decoration,
                                  drawings_load(scope, decoration->art, plan->shrink),
                                  is_land(decoration->material) ? ground : over};
        rect_each (column, row, plan_grid(plan))
            if (strchr(decoration->symbols, plan_symbol(plan, column, row)))
                scatter_cell(&scatter, plan_cell(plan, column, row),
                             random_at(random_mix(plan->seed, 20 + i), column, row));
    }
}

void paint_shadow(const struct terrain *terrain, struct drawing *ground, int x, int y, int radius) {
    /* Away from the light, and ragged like the leaves that cast it. */
    x += radius / 6;
    for (int dy = -radius / 2; dy <= radius / 2; dy++) {
        double height = dy * 2.3, reach = sqrt(fmax(radius * radius - height * height, 0));
        uint32_t hash = random_at(terrain->plan->seed, x, y + dy);
        int left = x - floor_int(reach * (0.85 + 0.2 * random_unit(hash, 0)));
        int right = x + floor_int(reach * (0.85 + 0.2 * random_unit(hash, 1)));
        for (int at = left; at < right; at++)
            drawing_put(ground, at, y + dy, ink_shaded(drawing_get(ground, at, y + dy)));
    }
}
