#include "api/export/pictures.h"

#include "render/base/parallel.h"
#include "render/flow/flow.h"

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
        [EXPORT_FIRST_PLANE + PLANE_POOLS_ACROSS] = "pools_across",
        [EXPORT_FIRST_PLANE + PLANE_POOLS_DOWN] = "pools_down"};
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

void picture_paint(const struct prepared_scene *prepared, const struct frame_state *state,
                   int plane, const struct canvas *canvas) {
    const struct rect area = canvas->rect;
    if (plane >= EXPORT_FIRST_PLANE) {
        prepared_paint_plane(prepared, state, plane - EXPORT_FIRST_PLANE, canvas, area);
        return;
    }
    struct scope *scratch = scope_create();
    const struct canvas all = canvas_create(scratch, area, true);
    const struct clock *clock = state ? &state->clock : NULL;
    canvas_clear(&all, area, prepared->scene->map->background);
    canvas_paint(&all, area, &prepared->map, clock);
    const pixel *bare = scope_copy(scratch, all.over, rect_area(area) * sizeof(pixel));
    canvas_paint(&all, area, state ? &state->sprites : &prepared->still_sprites, clock);
    for (size_t i = 0; i < rect_area(area); i++)
        canvas->over[i] = own_pixel(plane, all.body[i], bare[i], all.over[i]);
    scope_destroy(scratch);
}

struct painting {
    const struct prepared_scene *prepared;
    int plane;
    pixel *pixels;
};

static void paint_band(void *context, int band) {
    const struct painting *painting = context;
    const struct rect window = painting->prepared->window, area = rect_band(window, BIN_SIZE, band);
    picture_paint(painting->prepared, NULL, painting->plane,
                  &(struct canvas){area, painting->pixels + rect_index(window, area.x, area.y)});
}

const pixel *picture_still(struct scope *scope, const struct prepared_scene *prepared, int plane) {
    if (plane >= EXPORT_FIRST_PLANE)
        return prepared->planes[plane - EXPORT_FIRST_PLANE];
    struct painting painting = {prepared, plane,
                                scope_reserve(scope, rect_area(prepared->window), sizeof(pixel))};
    parallel_for(divide_up(prepared->window.height, BIN_SIZE), paint_band, &painting);
    return painting.pixels;
}
