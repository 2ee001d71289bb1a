#include "api/output/shades.h"

#include "api/output/attempt.h"
#include "render/prepare/frame.h"

static void add_dry(struct histogram *histogram, const struct canvas *canvas, struct rect area) {
    rect_each (x, y, area) {
        size_t at = rect_index(canvas->rect, x, y);
        const pixel *color = canvas->over + at;
        bool covers = !canvas->body || !canvas->body[at] ||
                      (!is_open_water(canvas->body[at]) && alpha_of(*color) == 255);
        if (covers)
            histogram_add(histogram, color, 1, 1);
    }
}

/* Sprites and animated tiles, as they are lit and scaled. */
static void add_moving(struct histogram *histogram, const struct prepared_scene *prepared,
                       int frame) {
    const struct rect window = prepared->window;
    struct scope *scratch = scope_create();
    struct frame_state state = frame_state_create(scratch, prepared, frame);
    struct canvas fresh = canvas_create(scratch, (struct rect){0, 0, window.width, BLOCK_SIZE},
                                        prepared_has_water(prepared));
    for (int row = 0; row < prepared->live.grid.height; row++) {
        fresh.rect = (struct rect){window.x, window.y + row * BLOCK_SIZE, window.width, BLOCK_SIZE};
        for (struct rect run = {0}; blocks_next_run(&prepared->live, row, &run);) {
            struct rect area = rect_intersect(run, state.view);
            prepared_paint(prepared, &state, &fresh, area);
            add_dry(histogram, &fresh, area);
        }
    }
    scope_destroy(scratch);
}

static struct histogram count_art(struct scope *scope, const struct prepared_scene *prepared) {
    const struct output *output = &prepared->scene->output;
    struct histogram art = {.indices = {.scope = scope}};
    if (output->show != SHOW_ALL)
        return art;
    add_dry(&art, &prepared->still, rect_intersect(prepared->camera.sweep, prepared->window));
    for (int frame = 0; prepared->live.any && frame < frames_to_render(output); frame++)
        if (!frame || prepared->sprites_move || tiles_have_moved(prepared, frame, frame - 1))
            add_moving(&art, prepared, frame);
    return art;
}

static pixel allowed(struct recoloring *locked, pixel color) {
    if (locked)
        recoloring_apply(locked, &color, 1);
    return color;
}

struct scene_colors scene_colors_count(struct scope *scope, const struct prepared_scene *prepared,
                                       struct frame_source *source, struct recoloring *locked) {
    struct scene_colors colors = {
        count_art(scope, prepared), {.indices = {.scope = scope}}, {.indices = {.scope = scope}}};
    vector_each (entry, &colors.art.entries)
        histogram_add(&colors.land, (pixel[]){allowed(locked, entry->color)}, 1, entry->count);
    struct histogram all = sample_colors(scope, source, locked);
    vector_each (entry, &all.entries)
        if (!table_get(&colors.land.indices, entry->color))
            histogram_add(&colors.water, &entry->color, 1, entry->count);
    return colors;
}

static size_t room_for_land(struct color_limits limits, const struct scene_colors *colors) {
    size_t shades = colors->water.entries.count;
    return MOST_COLORS - (shades < limits.shades ? shades : limits.shades);
}

struct color_limits color_limits_needed(struct color_limits limits,
                                        const struct scene_colors *colors) {
    return (struct color_limits){colors->water.entries.count > limits.shades ? limits.shades : 0,
                                 limits.indexed &&
                                     colors->land.entries.count > room_for_land(limits, colors)};
}

struct recoloring *shades_recoloring(struct scope *scope, const struct scene_colors *colors,
                                     struct color_limits limits, struct recoloring *locked,
                                     bool cut_out) {
    struct colors targets = histogram_reduce(&colors->water, limits.shades),
                  land = histogram_reduce(&colors->land, room_for_land(limits, colors));
    vector_each (color, &land)
        vector_push(scope, &targets, *color);
    struct recoloring *recoloring = recoloring_create(scope, targets, cut_out);
    if (land.count == colors->land.entries.count || !(limits.indexed || cut_out))
        vector_each (entry, &colors->art.entries)
            recoloring_fix(recoloring, entry->color, allowed(locked, entry->color));
    return recoloring;
}
