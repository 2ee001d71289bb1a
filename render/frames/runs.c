#include "render/frames/runs.h"

#include "render/base/parallel.h"

#include <string.h>

enum {
    KIND_SHIFT = 6
};
_Static_assert(MOST_BODIES < 1 << KIND_SHIFT, "a kind and a body share a byte");

/* Gives each pixel of a row its run's kind and body. */
WIDE_LOOPS static void label_row(const struct prepared_scene *prepared, struct rect view, int y,
                                 uint8_t *restrict labels) {
    size_t at = rect_index(prepared->window, view.x, y);
    const uint8_t *bodies = prepared_has_water(prepared) ? prepared->still.body + at : NULL;
    const pixel *over = prepared->still.over + at;
    memset(labels, 0, (size_t)view.width);
    if (prepared->scene->output.show == SHOW_FLOW)
        return;
    for (int x = 0; bodies && x < view.width; x++) {
        uint8_t body = bodies[x] & BODY_NUMBER, alpha = (uint8_t)alpha_of(over[x]);
        uint8_t kind = alpha ? RUN_COVERED << KIND_SHIFT : RUN_OPEN << KIND_SHIFT;
        labels[x] = ((body != 0) & (alpha != 255)) ? kind | body : 0;
    }
    const int row = (y - prepared->window.y) / BLOCK_SIZE;
    for (struct rect run = {0};
         prepared->live.any && blocks_next_run(&prepared->live, row, &run);) {
        const struct rect live = rect_intersect(run, view);
        for (int x = live.x - view.x; x < live.x - view.x + live.width; x++)
            labels[x] = RUN_LIVE << KIND_SHIFT | (bodies ? bodies[x] & BODY_NUMBER : 0);
    }
}

static int end_of_run(const uint8_t *labels, int start, int width) {
    enum {
        LEAP = 8
    };
    int end = start + 1;
    while (end + LEAP <= width && memcmp(labels + end, labels + end - 1, LEAP) == 0)
        end += LEAP;
    while (end < width && labels[end] == labels[start])
        end++;
    return end;
}

/* Each pass starts on a row of its own, since each is drawn by itself. */
static void place_passes(struct run_list *list, const uint32_t *water_counts) {
    for (int i = 0; i < MOST_PASSES; i++) {
        int rows = divide_up((int)water_counts[i], list->list_width);
        list->passes[i] = (struct list_rows){list->list_height, rows};
        list->list_height += rows;
    }
    for (int i = 0; i < MOST_PASSES; i++)
        list->passes[i].total = list->list_height;
    vector_each (run, &list->runs)
        if (run->body)
            run->index += (uint32_t)list->passes[run->pass].first * list->list_width;
}

/* Adds pixels that have one label, as a run for each pass. `water_counts` is of each so far. */
static void add_runs(struct scope *scope, struct run_list *list, const struct passes *passes,
                     struct rect row, uint8_t label, uint32_t *water_counts) {
    for (const int end = row.x + row.width; row.x < end; row.x += row.width) {
        struct run run = {row.x, .target = (uint32_t)list->pixel_count, .kind = label >> KIND_SHIFT,
                          .body = label % (1 << KIND_SHIFT)};
        row.width = end - row.x;
        if (run.body) {
            run.pass = passes_find(passes, run.body, &row);
            /* A run starts a new pair, unless it goes on from the last. */
            const size_t count = list->runs.count;
            const struct run *last = count > list->row_starts[row.y - list->view.y]
                                         ? &list->runs.items[count - 1]
                                         : NULL;
            run.index = water_counts[run.pass];
            if (!last || !last->body || last->pass != run.pass || last->x + last->length != row.x)
                run.index += run.index % 2 + (uint32_t)row.x % 2;
            water_counts[run.pass] = run.index + (uint32_t)row.width;
        }
        run.length = row.width;
        vector_push(scope, &list->runs, run);
        list->pixel_count += (size_t)run.length;
    }
}

struct run_list *run_list_create(struct scope *scope, const struct prepared_scene *prepared,
                                 const struct passes *passes, struct rect view, int list_width) {
    struct run_list *list = NEW(scope, struct run_list, 1);
    *list = (struct run_list){
        .view = view, .list_width = list_width, .row_starts = NEW(scope, size_t, view.height + 1)};
    uint8_t *labels = NEW(scope, uint8_t, view.width);
    uint32_t water_counts[MOST_PASSES] = {0};
    for (int row = 0; row < view.height; row++) {
        label_row(prepared, view, view.y + row, labels);
        for (int start = 0, end = 0; start < view.width; start = end) {
            end = end_of_run(labels, start, view.width);
            if (labels[start] >> KIND_SHIFT != RUN_STILL || prepared->camera.pans)
                add_runs(scope, list, passes,
                         (struct rect){view.x + start, view.y + row, end - start, 1}, labels[start],
                         water_counts);
        }
        list->row_starts[row + 1] = list->runs.count;
    }
    place_passes(list, water_counts);
    return list;
}

void run_list_coordinates(const struct run_list *list, struct rect window, pixel *coordinates) {
    /* What is left of a pass's last row is shaded too, so it must name some pixel. */
    size_t width = (size_t)list->list_width / 2;
    for (const struct list_rows *rows = list->passes; rows < list->passes + MOST_PASSES; rows++)
        if (rows->count)
            memset(coordinates + (size_t)(rows->first + rows->count - 1) * width, 0,
                   width * sizeof *coordinates);
    for (int row = 0; row < list->view.height; row++)
        for (size_t i = list->row_starts[row]; i < list->row_starts[row + 1]; i++) {
            const struct run run = list->runs.items[i];
            pixel *pairs = coordinates + run.index / 2;
            pixel first = (pixel)((run.x | 1) - window.x) | (pixel)(list->view.y + row - window.y)
                                                                << 16;
            for (int x = 0; run.body && 2 * x < run.x % 2 + run.length; x++)
                pairs[x] = first + 2 * (pixel)x;
        }
}
