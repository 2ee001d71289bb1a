#include "render/paint/layout.h"

#include "render/base/limits.h"

struct rect cells_touching(struct rect area, int cell_size, struct rect rect) {
    rect = rect_intersect(rect, area);
    if (rect_is_empty(rect))
        return (struct rect){0};
    int x = rect.x - area.x, y = rect.y - area.y;
    int column = x / cell_size, row = y / cell_size;
    return (struct rect){column, row, divide_up(x + rect.width, cell_size) - column,
                         divide_up(y + rect.height, cell_size) - row};
}

/* A counting sort, which keeps the drawing order within each bin. */
struct layout layout_create(struct scope *scope, const struct stamps *stamps,
                            const struct lens *lens, struct rect area) {
    if (!stamps->count)
        return (struct layout){0};
    struct rect grid = cells_touching(area, BIN_SIZE, area);
    struct scope *scratch = scope_create_child(scope);
    struct rect *touched = scope_reserve(scratch, stamps->count, sizeof *touched);
    double work = 0;
    for (size_t i = 0; i < stamps->count; i++) {
        struct rect bounds = rect_intersect(stamp_bounds(&stamps->items[i], lens), area);
        touched[i] = cells_touching(area, BIN_SIZE, bounds);
        work += (double)rect_area(bounds);
    }
    limit_check(scope, LIMIT_WORK, work, (struct place){0});

    size_t bins = rect_area(grid), *starts = NEW(scope, size_t, bins + 1);
    for (size_t i = 0; i < stamps->count; i++)
        rect_each (x, y, touched[i])
            starts[rect_index(grid, x, y)]++;
    for (size_t bin = 1; bin <= bins; bin++)
        starts[bin] += starts[bin - 1];
    uint32_t *entries = scope_reserve(scope, starts[bins], sizeof *entries);
    for (size_t i = stamps->count; i-- > 0;)
        rect_each (x, y, touched[i])
            entries[--starts[rect_index(grid, x, y)]] = (uint32_t)i;
    scope_destroy(scratch);
    return (struct layout){stamps->items, *lens, area, grid.width, starts, entries};
}
