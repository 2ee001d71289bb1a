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
 * `bare` is the picture before the sprites, and `over` the one after.
 */
static pixel own_pixel(int plane, uint8_t body, pixel bare, pixel over) {
    bool is_wet = body & BODY_NUMBER && !(body & BODY_BURIED && alpha_of(bare) == 255);
    if (plane == EXPORT_MASK)
        return is_wet && alpha_of(over) < 255 ? rgba(body & BODY_NUMBER, 160, 255, 255) : 0;
    if (plane == EXPORT_OVER)
        return (is_wet || over != bare) && alpha_of(over) ? over : 0;
    return is_wet ? 0 : bare;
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
    for (int plane = 0; plane < EXPORT_FIRST_PLANE; plane++)
        rect_each (x, y, area) {
            size_t at = rect_index(area, x, y);
            pictures->planes[plane][rect_index(pictures->rect, x, y)] =
                own_pixel(plane, all.body[at], bare[at], all.over[at]);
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

struct painting {
    const struct prepared_scene *prepared;
    struct pictures pictures;
};

static void paint_band(void *context, int band) {
    const struct painting *painting = context;
    paint_own(painting->prepared, NULL, &painting->pictures,
              rect_band(painting->pictures.rect, BIN_SIZE, band));
}

struct pictures pictures_still(struct scope *scope, const struct prepared_scene *prepared) {
    struct painting painting = {prepared, {prepared->window}};
    for (int plane = 0; plane < EXPORT_PLANE_COUNT; plane++)
        painting.pictures.planes[plane] =
            plane < EXPORT_FIRST_PLANE
                ? scope_reserve(scope, rect_area(prepared->window), sizeof(pixel))
                : prepared->planes[plane - EXPORT_FIRST_PLANE];
    parallel_for(divide_up(prepared->window.height, BIN_SIZE), paint_band, &painting);
    return painting.pictures;
}
