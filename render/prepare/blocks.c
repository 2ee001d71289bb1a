#include "render/prepare/blocks.h"

struct blocks blocks_create(struct scope *scope, struct rect window) {
    struct rect grid = cells_touching(window, BLOCK_SIZE, window);
    return (struct blocks){window, grid, NEW(scope, uint8_t, rect_area(grid)), false};
}

double blocks_mark(struct blocks *blocks, struct rect area) {
    struct rect cells = cells_touching(blocks->window, BLOCK_SIZE, area);
    rect_each (x, y, cells)
        blocks->marks[rect_index(blocks->grid, x, y)] = 1;
    blocks->any |= !rect_is_empty(cells);
    return (double)rect_area(rect_intersect(area, blocks->window));
}

void blocks_add(struct blocks *blocks, const struct blocks *others) {
    uint8_t *restrict marks = blocks->marks;
    const size_t count = others->any ? rect_area(blocks->grid) : 0;
    for (size_t i = 0; i < count; i++)
        marks[i] |= others->marks[i];
    blocks->any |= others->any;
}

bool blocks_next_run(const struct blocks *blocks, int row, struct rect *run) {
    const struct rect window = blocks->window;
    const uint8_t *marks = blocks->marks + rect_index(blocks->grid, 0, row);
    int start = run->width ? divide_up(run->x + run->width - window.x, BLOCK_SIZE) : 0;
    while (start < blocks->grid.width && !marks[start])
        start++;
    int end = start;
    while (end < blocks->grid.width && marks[end])
        end++;
    *run = rect_intersect(window,
                          (struct rect){window.x + start * BLOCK_SIZE, window.y + row * BLOCK_SIZE,
                                        (end - start) * BLOCK_SIZE, BLOCK_SIZE});
    return end > start;
}
