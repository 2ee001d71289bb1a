#include "render/frames/stage.h"

#include "render/base/limits.h"
#include "render/base/parallel.h"
#include "render/flow/flow.h"
#include "render/paint/blend.h"
#include "render/water/distance.h"
#include "render/water/pools.h"

static struct rect choose_window(struct scope *scope, const struct stage *stage, bool has_water) {
    const struct camera *camera = &stage->camera;
    int margin = has_water ? ceil_int(SHORE_REACH * camera->lens.density) + 1 : 0;
    struct rect window = rect_intersect(rect_grow(camera->sweep, margin), camera->map);
    if (stage->fields & FIELD_SCENERY) /* anything above may be mirrored */
        window = rect_union(window, (struct rect){window.x, 0, 1, 1});
    struct rect largest = stage->fields & FIELD_POOLS ? camera->map : window;
    limit_check_size(scope, largest.width, largest.height,
                     (struct place){.pointer = "/output/scale"});
    return window;
}

struct rect stage_map_area(const struct stage *stage) {
    double size = 1 / stage->camera.lens.density;
    return rect_grow(transform_bounds(scaling(size, size), stage->window), 1);
}

static void paint_band(void *context, int band) {
    const struct stage *stage = context;
    struct rect area = rect_band(stage->window, BIN_SIZE, band);
    stage_paint(stage, NULL, &stage->still, area);
    for (enum plane plane = PLANE_REFLECTIONS; plane <= PLANE_SCENERY; plane++)
        if (stage->planes[plane])
            stage_paint_plane(stage, NULL, plane, area);
}

static void paint_stills(struct scope *scope, struct stage *stage) {
    const struct lens *lens = &stage->camera.lens;
    struct poses poses =
        sprites_pose(scope, &stage->troupe, clock_at(&stage->scene->output, 0), CAST_STILL);
    stage->still_sprites = layout_create(scope, &poses.sprites, lens, stage->window);
    stage->still_reflections = layout_create(scope, &poses.reflections, lens, stage->window);
    stage->planes[PLANE_ART] = stage->still.under;
    for (enum plane plane = PLANE_REFLECTIONS; plane <= PLANE_SCENERY; plane++)
        if (stage->fields & plane_table[plane].field)
            stage->planes[plane] = scope_reserve(scope, rect_area(stage->window), sizeof(pixel));
    parallel_for(divide_up(stage->window.height, BIN_SIZE), paint_band, stage);
}

static void measure_water(struct scope *scope, struct stage *stage, const struct stamps *stamps) {
    const struct scene *scene = stage->scene;
    measure_shore(scope, &stage->still, stage->camera.lens.density);
    if (stage->live_planes[PLANE_ART].any) {
        stage->shore = scope_reserve(scope, rect_area(stage->window), 1);
        for (size_t i = 0; i < rect_area(stage->window); i++)
            stage->shore[i] = (uint8_t)alpha_of(stage->still.under[i]);
    }
    if (stage->fields & FIELD_POOLS) {
        struct pools pools =
            pools_find(scope, stamps, &stage->camera.lens, stage->camera.map, stage->window);
        stage->planes[PLANE_POOLS_ACROSS] = pools.across;
        stage->planes[PLANE_POOLS_DOWN] = pools.down;
    }
    if (!(stage->fields & FIELD_FLOW))
        return;
    pixel *flow = stage->planes[PLANE_FLOW] =
        scope_reserve(scope, rect_area(stage->window), sizeof(pixel));
    fill_row(flow, STILL_WATER, rect_area(stage->window));
    for (size_t i = 0; i < scene->bodies.count; i++)
        flow_paint(scope, scene, stamps, (int)i + 1, &stage->still, &stage->camera.lens, flow);
}

struct stage *stage_prepare(struct scope *scope, const struct scene *scene) {
    struct stage *stage = NEW(scope, struct stage, 1);
    stage->scene = stage->troupe.scene = scene;
    stage->camera = camera_create(scope, scene);
    stage->waters = waters_find(scope, scene);
    const struct stamps stamps = stage->waters.stamps;
    bool has_water = stage->waters.any;
    for (size_t i = 0; has_water && i < scene->bodies.count; i++) {
        stage->water_colors[i] = drawing_water_color(scope, scene->map, &stamps, (int)i + 1);
        stage->fields |= settings_fields(&scene->bodies.items[i].settings);
    }
    if (!stage->waters.reflections.count && !scene->sprites.count)
        stage->fields &= ~(unsigned)FIELD_REFLECTIONS;
    if (scene->output.show == SHOW_FLOW && !(stage->fields & FIELD_FLOW))
        fail_at(scope, ERROR_BAD_VALUE, (struct place){.pointer = "/output/show"},
                "No water has a current to show. Set water.flow, or use the style \"river\".");

    if (scene->output.tileable && stage->fields & FIELD_POOLS)
        fail_at(scope, ERROR_BAD_VALUE, (struct place){.pointer = "/output/tileable"},
                "Water that is seen from the side has a top and a bottom, so it cannot tile. Use "
                "another style.");

    stage->window = choose_window(scope, stage, has_water);
    stage->map = layout_create(scope, &stamps, &stage->camera.lens, stage->window);
    if (has_water && (scene->sprites.count || stage->fields & FIELD_RIPPLES))
        stage->troupe.map = probe_create(scope, scene->map, &stamps);
    if (stage->fields & FIELD_REFLECTIONS)
        stage->map_reflections =
            layout_create(scope, &stage->waters.reflections, &stage->camera.lens, stage->window);
    stage->still = canvas_create(scope, stage->window, has_water);
    stage_find_motion(scope, stage, &stamps);
    paint_stills(scope, stage);
    if (has_water)
        measure_water(scope, stage, &stamps);
    return stage;
}
