#include "render/frames/stage.h"

#include "render/base/limits.h"
#include "render/base/parallel.h"
#include "render/base/table.h"
#include "render/paint/sprites.h"
#include "render/water/distance.h"
#include "render/water/select.h"

/* The margin around the view grows with the square of this. */
enum {
    MOST_DENSITY = 16
};

static struct rect on_canvas(const struct stage *stage, struct rect rect) {
    rect = transform_bounds(scaling(stage->lens.density, stage->lens.density), rect);
    return (struct rect){rect.x, rect.y, max_int(rect.width, 1), max_int(rect.height, 1)};
}

/* A whole scale only repeats pixels, so it is left to the encoder. */
static void choose_view(struct scope *scope, struct stage *stage, bool has_water) {
    const struct map *map = stage->scene->map;
    const struct output *output = &stage->scene->output;
    struct place place = {.pointer = "/output"};
    double width = output->region.width * output->scale;
    double height = output->region.height * output->scale;
    limit_check_size(scope, width, height, place);
    limit_check(scope, LIMIT_WORK, width * height * frames_to_render(output), place);

    bool whole = output->scale == floor(output->scale) && !output->smooth;
    if (!whole && output->scale > MOST_DENSITY)
        fail_at(scope, ERROR_OUT_OF_RANGE, (struct place){.pointer = "/output/scale"},
                "Above %d, output.scale must be a whole number and output.smooth false.",
                MOST_DENSITY);
    stage->zoom = whole ? (int)output->scale : 1;
    stage->lens = map_lens(map);
    stage->lens.density = whole ? 1 : output->scale;
    stage->lens.filtered = true;
    stage->view = on_canvas(stage, output->region);
    int margin = has_water ? ceil_int(SHORE_REACH * stage->lens.density) + 1 : 0;
    struct rect all = on_canvas(stage, (struct rect){0, 0, map->width, map->height});
    stage->window = rect_union(stage->view, rect_intersect(rect_grow(stage->view, margin), all));
}

static struct wettings find_water(struct scope *scope, const struct scene *scene) {
    struct wettings wettings = {0};
    struct selection selection = {.scope = scope, .map = scene->map, .wettings = &wettings};
    for (size_t i = 0; i < scene->bodies.count; i++) {
        const struct selectors *where = &scene->bodies.items[i].where;
        selection.body = (uint8_t)(i + 1);
        if (!where->count)
            select_by_name(selection);
        vector_each (selector, where) {
            selection.selector = selector;
            select_water(&selection);
        }
    }
    return wettings;
}

/* Whether the stamp is art that the next one turns into water from edge to edge. */
static bool is_drowned(const struct stamps *stamps, const struct stamp *stamp) {
    const struct stamp *next = stamp + 1;
    return next < stamps->items + stamps->count && next->body && !next->reach &&
           next->item.tile == stamp->item.tile;
}

static bool keeps_its_outline(const struct tile *tile) {
    const struct cel *first = tile->cels;
    for (const struct cel *cel = first; cel < first + tile->cel_count; cel++) {
        if (cel->source.width != tile->width || cel->source.height != tile->height)
            return false;
        rect_each (x, y, cel->source)
            if (alpha_of(*image_at(cel->image, x, y)) != 255)
                return false;
    }
    return true;
}

/* Animated water changes only what the shader reads; any other animation must be painted too. */
static void mark_animations(struct scope *scope, struct stage *stage, const struct stamps *stamps) {
    static bool answers[] = {false, true};
    struct table solid = {.scope = scope};
    for (size_t i = 0; i < stamps->count; i++) {
        const struct stamp *stamp = &stamps->items[i];
        const struct tile *tile = stamp->item.tile;
        if (tile->cel_count == 1)
            continue;
        bool *is_solid = table_get(&solid, (uintptr_t)tile);
        if (!is_solid)
            table_set(&solid, (uintptr_t)tile, is_solid = &answers[keeps_its_outline(tile)]);
        struct rect bounds = stamp_bounds(stamp, &stage->lens);
        if (stage_has_water(stage))
            blocks_mark(&stage->live_art, bounds);
        if (*is_solid && is_drowned(stamps, stamp))
            i++;
        else
            blocks_mark(&stage->live, bounds);
    }
}

