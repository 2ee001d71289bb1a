#include "render/prepare/motion.h"

#include "render/base/limits.h"
#include "render/base/parallel.h"
#include "render/base/table.h"
#include "render/prepare/wakes.h"

enum {
    PLACING_WORK = 64, /* what a stamp or a ripple costs to place, as if it were pixels */
    FRAMES_AT_ONCE = 16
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

/* Where the sprites move in one frame. */
struct frame_motion {
    const struct prepared_scene *prepared;
    int frame;
    struct blocks sprites, reflections;
    bool has_sprites, has_ripples;
    double work; /* that the frame will be */
};

static double mark_stamps(struct scope *scope, const struct prepared_scene *prepared,
                          struct blocks *blocks, const struct stamps *stamps) {
    *blocks = blocks_create(scope, prepared->window);
    double work = 0;
    vector_each (stamp, stamps)
        work +=
            PLACING_WORK + blocks_mark(blocks, stamp_bounds(stamp, &prepared->camera.projection));
    return work;
}

static void weigh_ripples(struct scope *scope, struct frame_motion *motion, struct clock clock) {
    const struct prepared_scene *prepared = motion->prepared;
    struct ripples ripples = sprites_wakes(scope, &prepared->world, clock);
    const struct rect *bounds =
        wakes_bounds(scope, prepared->scene, &ripples, prepared->camera.projection.density);
    for (size_t i = 0; i < ripples.count; i++) {
        size_t area = rect_area(rect_intersect(bounds[i], prepared->window));
        motion->work += PLACING_WORK + (double)area;
        motion->has_ripples |= area > 0;
    }
}

static void mark_frame(struct scope *scope, void *motions, int index) {
    struct frame_motion *motion = (struct frame_motion *)motions + index;
    const struct prepared_scene *prepared = motion->prepared;
    struct clock clock = clock_at(&prepared->scene->output, motion->frame);
    struct scope *scratch = scope_create_child(scope);
    struct poses poses = sprites_pose(scratch, &prepared->world, clock, SPRITES_MOVING);
    motion->has_sprites = poses.sprites.count;
    motion->work = mark_stamps(scope, prepared, &motion->sprites, &poses.sprites) *
                   (prepared->fields & FIELD_SCENERY ? 2 : 1);
    if (prepared->fields & FIELD_REFLECTIONS)
        motion->work += mark_stamps(scope, prepared, &motion->reflections, &poses.reflections);
    if (prepared->fields & FIELD_RIPPLES)
        weigh_ripples(scratch, motion, clock);
    scope_destroy(scratch);
}

static void add_motion(struct prepared_scene *prepared, const struct frame_motion *motion) {
    prepared->sprites_move |= motion->has_sprites;
    prepared->has_moving_ripples |= motion->has_ripples;
    blocks_add(&prepared->live, &motion->sprites);
    if (prepared->fields & FIELD_SCENERY)
        blocks_add(&prepared->live_planes[PLANE_SCENERY], &motion->sprites);
    blocks_add(&prepared->live_planes[PLANE_REFLECTIONS], &motion->reflections);
}

/* The first frame goes alone: if no sprite moves in it, none ever does. */
static void mark_frames(struct scope *scope, struct prepared_scene *prepared) {
    const int frames = frames_to_render(&prepared->scene->output);
    double work = 0;
    for (int first = 0, count = 0; first < frames && (!first || prepared->sprites_move);
         first += count) {
        count = first ? min_int(frames - first, FRAMES_AT_ONCE) : 1;
        struct scope *scratch = scope_create_child(scope);
        struct frame_motion *motions = NEW(scratch, struct frame_motion, count);
        for (int i = 0; i < count; i++)
            motions[i] = (struct frame_motion){prepared, first + i};
        parallel_try(scratch, count, mark_frame, motions);
        for (int i = 0; i < count; i++) {
            add_motion(prepared, &motions[i]);
            work += motions[i].work;
            limit_check(scope, LIMIT_WORK, work, (struct place){.pointer = "/sprites"});
        }
        scope_destroy(scratch);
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
    mark_frames(scope, prepared);
}
