/* Rectangles sorted into square bins, so that painting a small area costs what that area holds. */
#pragma once

#include "render/base/geometry.h"
#include "render/base/scope.h"

/* The side of the painter's bins, in canvas pixels. */
enum {
    BIN_SIZE = 64
};

/* All zeros is empty. */
struct bins {
    struct rect area;
    int size, columns;
    size_t *starts;    /* into `entries`, bin by bin, and one more for the end */
    uint32_t *entries; /* indices into `bounds` */
};

/* Keeps the rectangles that touch `area`, in their order. */
struct bins bins_create(struct scope *scope, const struct rect *bounds, size_t count,
                        struct rect area, int size);

struct bin {
    struct rect part; /* of the area asked for */
    const uint32_t *first, *end;
};

/* One of `cells_touching(bins->area, bins->size, area)`. */
struct bin bins_get(const struct bins *bins, int column, int row, struct rect area);

/* The columns and rows of the square cells, counted from `area`'s corner, that `rect` touches. */
static inline struct rect cells_touching(struct rect area, int cell_size, struct rect rect) {
    rect = rect_intersect(rect, area);
    if (rect_is_empty(rect))
        return (struct rect){0};
    int x = rect.x - area.x, y = rect.y - area.y;
    int column = x / cell_size, row = y / cell_size;
    return (struct rect){column, row, divide_up(x + rect.width, cell_size) - column,
                         divide_up(y + rect.height, cell_size) - row};
}
