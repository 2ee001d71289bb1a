/* A sketch's rows, checked, with the measures that every stage of drawing shares. */
#pragma once

#include "render/base/geometry.h"
#include "render/base/text.h"

enum material {
    MATERIAL_NONE,
    MATERIAL_WATER,
    MATERIAL_SAND,
    MATERIAL_GRASS,
    MATERIAL_STONE
};

#define MATERIAL_COUNT (MATERIAL_STONE + 1)

#define SYMBOL_FALL '|'

static inline bool is_land(enum material material) {
    return material > MATERIAL_WATER;
}

struct symbol {
    const char *meaning;
    enum material material;
    const char *figure; /* or NULL */
    int shadow;         /* half the width of the figure's shadow on the ground */
    bool turns;         /* may face either way; the others keep their lit side to the left */
};

/* The art is drawn in art pixels, each a square of `zoom` map pixels. */
struct plan {
    const char *const *symbols;
    int columns, rows;
    int zoom;
    int shrink;        /* 1, 2 or 4: by how much small tiles divide the size of every detail */
    double cell;       /* the side of a cell in art pixels */
    int width, height; /* in art pixels */
    bool side_view;
    uint32_t seed;
};

/* Borrows `rows`. Fails as `sketch_draw` does. */
struct plan plan_read(struct scope *scope, const struct names *rows, int tile_size, uint32_t seed);

const struct symbol *symbol_find(char character);

static inline struct rect plan_grid(const struct plan *plan) {
    return (struct rect){0, 0, plan->columns, plan->rows};
}

/* The cells on the border repeat outward. */
static inline char plan_symbol(const struct plan *plan, int column, int row) {
    return plan
        ->symbols[clamp_int(row, 0, plan->rows - 1)][clamp_int(column, 0, plan->columns - 1)];
}

static inline enum material plan_material(const struct plan *plan, int column, int row) {
    return symbol_find(plan_symbol(plan, column, row))->material;
}

static inline struct rect plan_cell(const struct plan *plan, int column, int row) {
    int x = ceil_int(column * plan->cell), y = ceil_int(row * plan->cell);
    return (struct rect){x, y, ceil_int((column + 1) * plan->cell) - x,
                         ceil_int((row + 1) * plan->cell) - y};
}

/* A length of the full-size art, at this plan's size. */
static inline int plan_length(const struct plan *plan, int pixels) {
    return divide_up(pixels, plan->shrink);
}
