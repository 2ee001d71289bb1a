#include "render/prepare/frame.h"

#include "render/prepare/light.h"
#include "render/prepare/wakes.h"

struct frame_state frame_state_create(struct scope *scope, const struct prepared_scene *prepared,
                                      int frame) {
    const struct output *output = &prepared->scene->output;
    const struct projection *projection = &prepared->camera.projection;
    struct frame_state state = {.frame = frame,
                                .clock = clock_at(output, frame),
                                .view = camera_view(&prepared->camera, output, frame),
                                .sprites = prepared->still_sprites,
                                .reflections = prepared->still_reflections};
    if (prepared->sprites_move) {
        struct poses poses = sprites_pose(scope, &prepared->world, state.clock, SPRITES_ALL);
        state.sprites = layout_create(scope, &poses.sprites, projection, prepared->window);
        if (prepared->fields & FIELD_REFLECTIONS)
            state.reflections =
                layout_create(scope, &poses.reflections, projection, prepared->window);
    }
    if (prepared->has_moving_ripples)
        state.ripples = sprites_wakes(scope, &prepared->world, state.clock);
    return state;
}

bool tiles_have_moved(const struct prepared_scene *prepared, int frame, int last) {
    const struct output *output = &prepared->scene->output;
    vector_each (tile, &prepared->animations)
        if (last < 0 ||
            tile_cel(*tile, clock_at(output, frame)) != tile_cel(*tile, clock_at(output, last)))
            return true;
    return false;
}

void prepared_paint_map(const struct prepared_scene *prepared, const struct clock *clock,
                        const struct canvas *canvas, struct rect area) {
    canvas_clear(canvas, area, prepared->scene->map->background);
    canvas_paint(canvas, area, &prepared->map, clock);
    air_paint(&prepared->air, canvas, area);
}

static void paint_unlit(const struct prepared_scene *prepared, const struct frame_state *state,
                        const struct canvas *canvas, struct rect area) {
    const struct clock *clock = state ? &state->clock : NULL;
    prepared_paint_map(prepared, clock, canvas, area);
    canvas_paint(canvas, area, state ? &state->sprites : &prepared->still_sprites, clock);
}

void prepared_paint(const struct prepared_scene *prepared, const struct frame_state *state,
                    const struct canvas *canvas, struct rect area) {
    paint_unlit(prepared, state, canvas, area);
    light_apply(prepared, canvas, area);
}

static void paint_art(const struct prepared_scene *prepared, const struct clock *clock,
                      const struct canvas *canvas, struct rect area) {
    struct scope *scratch = scope_create();
    struct canvas fresh = canvas_create(scratch, area, true);
    canvas_clear(&fresh, area, prepared->scene->map->background);
    canvas_paint(&fresh, area, &prepared->map, clock);
    for (int y = area.y; y < area.y + area.height; y++) {
        size_t at = rect_index(prepared->window, area.x, y);
        pixel *restrict art = canvas->over + rect_index(canvas->rect, area.x, y);
        const pixel *now = fresh.under + rect_index(area, area.x, y);
        const uint8_t *shore = prepared->shore + at, *body = prepared->still.body + at;
        int gaps = 0;
        for (int x = 0; x < area.width; x++) {
            art[x] = with_alpha(now[x], shore[x]);
            gaps |= -!now[x] & body[x]; /* with no branch, so that the loop is vectorised */
        }
        /* Where the shore has moved in, there is no art. */
        for (int x = 0; gaps & BODY_NUMBER && x < area.width; x++)
            if (!now[x] && body[x] & BODY_NUMBER)
                art[x] |=
                    with_alpha(prepared->water_colors[(body[x] & BODY_NUMBER) - 1].typical, 0);
    }
    scope_destroy(scratch);
}

void prepared_paint_plane(const struct prepared_scene *prepared, const struct frame_state *state,
                          enum plane plane, const struct canvas *canvas, struct rect area) {
    const struct clock *clock = state ? &state->clock : NULL;
    if (plane == PLANE_ART)
        paint_art(prepared, clock, canvas, area);
    if (plane == PLANE_SCENERY)
        paint_unlit(prepared, state, canvas, area);
    if (plane == PLANE_REFLECTIONS) {
        canvas_clear(canvas, area, 0);
        canvas_paint(canvas, area, &prepared->map_reflections, clock);
        canvas_paint(canvas, area, state ? &state->reflections : &prepared->still_reflections,
                     clock);
    }
}
