#include "render/prepare/prepare.h"

#include "render/base/limits.h"
#include "render/base/parallel.h"
#include "render/base/random.h"
#include "render/find/walls.h"
#include "render/flow/flow.h"
#include "render/paint/blend.h"
#include "render/prepare/banks.h"
#include "render/prepare/frame.h"
#include "render/prepare/lamps.h"
#include "render/prepare/light_path.h"
#include "render/prepare/motion.h"
#include "render/prepare/pixel_art.h"
#include "render/prepare/wakes.h"
#include "render/water/distance.h"
#include "render/water/obstacles.h"
#include "render/water/pools.h"

static struct rect choose_window(struct scope *scope, const struct prepared_scene *prepared,
                                 bool has_water) {
    const struct camera *camera = &prepared->camera;
    bool has_wakes = prepared->fields & FIELD_OBSTACLES && prepared->fields & FIELD_FLOW;
    int reach = has_wakes ? WAKE_REACH : SHORE_REACH;
    int margin = has_water ? ceil_int(reach * camera->projection.density) + 1 : 0;
    struct rect window = rect_intersect(rect_grow(camera->sweep, margin), camera->map);
    if (prepared->fields & FIELD_SCENERY) /* anything above may be mirrored */
        window = rect_union(window, (struct rect){window.x, 0, 1, 1});
    struct rect largest = prepared->fields & FIELD_POOLS ? camera->map : window;
    limit_check_size(scope, largest.width, largest.height,
                     (struct place){.pointer = "/output/scale"});
    return window;
}

static void paint_band(void *context, struct rect area) {
    const struct prepared_scene *prepared = context;
    prepared_paint(prepared, NULL, &prepared->still, area);
    for (enum plane plane = PLANE_REFLECTIONS; plane <= PLANE_SCENERY; plane++)
        if (prepared->planes[plane])
            prepared_paint_plane(prepared, NULL, plane,
                                 &(struct canvas){prepared->window, prepared->planes[plane]}, area);
}

static void paint_stills(struct scope *scope, struct prepared_scene *prepared) {
    const struct projection *projection = &prepared->camera.projection;
    struct poses poses =
        sprites_pose(scope, &prepared->world, clock_at(&prepared->scene->output, 0), SPRITES_STILL);
    prepared->still_sprites = layout_create(scope, &poses.sprites, projection, prepared->window);
    prepared->still_reflections =
        layout_create(scope, &poses.reflections, projection, prepared->window);
    prepared->planes[PLANE_ART] = prepared->still.under;
    for (enum plane plane = PLANE_REFLECTIONS; plane <= PLANE_SCENERY; plane++)
        if (prepared->fields & plane_table[plane].field)
            prepared->planes[plane] =
                scope_reserve(scope, rect_area(prepared->window), sizeof(pixel));
    parallel_bands(prepared->window, paint_band, prepared);
    /* Nothing lies over most of a sea. */
    scope_forget_zeros(prepared->still.over, rect_area(prepared->window) * sizeof(pixel));
}

static struct stamps with_banks(struct scope *scope, const struct prepared_scene *prepared,
                                struct stamps stamps) {
    if (!prepared->banks.count)
        return stamps;
    struct stamps all = {0};
    vector_each (stamp, &stamps)
        vector_push(scope, &all, *stamp);
    vector_each (stamp, &prepared->banks)
        vector_push(scope, &all, *stamp);
    return all;
}

static void find_shore(struct scope *scope, struct prepared_scene *prepared) {
    measure_map_shore(scope, &prepared->still, prepared->camera.projection.density,
                      prepared->scene->map);
    if (!prepared->live_planes[PLANE_ART].any)
        return;
    const size_t area = rect_area(prepared->window);
    const pixel *art = prepared->still.under;
    uint8_t *shore = prepared->shore = scope_reserve(scope, area, 1);
    for (size_t i = 0; i < area; i++)
        shore[i] = (uint8_t)alpha_of(art[i]);
}

