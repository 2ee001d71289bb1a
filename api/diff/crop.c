#include "api/diff/crop.h"

enum {
    CELL = 16,
    MOST_CELLS = 16, /* along a side of a crop, less its margin */
    NEAR_CELLS = 3,  /* changes this close share a crop */
    MARGIN = 16,
    SMALLEST_SIDE = 96,
};

static int *count_changes(struct scope *scope, const struct comparison *comparison,
                          const struct crops *crops) {
    int *counts = NEW(scope, int, rect_area(crops->grid));
    rect_each (x, y, crops->whole) {
        bool changed =
            rect_holds(comparison->shared, x, y)
                ? comparison->marks &&
                      comparison->marks[rect_index(comparison->shared, x, y)] & MARK_CHANGED
                : (x < comparison->before->width && y < comparison->before->height) ||
                      (x < comparison->after->width && y < comparison->after->height);
        counts[rect_index(crops->grid, x / CELL, y / CELL)] += changed;
    }
    return counts;
}

/* The fullest cell, and as many changed ones near it as fit. Empty if none is left. */
static struct rect densest_group(const int *counts, struct rect grid) {
    struct rect group = {0};
    int most = 0;
    rect_each (x, y, grid)
        if (counts[rect_index(grid, x, y)] > most) {
            most = counts[rect_index(grid, x, y)];
            group = (struct rect){x, y, 1, 1};
        }
    for (size_t area = 0; area < rect_area(group);) {
        area = rect_area(group);
        const struct rect around = rect_intersect(grid, rect_grow(group, NEAR_CELLS));
        rect_each (x, y, around) {
            struct rect grown = rect_union(group, (struct rect){x, y, 1, 1});
            if (counts[rect_index(grid, x, y)] && max_int(grown.width, grown.height) <= MOST_CELLS)
                group = grown;
        }
    }
    return group;
}

/* With enough around it to be recognised, moved inside `whole`. */
static struct rect with_margin(struct rect area, struct rect whole) {
    int width = min_int(max_int(area.width + 2 * MARGIN, SMALLEST_SIDE), whole.width);
    int height = min_int(max_int(area.height + 2 * MARGIN, SMALLEST_SIDE), whole.height);
    return (struct rect){clamp_int(area.x + (area.width - width) / 2, 0, whole.width - width),
                         clamp_int(area.y + (area.height - height) / 2, 0, whole.height - height),
                         width, height};
}

struct crops crops_find(struct scope *scope, const struct comparison *comparison) {
    const struct clip *before = comparison->before, *after = comparison->after;
    struct rect whole = {0, 0, max_int(before->width, after->width),
                         max_int(before->height, after->height)};
    struct rect grid = {0, 0, divide_up(whole.width, CELL), divide_up(whole.height, CELL)};
    struct crops crops = {whole, .cell = CELL, .grid = grid};
    crops.changed = count_changes(scope, comparison, &crops);
    int *left = scope_copy(scope, crops.changed, rect_area(grid) * sizeof *left);
    while (crops.count < MOST_CROPS) {
        struct rect group = densest_group(left, grid);
        if (rect_is_empty(group))
            break;
        struct rect area = with_margin(rect_scale(group, CELL), whole);
        crops.areas[crops.count++] = area;
        rect_each (x, y, grid) {
            struct rect cell = rect_intersect(whole, (struct rect){x * CELL, y * CELL, CELL, CELL});
            if (rect_area(rect_intersect(cell, area)) == rect_area(cell))
                left[rect_index(grid, x, y)] = 0;
        }
    }
    if (!crops.count) /* no place differs more than another, so the middle stands for all */
        crops.areas[crops.count++] = with_margin(
            rect_grow((struct rect){whole.width / 2, whole.height / 2}, MOST_CELLS * CELL / 2),
            whole);
    return crops;
}