static void mark_moving_sprites(struct scope *scope, struct stage *stage) {
    const struct scene *scene = stage->scene;
    double work = 0;
    for (int frame = 0; frame < frames_to_render(&scene->output); frame++) {
        struct scope *scratch = scope_create_child(scope);
        struct poses poses =
            sprites_pose(scratch, scene, clock_at(&scene->output, frame), CAST_MOVING);
        work += blocks_mark_stamps(&stage->live, &poses.sprites, &stage->lens);
        limit_check(scope, LIMIT_WORK, work, (struct place){.pointer = "/sprites"});
        if (stage->reflections.over)
            blocks_mark_stamps(&stage->live_reflections, &poses.reflections, &stage->lens);
        stage->sprites_move = poses.sprites.count;
        scope_destroy(scratch);
        if (!stage->sprites_move)
            return;
    }
}

static struct moment pose_sprites(struct scope *scope, const struct stage *stage, int frame,
                                  enum cast cast) {
    struct moment moment = {.clock = clock_at(&stage->scene->output, frame)};
    struct poses poses = sprites_pose(scope, stage->scene, moment.clock, cast);
    moment.sprites = layout_create(scope, &poses.sprites, &stage->lens, stage->window);
    if (stage->reflections.over)
        moment.reflections = layout_create(scope, &poses.reflections, &stage->lens, stage->window);
    return moment;
}

struct moment stage_moment(struct scope *scope, const struct stage *stage, int frame) {
    if (stage->sprites_move)
        return pose_sprites(scope, stage, frame, CAST_ALL);
    return (struct moment){clock_at(&stage->scene->output, frame), stage->still_sprites,
                           stage->still_reflections};
}

void stage_paint(const struct stage *stage, const struct moment *moment,
                 const struct canvas *canvas, struct rect area) {
    const struct clock *clock = moment ? &moment->clock : NULL;
    canvas_clear(canvas, area, stage->scene->map->background);
    canvas_paint(canvas, area, &stage->map, clock);
    canvas_paint(canvas, area, moment ? &moment->sprites : &stage->still_sprites, clock);
}

void stage_reflect(const struct stage *stage, const struct moment *moment, struct rect area) {
    canvas_clear(&stage->reflections, area, 0);
    canvas_paint(&stage->reflections, area,
                 moment ? &moment->reflections : &stage->still_reflections,
                 moment ? &moment->clock : NULL);
}

static void paint_band(void *context, int band) {
    const struct stage *stage = context;
    struct rect window = stage->window;
    struct rect area = rect_intersect(
        window, (struct rect){window.x, window.y + band * BIN_SIZE, window.width, BIN_SIZE});
    stage_paint(stage, NULL, &stage->still, area);
    if (stage->reflections.over)
        stage_reflect(stage, NULL, area);
}

struct stage *stage_prepare(struct scope *scope, const struct scene *scene) {
    struct stage *stage = NEW(scope, struct stage, 1);
    stage->scene = scene;
    struct wettings wettings = find_water(scope, scene);
    bool has_water = wettings.count;
    choose_view(scope, stage, has_water);
    struct stamps stamps = drawing_stamps(scope, scene->map, &wettings);
    for (size_t i = 0; has_water && i < scene->bodies.count; i++) {
        stage->water_colors[i] = drawing_water_color(scope, scene->map, &stamps, (int)i + 1);
        stage->fields |= settings_fields(&scene->bodies.items[i].settings);
    }

    stage->map = layout_create(scope, &stamps, &stage->lens, stage->window);
    stage->still = canvas_create(scope, stage->window, has_water);
    if (stage->fields & FIELD_REFLECTIONS)
        stage->reflections = canvas_create(scope, stage->window, false);
    struct moment still = pose_sprites(scope, stage, 0, CAST_STILL);
    stage->still_sprites = still.sprites;
    stage->still_reflections = still.reflections;
    parallel_for(divide_up(stage->window.height, BIN_SIZE), paint_band, stage);
    if (has_water)
        measure_shore(scope, &stage->still, stage->lens.density);

    stage->live = blocks_create(scope, stage->window);
    stage->live_art = blocks_create(scope, stage->window);
    stage->live_reflections = blocks_create(scope, stage->window);
    mark_animations(scope, stage, &stamps);
    mark_moving_sprites(scope, stage);
    return stage;
}
