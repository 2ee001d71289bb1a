#include "render/frames/stage.h"
#include "render/frames/stir.h"

struct moment moment_create(struct scope *scope, const struct stage *stage, int frame) {
    const struct output *output = &stage->scene->output;
    const struct lens *lens = &stage->camera.lens;
    struct moment moment = {.frame = frame,
                            .clock = clock_at(output, frame),
                            .view = camera_view(&stage->camera, output, frame),
                            .sprites = stage->still_sprites,
                            .reflections = stage->still_reflections};
    if (stage->sprites_move) {
        struct poses poses = sprites_pose(scope, &stage->troupe, moment.clock, CAST_ALL);
        moment.sprites = layout_create(scope, &poses.sprites, lens, stage->window);
        if (stage->fields & FIELD_REFLECTIONS)
            moment.reflections = layout_create(scope, &poses.reflections, lens, stage->window);
    }
    if (stage->fields & FIELD_RIPPLES) {
        double work = 0;
        struct ripples ripples =
            stir_water(scope, &stage->troupe, moment.clock, stage_map_area(stage), &work);
        moment.ripples = ripples_lay_out(scope, &ripples, lens->density, stage->window);
    }
    return moment;
}

void stage_paint(const struct stage *stage, const struct moment *moment,
                 const struct canvas *canvas, struct rect area) {
    const struct clock *clock = moment ? &moment->clock : NULL;
    canvas_clear(canvas, area, stage->scene->map->background);
    canvas_paint(canvas, area, &stage->map, clock);
    canvas_paint(canvas, area, moment ? &moment->sprites : &stage->still_sprites, clock);
}

static void paint_art(const struct stage *stage, const struct clock *clock, struct rect area) {
    struct scope *scratch = scope_create();
    struct canvas fresh = canvas_create(scratch, area, true);
    canvas_clear(&fresh, area, stage->scene->map->background);
    canvas_paint(&fresh, area, &stage->map, clock);
    for (int y = area.y; y < area.y + area.height; y++) {
        size_t at = rect_index(stage->window, area.x, y);
        pixel *restrict art = stage->planes[PLANE_ART] + at;
        const pixel *now = fresh.under + rect_index(area, area.x, y);
        pixel gaps = 0;
        for (int x = 0; x < area.width; x++) {
            art[x] = with_alpha(now[x], stage->shore[at + x]);
            gaps |= ~now[x];
        }
        /* Where the shore has moved in, there is no art. */
        for (int x = 0; alpha_of(gaps) && x < area.width; x++)
            if (!now[x] && stage->still.body[at + x] & BODY_NUMBER)
                art[x] |= with_alpha(
                    stage->water_colors[(stage->still.body[at + x] & BODY_NUMBER) - 1], 0);
    }
    scope_destroy(scratch);
}

void stage_paint_plane(const struct stage *stage, const struct moment *moment, enum plane plane,
                       struct rect area) {
    const struct canvas canvas = {.rect = stage->window, .over = stage->planes[plane]};
    const struct clock *clock = moment ? &moment->clock : NULL;
    if (plane == PLANE_ART)
        paint_art(stage, clock, area);
    if (plane == PLANE_SCENERY)
        stage_paint(stage, moment, &canvas, area);
    if (plane == PLANE_RIPPLES)
        ripples_paint(&canvas, area, moment ? &moment->ripples : &(struct ripple_layout){0});
    if (plane == PLANE_REFLECTIONS) {
        canvas_clear(&canvas, area, 0);
        canvas_paint(&canvas, area, &stage->map_reflections, clock);
        canvas_paint(&canvas, area, moment ? &moment->reflections : &stage->still_reflections,
                     clock);
    }
}
