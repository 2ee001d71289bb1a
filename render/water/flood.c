#include "render/water/flood.h"

#include <string.h>

/* Fills the run through (x, y), and returns where it ends. */
static int fill_run(struct flood *flood, int x, int y, uint8_t value) {
    uint8_t *row = flood_cell(flood, 0, y), old = row[x];
    int start = x, end = x;
    while (start > 0 && row[start - 1] == old)
        start--;
    while (end < flood->width && row[end] == old)
        end++;
    memset(row + start, value, (size_t)(end - start));
    vector_push(flood->scope, &flood->runs, {start, y, end - start});
    flood->bounds = rect_union(flood->bounds, (struct rect){start, y, end - start, 1});
    flood->area += (size_t)(end - start);
    return end;
}

void flood_fill(struct flood *flood, int x, int y, uint8_t value) {
    uint8_t old = *flood_cell(flood, x, y);
    flood->runs.count = flood->area = 0;
    flood->bounds = (struct rect){0};
    fill_run(flood, x, y, value);
    for (size_t next = 0; next < flood->runs.count; next++) {
        struct flood_run from = flood->runs.items[next];
        for (int row = from.y - 1; row <= from.y + 1; row += 2) {
            if (row < 0 || row >= flood->height)
                continue;
            for (int column = from.x; column < from.x + from.length; column++)
                if (*flood_cell(flood, column, row) == old)
                    column = fill_run(flood, column, row, value);
        }
    }
}

void flood_set(const struct flood *flood, uint8_t value) {
    vector_each (run, &flood->runs)
        memset(flood_cell(flood, run->x, run->y), value, (size_t)run->length);
}
