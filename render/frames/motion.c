#include "render/base/limits.h"
#include "render/base/table.h"
#include "render/frames/stage.h"
#include "render/frames/stir.h"

/* What a stamp or a ripple costs to place, as if it were pixels. */
enum {
    PLACING_WORK = 64
};

/* Whether the stamp is art that the next one turns into water from edge to edge. */
static bool is_drowned(const struct stamps *stamps, const struct stamp *stamp) {
    const struct stamp *next = stamp + 1;
    return next < stamps->items + stamps->count && next->body &&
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
        struct rect bounds = rect_intersect(stage->map.bounds[i], stage->window);
        if (tile->cel_count == 1 || rect_is_empty(bounds))
            continue;
        bool *is_solid = table_get(&solid, (uintptr_t)tile);
        if (!is_solid) {
            is_solid = &answers[keeps_its_outline(tile)];
            table_set(&solid, (uintptr_t)tile, is_solid);
            vector_push(scope, &stage->animations, tile);
        }
        blocks_mark(&stage->live_planes[PLANE_ART], bounds);
        blocks_mark(&stage->live_planes[PLANE_SCENERY], bounds);
        if (*is_solid && is_drowned(stamps, stamp) && !stamp[1].reach)
            i++;
        else
            blocks_mark(&stage->live, bounds);
    }
}

static double mark_stamps(const struct stage *stage, struct blocks *blocks,
                          const struct stamps *stamps) {
    double work = 0;
    vector_each (stamp, stamps)
        work += PLACING_WORK + blocks_mark(blocks, stamp_bounds(stamp, &stage->camera.lens));
    return work;
}

/* Adds the work that the frame will be. */
static void mark_frame(struct scope *scope, struct stage *stage, int frame, double *work) {
    struct clock clock = clock_at(&stage->scene->output, frame);
    if (frame == 0 || stage->sprites_move) {
        struct poses poses = sprites_pose(scope, &stage->troupe, clock, CAST_MOVING);
        stage->sprites_move = poses.sprites.count;
        *work += mark_stamps(stage, &stage->live, &poses.sprites);
        if (stage->fields & FIELD_SCENERY)
            *work += mark_stamps(stage, &stage->live_planes[PLANE_SCENERY], &poses.sprites);
        if (stage->fields & FIELD_REFLECTIONS)
            *work += mark_stamps(stage, &stage->live_planes[PLANE_REFLECTIONS], &poses.reflections);
    }
    if (stage->fields & FIELD_RIPPLES) {
        struct ripples ripples =
            stir_water(scope, &stage->troupe, clock, stage_map_area(stage), work);
        vector_each (ripple, &ripples)
            *work += PLACING_WORK + blocks_mark(&stage->live_planes[PLANE_RIPPLES],
                                                ripple_bounds(ripple, stage->camera.lens.density));
    }
}

void stage_find_motion(struct scope *scope, struct stage *stage, const struct stamps *map) {
    stage->live = blocks_create(scope, stage->window);
    for (int plane = 0; plane < PLANE_COUNT; plane++)
        stage->live_planes[plane] = blocks_create(scope, stage->window);
    mark_animations(scope, stage, map);
    vector_each (stamp, &stage->waters.reflections)
        if (stamp->item.tile->cel_count > 1)
            blocks_mark(&stage->live_planes[PLANE_REFLECTIONS],
                        stamp_bounds(stamp, &stage->camera.lens));
    double work = 0;
    for (int frame = 0; frame < frames_to_render(&stage->scene->output); frame++) {
        struct scope *scratch = scope_create_child(scope);
        mark_frame(scratch, stage, frame, &work);
        limit_check(scope, LIMIT_WORK, work,
                    (struct place){.pointer = stage->scene->sprites.count ? "/sprites" : "/water"});
        scope_destroy(scratch);
    }
    if (!stage->live_planes[PLANE_RIPPLES].any)
        stage->fields &= ~(unsigned)FIELD_RIPPLES;
}
