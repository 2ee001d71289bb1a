#include "api/export/pictures.h"

#include "render/base/parallel.h"
#include "render/flow/flow.h"
#include "render/prepare/light.h"

const char *picture_name(int plane) {
    static const char *const names[EXPORT_PLANE_COUNT] = {
        "mask",
        "over",
        "map",
        [EXPORT_FIRST_PLANE + PLANE_ART] = "art",
        [EXPORT_FIRST_PLANE + PLANE_REFLECTIONS] = "reflections",
        [EXPORT_FIRST_PLANE + PLANE_SCENERY] = "scenery",
        [EXPORT_FIRST_PLANE + PLANE_RIPPLES] = "ripples",
        [EXPORT_FIRST_PLANE + PLANE_FLOW] = "flow",
        [EXPORT_FIRST_PLANE + PLANE_FALLS] = "falls",
        [EXPORT_FIRST_PLANE + PLANE_OBSTACLES] = "obstacles",
        [EXPORT_FIRST_PLANE + PLANE_POOLS_ACROSS] = "pools_across",
        [EXPORT_FIRST_PLANE + PLANE_POOLS_DOWN] = "pools_down",
        [EXPORT_FIRST_PLANE + PLANE_LAMPS] = "lamps",
        [EXPORT_FIRST_PLANE + PLANE_STREAKS] = "streaks"};
    return names[plane];
}

pixel picture_blank(int plane) {
    if (plane == EXPORT_FIRST_PLANE + PLANE_FLOW)
        return STILL_WATER;
    return plane == EXPORT_FIRST_PLANE + PLANE_RIPPLES ? PIXEL_WHITE : 0;
}

/* A map with nothing to reflect still has the game's own sprites. */
bool picture_is_read(const struct prepared_scene *prepared, int plane) {
    if (plane < EXPORT_FIRST_PLANE || prepared->planes[plane - EXPORT_FIRST_PLANE])
        return true;
    vector_each (body, &prepared->scene->bodies)
        if (plane == EXPORT_FIRST_PLANE + PLANE_REFLECTIONS &&
            settings_fields(&body->settings) & FIELD_REFLECTIONS)
            return true;
    return false;
}

const struct blocks *picture_live_blocks(const struct prepared_scene *prepared, int plane) {
    return plane < EXPORT_FIRST_PLANE ? &prepared->live
                                      : &prepared->live_planes[plane - EXPORT_FIRST_PLANE];
}

/*
 * A bank that hides the water is part of the map, so that it never covers the game's characters.
 * `bare` is the picture before the sprites, and `all` the one after. The loop has no branches, so
 * that it is vectorised.
 */
WIDE_LOOPS static void split_row(const uint8_t *bodies, const pixel *bare, const pixel *all,
                                 int count, pixel *restrict mask, pixel *restrict over,
                                 pixel *restrict map) {
    for (int x = 0; x < count; x++) {
        const pixel body = bodies[x] & BODY_NUMBER, before = bare[x], after = all[x];
        bool is_wet = (body != 0) & !(((bodies[x] & BODY_BURIED) != 0) & (before >= PIXEL_BLACK));
        bool shows_water = is_wet & (after < PIXEL_BLACK);
        bool is_over = (is_wet | (after != before)) & (alpha_of(after) != 0);
        mask[x] = shows_water ? rgba(0, 160, 255, 255) | body : 0;
        over[x] = is_over ? after : 0;
        map[x] = is_wet ? 0 : before;
    }
}

/* The export's own three planes come from one painting. */
static void paint_own(const struct prepared_scene *prepared, const struct frame_state *state,
                      const struct pictures *pictures, struct rect area) {
    struct scope *scratch = scope_create();
    const struct canvas all = canvas_create(scratch, area, true);
    const struct clock *clock = state ? &state->clock : NULL;
    prepared_paint_map(prepared, clock, &all, area);
    const pixel *bare = scope_copy(scratch, all.over, rect_area(area) * sizeof(pixel));
    canvas_paint(&all, area, state ? &state->sprites : &prepared->still_sprites, clock);
    for (int y = area.y; y < area.y + area.height; y++) {
        size_t from = rect_index(area, area.x, y), to = rect_index(pictures->rect, area.x, y);
        split_row(all.body + from, bare + from, all.over + from, area.width,
                  pictures->planes[EXPORT_MASK] + to, pictures->planes[EXPORT_OVER] + to,
                  pictures->planes[EXPORT_MAP] + to);
    }
    for (int plane = EXPORT_OVER; plane <= EXPORT_MAP; plane++)
        light_apply(prepared, &(struct canvas){pictures->rect, pictures->planes[plane]}, area);
    scope_destroy(scratch);
}

void pictures_paint_live(const struct prepared_scene *prepared, const struct frame_state *state,
                         const struct pictures *pictures, int row) {
    for (struct rect run = {0}; blocks_next_run(&prepared->live, row, &run);)
        paint_own(prepared, state, pictures, run);
    for (enum plane plane = 0; plane < PLANE_COUNT; plane++) {
        const struct canvas canvas = {pictures->rect, pictures->planes[EXPORT_FIRST_PLANE + plane]};
        for (struct rect run = {0};
             canvas.over && blocks_next_run(&prepared->live_planes[plane], row, &run);)
            prepared_paint_plane(prepared, state, plane, &canvas, run);
    }
}

struct pictures pictures_still(struct scope *scope, const struct prepared_scene *prepared,
                               struct rect area) {
    struct pictures pictures = {area};
    for (int plane = 0; plane < EXPORT_FIRST_PLANE; plane++)
        pictures.planes[plane] = scope_reserve(scope, rect_area(area), sizeof(pixel));
    paint_own(prepared, NULL, &pictures, area);
    return pictures;
}

struct canvas picture_still(const struct prepared_scene *prepared, const struct pictures *own,
                            int plane) {
    return plane < EXPORT_FIRST_PLANE
               ? (struct canvas){own->rect, own->planes[plane]}
               : (struct canvas){prepared->window, prepared->planes[plane - EXPORT_FIRST_PLANE]};
}
