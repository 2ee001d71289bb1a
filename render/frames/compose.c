#include "render/frames/compose.h"

#include "render/paint/blend.h"

#include <string.h>

pixel compose_dry(enum show show, pixel over) {
    if (show == SHOW_ALL)
        return over;
    return show == SHOW_MASK ? PIXEL_BLACK : 0;
}

static pixel compose_wet(enum show show, pixel over, pixel water) {
    int uncovered = 255 - alpha_of(over);
    if (show == SHOW_ALL)
        return blend_over(over, water);
    if (show == SHOW_MASK)
        return uncovered ? PIXEL_WHITE : PIXEL_BLACK;
    int alpha = scale_byte(alpha_of(water), uncovered);
    return alpha ? with_alpha(water, alpha) : 0;
}

static void copy_water(struct shaded water, const struct run *run, pixel *restrict target) {
    size_t end = run->index + (size_t)run->length, first = (run->index + 1) / 2;
    const pixel *restrict left = water.sides[0], *restrict right = water.sides[1];
    if (run->index % 2)
        *target++ = right[first - 1];
    for (size_t pair = first; pair < end / 2; pair++) {
        *target++ = left[pair];
        *target++ = right[pair];
    }
    if (end % 2)
        *target = left[end / 2];
}

static void compose_run(const struct composition *composition, const struct canvas *canvas,
                        const struct run *run, int y) {
    const enum show show = composition->prepared->scene->output.show;
    const bool shaded = run->body && composition->water.sides[0];
    pixel *target = composition->frame + run->target;
    size_t at = rect_index(canvas->rect, run->x, y), size = (size_t)run->length * sizeof(pixel);
    const pixel *over = canvas->over + at;
    if (shaded)
        copy_water(composition->water, run, target);
    if (run->kind == RUN_OPEN && shaded)
        return;
    if (show == SHOW_FLOW) {
        memcpy(target, composition->prepared->planes[PLANE_FLOW] + at, size);
    } else if (!run->body && show == SHOW_ALL) {
        memcpy(target, over, size);
    } else {
        for (int i = 0; i < run->length; i++)
            target[i] = run->body && canvas->body[at + i] & BODY_NUMBER
                            ? compose_wet(show, over[i], shaded ? target[i] : PIXEL_WHITE)
                            : compose_dry(show, over[i]);
    }
}

static void compose_rows(const struct composition *composition, const struct canvas *fresh,
                         struct rect area) {
    const struct run_list *list = composition->list;
    for (int y = area.y; y < area.y + area.height; y++) {
        const size_t *start = &list->row_starts[y - list->view.y];
        for (size_t i = start[0]; i < start[1]; i++) {
            const struct run *run = &list->runs.items[i];
            compose_run(composition, run->kind == RUN_LIVE ? fresh : &composition->prepared->still,
                        run, y);
        }
    }
}

void compose_blocks(const struct composition *frames, int count, int row) {
    const struct prepared_scene *prepared = frames->prepared;
    const struct rect view = frames->list->view;
    const struct rect area = {view.x, prepared->window.y + row * BLOCK_SIZE, view.width,
                              BLOCK_SIZE};
    if (rect_is_empty(rect_intersect(area, view)))
        return;
    struct scope *scratch = scope_create();
    struct canvas fresh = prepared->still;
    if (prepared->live.any)
        fresh = canvas_create(scratch, area, prepared_has_water(prepared));
    for (struct rect run = {0}; blocks_next_run(&prepared->live, row, &run);)
        prepared_paint(prepared, frames->state, &fresh, rect_intersect(run, view));
    for (int i = 0; i < count; i++)
        compose_rows(&frames[i], &fresh, rect_intersect(area, view));
    scope_destroy(scratch);
}
