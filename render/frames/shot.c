#include "render/frames/shot.h"

#include <string.h>

enum {
    KIND_SHIFT = 6
};
_Static_assert(MOST_BODIES < 1 << KIND_SHIFT, "a kind and a body share a byte");

/* Gives each pixel of a row its run's kind and body. */
static void label_row(const struct stage *stage, struct rect view, int y,
                      uint8_t *restrict labels) {
    size_t at = rect_index(stage->window, view.x, y);
    const uint8_t *bodies = stage_has_water(stage) ? stage->still.body + at : NULL;
    const pixel *over = stage->still.over + at;
    memset(labels, 0, (size_t)view.width);
    if (stage->scene->output.show == SHOW_FLOW)
        return;
    for (int x = 0; bodies && x < view.width; x++) {
        uint8_t body = bodies[x] & BODY_NUMBER, alpha = (uint8_t)alpha_of(over[x]);
        uint8_t kind = alpha ? RUN_VEILED << KIND_SHIFT : RUN_OPEN << KIND_SHIFT;
        labels[x] = ((body != 0) & (alpha != 255)) ? kind | body : 0;
    }
    const uint8_t *live = blocks_row(&stage->live, y);
    for (int x = 0; stage->live.any && x < view.width; x++)
        if (live[(view.x + x - stage->window.x) / BLOCK_SIZE])
            labels[x] = RUN_LIVE << KIND_SHIFT | (bodies ? bodies[x] & BODY_NUMBER : 0);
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

/* Each body's sites start on a row of their own, since each is drawn by itself. */
static void place_sites(struct shot *shot, const uint32_t *site_counts) {
    for (int i = 0; i < MOST_BODIES; i++) {
        int rows = divide_up((int)site_counts[i + 1], shot->site_columns);
        shot->bodies[i] = (struct site_rows){shot->site_rows, rows};
        shot->site_rows += rows;
    }
    for (int i = 0; i < MOST_BODIES; i++)
        shot->bodies[i].of = shot->site_rows;
    vector_each (run, &shot->runs)
        if (run->body)
            run->site += (uint32_t)shot->bodies[run->body - 1].first * shot->site_columns;
}

struct shot *shot_create(struct scope *scope, const struct stage *stage, struct rect view,
                         int site_columns) {
    struct shot *shot = NEW(scope, struct shot, 1);
    *shot = (struct shot){.view = view,
                          .site_columns = site_columns,
                          .row_starts = NEW(scope, size_t, view.height + 1)};
    uint8_t *labels = NEW(scope, uint8_t, view.width);
    uint32_t site_counts[MOST_BODIES + 1] = {0};
    for (int row = 0; row < view.height; row++) {
        label_row(stage, view, view.y + row, labels);
        for (int start = 0, end = 0; start < view.width; start = end) {
            end = end_of_run(labels, start, view.width);
            uint8_t kind = labels[start] >> KIND_SHIFT, body = labels[start] % (1 << KIND_SHIFT);
            if (kind == RUN_STILL && !stage->camera.pans)
                continue;
            vector_push(scope, &shot->runs,
                        {view.x + start, end - start, (uint32_t)shot->pixel_count,
                         site_counts[body], kind, body});
            site_counts[body] += (uint32_t)(end - start);
            shot->pixel_count += (size_t)(end - start);
        }
        shot->row_starts[row + 1] = shot->runs.count;
    }
    place_sites(shot, site_counts);
    return shot;
}

void shot_list_sites(const struct shot *shot, struct rect window, pixel *sites) {
    /* What is left of a body's last row is shaded too, so it must name some pixel. */
    for (const struct site_rows *rows = shot->bodies; rows < shot->bodies + MOST_BODIES; rows++)
        if (rows->count)
            memset(sites + (size_t)(rows->first + rows->count - 1) * shot->site_columns, 0,
                   shot->site_columns * sizeof *sites);
    for (int row = 0; row < shot->view.height; row++)
        for (size_t i = shot->row_starts[row]; i < shot->row_starts[row + 1]; i++) {
            const struct run run = shot->runs.items[i];
            pixel first = (pixel)(run.x - window.x) | (pixel)(shot->view.y + row - window.y) << 16;
            for (int x = 0; run.body && x < run.length; x++)
                sites[(size_t)run.site + x] = first + (pixel)x;
        }
}
