#include "render/prepare/motion.h"

#include "render/base/limits.h"
#include "render/base/table.h"
#include "render/prepare/wakes.h"

/* What a stamp or a ripple costs to place, as if it were pixels. */
enum {
    PLACING_WORK = 64
};

/* Whether the stamp is art that the next one turns into water from edge to edge. */
static bool becomes_water(const struct stamps *stamps, const struct stamp *stamp) {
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
static void mark_animations(struct scope *scope, struct prepared_scene *prepared,
                            const struct stamps *stamps) {
    static bool answers[] = {false, true};
    struct table solid = {.scope = scope};
    for (size_t i = 0; i < stamps->count; i++) {
        const struct stamp *stamp = &stamps->items[i];
        const struct tile *tile = stamp->item.tile;
        struct rect bounds = rect_intersect(prepared->map.bounds[i], prepared->window);
        if (tile->cel_count == 1 || rect_is_empty(bounds))
            continue;
        bool *is_solid = table_get(&solid, (uintptr_t)tile);
        if (!is_solid) {
            is_solid = &answers[keeps_its_outline(tile)];
            table_set(&solid, (uintptr_t)tile, is_solid);
            vector_push(scope, &prepared->animations, tile);
        }
        blocks_mark(&prepared->live_planes[PLANE_ART], bounds);
        blocks_mark(&prepared->live_planes[PLANE_SCENERY], bounds);
        if (*is_solid && becomes_water(stamps, stamp) && !stamp[1].reach)
            i++;
        else
            blocks_mark(&prepared->live, bounds);
    }
}

static double mark_stamps(const struct prepared_scene *prepared, struct blocks *blocks,
                          const struct stamps *stamps) {
    double work = 0;
    vector_each (stamp, stamps)
        work +=
            PLACING_WORK + blocks_mark(blocks, stamp_bounds(stamp, &prepared->camera.projection));
    return work;
}

/* Adds the work that the frame will be. */
static void mark_frame(struct scope *scope, struct prepared_scene *prepared, int frame,
                       double *work) {
    struct clock clock = clock_at(&prepared->scene->output, frame);
    if (frame == 0 || prepared->sprites_move) {
        struct poses poses = sprites_pose(scope, &prepared->world, clock, SPRITES_MOVING);
        prepared->sprites_move = poses.sprites.count;
        *work += mark_stamps(prepared, &prepared->live, &poses.sprites);
        if (prepared->fields & FIELD_SCENERY)
            *work += mark_stamps(prepared, &prepared->live_planes[PLANE_SCENERY], &poses.sprites);
        if (prepared->fields & FIELD_REFLECTIONS)
            *work += mark_stamps(prepared, &prepared->live_planes[PLANE_REFLECTIONS],
                                 &poses.reflections);
    }
    if (!(prepared->fields & FIELD_RIPPLES))
        return;
    struct ripples ripples = sprites_wakes(scope, &prepared->world, clock);
    const struct rect *bounds =
        wakes_bounds(scope, prepared->scene, &ripples, prepared->camera.projection.density);
    for (size_t i = 0; i < ripples.count; i++) {
        size_t area = rect_area(rect_intersect(bounds[i], prepared->window));
        *work += PLACING_WORK + (double)area;
        prepared->has_moving_ripples |= area > 0;
    }
}

void prepared_find_motion(struct scope *scope, struct prepared_scene *prepared,
                          const struct stamps *map) {
    prepared->live = blocks_create(scope, prepared->window);
    for (int plane = 0; plane < PLANE_COUNT; plane++)
        prepared->live_planes[plane] = blocks_create(scope, prepared->window);
    mark_animations(scope, prepared, map);
    vector_each (stamp, &prepared->waters.reflections)
        if (stamp->item.tile->cel_count > 1)
            blocks_mark(&prepared->live_planes[PLANE_REFLECTIONS],
                        stamp_bounds(stamp, &prepared->camera.projection));
    double work = 0;
    for (int frame = 0; frame < frames_to_render(&prepared->scene->output); frame++) {
        struct scope *scratch = scope_create_child(scope);
        mark_frame(scratch, prepared, frame, &work);
        limit_check(
            scope, LIMIT_WORK, work,
            (struct place){.pointer = prepared->scene->sprites.count ? "/sprites" : "/water"});
        scope_destroy(scratch);
    }
}