static void find_ripples(struct scope *scope, struct prepared_scene *prepared) {
    if (!(prepared->fields & FIELD_RIPPLES))
        return;
    struct standing_sprites sprites = sprites_standing(scope, &prepared->world);
    prepared->planes[PLANE_RIPPLES] =
        ripples_paint_plane(scope, &sprites, prepared->camera.projection.density, prepared->window);
}

static void find_pools(struct scope *scope, struct prepared_scene *prepared) {
    if (!(prepared->fields & FIELD_POOLS))
        return;
    const struct stamps stamps = with_banks(scope, prepared, prepared->waters.stamps);
    bool has_perspective = false;
    vector_each (body, &prepared->scene->bodies)
        has_perspective |= settings_have(&body->settings, PERSPECTIVE_AMOUNT);
    struct pools pools = pools_find(
        scope, &(struct pool_search){prepared->scene->map, &stamps, &prepared->waters.falls,
                                     prepared->waters.view, &prepared->camera.projection,
                                     prepared->camera.map, prepared->window, has_perspective});
    prepared->planes[PLANE_POOLS_ACROSS] = pools.across;
    prepared->planes[PLANE_POOLS_DOWN] = pools.down;
}

static void find_falls(struct scope *scope, struct prepared_scene *prepared) {
    if (prepared->fields & FIELD_FALLS)
        prepared->planes[PLANE_FALLS] = falls_paint_plane(
            scope, &prepared->waters.streaming, prepared->scene->map, prepared->waters.view,
            &prepared->still, prepared->camera.projection.density);
}

static void find_current(struct scope *scope, struct prepared_scene *prepared) {
    const struct scene *scene = prepared->scene;
    pixel *flow = prepared->planes[PLANE_FLOW] =
        scope_reserve(scope, rect_area(prepared->window), sizeof(pixel));
    fill_row(flow, STILL_WATER, rect_area(prepared->window));
    for (size_t i = 0; i < scene->bodies.count; i++)
        flow_paint(scope, scene, &prepared->waters.stamps, &prepared->waters.falls, (int)i + 1,
                   &prepared->still, &prepared->camera.projection, flow);
}

/* Their wakes follow the current. From the side, nothing lies on a surface. */
static void find_current_and_obstacles(struct scope *scope, struct prepared_scene *prepared) {
    if (prepared->fields & FIELD_FLOW)
        find_current(scope, prepared);
    if (!(prepared->fields & FIELD_OBSTACLES) || prepared->waters.view != VIEW_TOP)
        return;
    const struct standing_sprites sprites = sprites_standing(scope, &prepared->world);
    prepared->planes[PLANE_OBSTACLES] = obstacles_paint_plane(
        scope, &(struct obstacle_search){prepared->scene->map, &prepared->waters.stamps, &sprites,
                                         &prepared->camera.projection, &prepared->still,
                                         prepared->planes[PLANE_FLOW]});
}

/* Each reads the painted map and fills its own planes, so they run side by side. */
static void (*const measures[])(struct scope *, struct prepared_scene *) = {
    find_ripples, find_pools, find_falls, find_current_and_obstacles, find_shore};

static void take_measure(struct scope *scope, void *prepared, int index) {
    measures[index](scope, prepared);
}

static void measure_water(struct scope *scope, struct prepared_scene *prepared) {
    parallel_try(scope, COUNT(measures), take_measure, prepared);
    if (!prepared->planes[PLANE_RIPPLES])
        prepared->fields &= ~(unsigned)FIELD_RIPPLES;
    if (!prepared->planes[PLANE_OBSTACLES])
        prepared->fields &= ~(unsigned)FIELD_OBSTACLES;
}

/* Walls are part of the ground, so all else is mirrored over them. */
static void gather_reflections(struct scope *scope, struct prepared_scene *prepared) {
    struct waters *waters = &prepared->waters;
    if (prepared->fields & FIELD_REFLECTIONS && waters->view == VIEW_TOP) {
        struct stamps all =
            walls_mirror(scope, prepared->scene->map, &waters->stamps,
                         rect_scale(prepared->window, 1 / prepared->camera.projection.density));
        vector_each (stamp, &waters->reflections)
            vector_push(scope, &all, *stamp);
        waters->reflections = all;
    }
    if (!waters->reflections.count && !prepared->scene->sprites.count)
        prepared->fields &= ~(unsigned)FIELD_REFLECTIONS;
    if (prepared->fields & FIELD_REFLECTIONS)
        prepared->map_reflections = layout_create(scope, &waters->reflections,
                                                  &prepared->camera.projection, prepared->window);
}

