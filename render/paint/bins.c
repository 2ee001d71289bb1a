#include "render/paint/bins.h"

#include "render/base/limits.h"

/* A counting sort, which keeps the order within each bin. */
struct bins bins_create(struct scope *scope, const struct rect *bounds, size_t count,
                        struct rect area, int size) {
    if (!count)
        return (struct bins){0};
    double work = 0;
    for (size_t i = 0; i < count; i++)
        work += (double)rect_area(rect_intersect(bounds[i], area));
    limit_check(scope, LIMIT_WORK, work, (struct place){0});

    struct rect grid = cells_touching(area, size, area);
    size_t last = rect_area(grid), *starts = NEW(scope, size_t, last + 1);
    for (size_t i = 0; i < count; i++) {
        struct rect touched = cells_touching(area, size, bounds[i]);
        rect_each (x, y, touched)
            starts[rect_index(grid, x, y)]++;
    }
    for (size_t bin = 1; bin <= last; bin++)
        starts[bin] += starts[bin - 1];
    uint32_t *entries = scope_reserve(scope, starts[last], sizeof *entries);
    for (size_t i = count; i-- > 0;) {
        struct rect touched = cells_touching(area, size, bounds[i]);
        rect_each (x, y, touched)
            entries[--starts[rect_index(grid, x, y)]] = (uint32_t)i;
    }
    return (struct bins){area, size, grid.width, starts, entries};
}

struct bin bins_get(const struct bins *bins, int column, int row, struct rect area) {
    struct rect whole = {bins->area.x + column * bins->size, bins->area.y + row * bins->size,
                         bins->size, bins->size};
    const size_t *start = &bins->starts[(size_t)row * (size_t)bins->columns + column];
    return (struct bin){rect_intersect(area, whole), bins->entries + start[0],
                        bins->entries + start[1]};
}