static bool needs_water(const struct prepared_scene *prepared) {
    return prepared->waters.any || prepared->air.body;
}

/* What can be told from the map alone, side by side. Each body's colours come last. */
enum {
    STUDY_REFLECTIONS,
    STUDY_ART_PIXEL,
    STUDY_AFLOAT,
    STUDY_COLORS
};

static void study_map(struct scope *scope, void *context, int study) {
    struct prepared_scene *prepared = context;
    const struct scene *scene = prepared->scene;
    const struct stamps *stamps = &prepared->waters.stamps;
    if (study == STUDY_REFLECTIONS) {
        gather_reflections(scope, prepared);
    } else if (study == STUDY_ART_PIXEL) {
        if (needs_water(prepared) || scene->light.lamps.count)
            prepared->art_pixel = art_pixel_size(scope, scene->map);
    } else if (study == STUDY_AFLOAT) {
        if (needs_water(prepared) && scene->sprites.count)
            prepared->world.map = probe_create(scope, scene->map, stamps);
        sprites_find_water(scope, &prepared->world);
    } else {
        const int body = study - STUDY_COLORS;
        prepared->water_colors[body] = own_colors_find(scope, scene->map, stamps, body + 1);
    }
}

static struct program program_of(struct scope *scope, const struct prepared_scene *prepared,
                                 size_t body) {
    const struct scene *scene = prepared->scene;
    const struct rect window = prepared->window, home = prepared->camera.home;
    const struct clock clock = clock_at(&scene->output, 0);
    const double density = prepared->camera.projection.density;
    struct common_values values = {
        .loop_time = (float)clock.time,
        .loop_seconds = (float)clock.period,
        .seed = (float)(random_mix(scene->seed, 0) >> 8), /* exact as a float */
        .density = (float)density,
        .cell_size = 1 / (float)density,
        .open_water_x = (float)prepared->open_water_x,
        .map_size = {(float)scene->map->width, (float)scene->map->height},
        .window_corner = {(float)window.x, (float)window.y},
        .last_cell = {(float)window.width - 0.5F, (float)window.height - 0.5F},
        .tile_corner = {(float)(home.x / density), (float)(home.y / density)},
        .tile_size = {(float)(home.width / density), (float)(home.height / density)},
    };
    const struct own_colors *own = &prepared->water_colors[body];
    for (int i = 0; i < 3; i++)
        values.own_color[i] = (float)channel_of(own->typical, i) / 255;
    for (int i = 0; i < 9; i++)
        values.own_shades[i] = (float)channel_of(own->shades[i / 3], i % 3) / 255;
    const struct point repeat = scene->output.repeat;
    if (repeat.x > 0) {
        values.tile_size[0] = (float)repeat.x;
        values.tile_size[1] = (float)repeat.y;
    }
    const struct settings *settings = &scene->bodies.items[body].settings;
    struct program program = {settings,
                              scene->output.tileable || repeat.x > 0,
                              prepared->fields & settings_fields(settings),
                              prepared->has_moving_ripples,
                              scene->output.tileable,
                              prepared->art_pixel};
    program.is_air = (int)body + 1 == prepared->air.body;
    program_list_uniforms(scope, &program, &values);
    return program;
}

/* Those whose shaders draw the sprites, as a stamp's `behind` has them. */
static const bool *find_bodies_with_sprites(struct scope *scope,
                                            const struct prepared_scene *prepared) {
    bool *draws = NEW(scope, bool, UINT8_MAX + 1);
    bool any = draws[prepared->air.body | BODY_BURIED] = prepared->air.has_splashes;
    for (size_t i = 0; i < prepared->scene->bodies.count; i++)
        any |= draws[i + 1] =
            settings_number(&prepared->scene->bodies.items[i].settings, REFRACTION_SPRITES) > 0;
    return any ? draws : NULL;
}

struct prepared_scene *scene_prepare(struct scope *scope, const struct scene *scene) {
    struct prepared_scene *prepared = NEW(scope, struct prepared_scene, 1);
    prepared->scene = prepared->world.scene = scene = air_add(scope, scene, &prepared->air);
    prepared->camera = camera_create(scope, scene);
    prepared->waters = *scene->waters;
    const struct stamps stamps = prepared->waters.stamps;
    const bool has_water = needs_water(prepared);
    const int bodies = has_water ? (int)scene->bodies.count : 0;
    for (int i = 0; i < bodies; i++)
        prepared->fields |= settings_fields(&scene->bodies.items[i].settings);
    if (!prepared->waters.streaming.count)
        prepared->fields &= ~(unsigned)FIELD_FALLS;
    if (scene->output.show == SHOW_FLOW && !(prepared->fields & FIELD_FLOW))
        fail_at(scope, ERROR_BAD_VALUE, (struct place){.pointer = "/output/show"},
                "No water has a current to show. Set water.flow, or use the style \"river\".");

    if (scene->output.tileable && prepared->fields & FIELD_POOLS)
        fail_at(scope, ERROR_BAD_VALUE, (struct place){.pointer = "/output/tileable"},
                "Water that is seen from the side has a top and a bottom, so it cannot tile. Use "
                "another style.");

    prepared->window = choose_window(scope, prepared, has_water);
    parallel_try(scope, STUDY_COLORS + bodies, study_map, prepared);
    if (prepared->air.body)
        prepared->water_colors[prepared->air.body - 1] =
            prepared->water_colors[prepared->air.model];
    prepared->banks = banks_create(scope, prepared);
    const struct stamps painted = with_banks(scope, prepared, stamps);
    prepared->map = layout_create(scope, &painted, &prepared->camera.projection, prepared->window);
    prepared->world.behind = find_bodies_with_sprites(scope, prepared);
    air_find_pools(scope, &prepared->air, scene, &prepared->camera.projection, prepared->window);
    prepared->still = canvas_create(scope, prepared->window, has_water);
    prepared_find_motion(scope, prepared, &stamps);
    if (has_water && scene->light.time != LIGHT_DAY)
        prepared->open_water_x = light_path_x(scope, prepared);
    lamps_paint_planes(scope, prepared);
    paint_stills(scope, prepared);
    if (has_water)
        measure_water(scope, prepared);
    for (int i = 0; i < bodies; i++)
        prepared->programs[i] = program_of(scope, prepared, (size_t)i);
    return prepared;
}

void prepared_drop_layers(struct scope *scope, struct prepared_scene *prepared, size_t first) {
    struct stamps kept = {prepared->waters.stamps.items};
    vector_each (stamp, &prepared->waters.stamps)
        kept.count += stamp->body || stamp->layer < first;
    kept = with_banks(scope, prepared, kept);
    prepared->map = layout_create(scope, &kept, &prepared->camera.projection, prepared->window);
    struct canvas canvas = canvas_create(scope, prepared->window, true);
    prepared_paint(prepared, NULL, &canvas, prepared->window);
    prepared->still.over = canvas.over;
    prepared->still.body = canvas.body;
}

void prepared_release_planes(struct prepared_scene *prepared) {
    for (enum plane plane = 0; plane < PLANE_COUNT; plane++)
        if (prepared->planes[plane] && plane != PLANE_LAMPS) /* which lights live blocks */
            scope_forget(prepared->planes[plane], rect_area(prepared->window) * sizeof(pixel));
}

void prepared_release_map(const struct prepared_scene *prepared) {
    const struct map *map = prepared->scene->map;
    if (!map->owns_pictures || prepared->sprites_move || prepared->animations.count ||
        prepared->live_planes[PLANE_REFLECTIONS].any)
        return;
    vector_each (layer, &map->layers)
        for (size_t i = 0; layer->kind == LAYER_IMAGE && i < layer->items.count; i++) {
            const struct image *image = layer->items.items[i].tile->cels->image;
            scope_forget(image->pixels, rect_area(image_rect(image)) * sizeof(pixel));
        }
}
