#include "render/prepare/sprites.h"

#include "render/base/random.h"
#include "render/find/find.h"
#include "render/paint/blend.h"
#include "render/prepare/swell.h"

#include <stdlib.h>

#define SWAY_SECONDS 2.4
/* Art often leaves the top rows of its water empty, so a sprite this far above them floats too. */
#define FREEBOARD 4
/* Multiplies what is seen through the surface. */
#define UNDERWATER 0x58ffd0a0U

struct pose {
    size_t index;
    struct transform to_map; /* from the sprite's pixels, counted from its anchor */
    double depth;            /* the y by which its family is ordered */
    double surface;          /* the y about which it is mirrored */
    pixel tint;
    bool moves, wades;
    const bool *behind;
};

const struct settings *open_water_at(const struct sprite_world *world, struct point at) {
    if (!world->map)
        return NULL;
    struct probed probed = probe_at(world->map, at);
    bool open = is_open_water(probed.body) && alpha_of(probed.over) < 128;
    return open ? &world->scene->bodies.items[probed.body - 1].settings : NULL;
}

bool is_near_fall(const struct sprite_world *world, struct point at, int margin) {
    vector_each (fall, &world->scene->waters->falls)
        if (rect_holds(rect_grow(fall->bounds, margin), floor_int(at.x), floor_int(at.y)))
            return true;
    return false;
}

struct track_pose sprite_bearing(const struct sprite *sprite, struct clock clock, double ago) {
    if (!sprite->track)
        return (struct track_pose){sprite->at, {0, 0}};
    double round = clock.period / clock_cycles(clock, sprite->track->seconds);
    return track_at(sprite->track, clock_turn(clock, sprite->track->seconds) - ago / round);
}

/* Each sprite sways in its own phase, the same wherever it comes in the list. */
static struct transform lean(const struct scene *scene, const struct sprite *sprite,
                             struct clock clock) {
    if (sprite->sway == 0)
        return translation(0, 0);
    uint32_t own = random_at(scene->seed, floor_int(sprite->at.x), floor_int(sprite->at.y));
    double turn = clock_turn(clock, SWAY_SECONDS) + random_unit(own, 0);
    double slope = sprite->sway * sin(TAU * turn) / max_int(sprite->tile->height, 1);
    return (struct transform){1, -slope, 0, 1, 0, 0};
}

/* Turns it about its anchor, to lie along the waterline under the middle half of its width. */
static void tilt(const struct sprite *sprite, const struct settings *water, struct point at,
                 struct clock clock, struct pose *pose) {
    double half = fmax(sprite->tile->width * sprite->scale.y / 4, 1);
    double drop = swell_dip(water, at.x + half, clock) - swell_dip(water, at.x - half, clock);
    pose->to_map = transform_then(pose->to_map, translation(-at.x, -at.y));
    pose->to_map = transform_then(pose->to_map, rotation(atan2(drop, 2 * half) * 360 / TAU));
    pose->to_map = transform_then(pose->to_map, translation(at.x, at.y));
}

static const struct settings *water_under(const struct sprite_world *world,
                                          const struct sprite *sprite, struct point at) {
    if (sprite->height != 0 || !(sprite->floats || sprite->submerged > 0))
        return NULL;
    const struct settings *water = open_water_at(world, at);
    if (water)
        return water;
    water = open_water_at(world, (struct point){at.x, at.y + FREEBOARD});
    return water && settings_number(water, WATERLINE_HEIGHT) > 0 ? water : NULL;
}

void sprites_find_water(struct scope *scope, struct sprite_world *world) {
    const size_t count = world->scene->sprites.count;
    world->waters = NEW(scope, const struct settings *, count);
    for (size_t i = 0; i < count; i++)
        world->waters[i] =
            water_under(world, &world->scene->sprites.items[i], world->scene->sprites.items[i].at);
}

static void set_afloat(const struct sprite_world *world, const struct sprite *sprite,
                       struct point at, struct clock clock, struct pose *pose) {
    const struct settings *water =
        sprite->track ? water_under(world, sprite, at) : world->waters[pose->index];
    if (!water)
        return;
    double rise = sprite->floats ? swell_rise(water, &world->scene->output, at, clock) : 0;
    pose->moves |= sprite->floats && settings_number(water, WAVES_HEIGHT) > 0;
    if (sprite->floats && settings_number(water, WATERLINE_HEIGHT) > 0) {
        rise -= swell_dip(water, at.x, clock);
        tilt(sprite, water, at, clock, pose);
        pose->moves = true;
    }
    pose->wades = sprite->submerged > 0 && settings_number(water, REFRACTION_SPRITES) == 0;
    pose->surface -= rise;
    pose->to_map.y += sprite->submerged * sprite->scale.y - rise;
}

static struct pose pose_of(const struct sprite_world *world, size_t index,
                           const struct pose *earlier, struct clock clock) {
    const struct sprite *sprite = &world->scene->sprites.items[index];
    struct track_pose bearing = sprite_bearing(sprite, clock, 0);
    double facing = sprite->turns && bearing.heading.x < 0 ? -1 : 1;
    struct transform own = scaling(sprite->scale.x * facing, sprite->scale.y);
    own = transform_then(lean(world->scene, sprite, clock), own);
    own = transform_then(own, translation(bearing.at.x, bearing.at.y - sprite->height));
    struct pose pose = {
        .index = index,
        .to_map = own,
        .depth = bearing.at.y,
        .surface = bearing.at.y,
        .tint = sprite->tint,
        .moves = sprite->track || sprite->sway != 0 || sprite->tile->cel_count > 1,
    };
    if (sprite->parent < 0) {
        set_afloat(world, sprite, bearing.at, clock, &pose);
        /* It passes in front of a waterfall. */
        if (world->behind && !is_near_fall(world, bearing.at, sprite->tile->width / 2))
            pose.behind = world->behind;
        return pose;
    }
    struct pose child = earlier[sprite->parent];
    child.index = index;
    child.to_map = transform_then(own, child.to_map);
    child.tint = blend_tint(pose.tint, child.tint);
    child.moves |= pose.moves;
    return child;
}

static int compare_poses(const void *left, const void *right) {
    const struct pose *a = left, *b = right;
    if (a->depth != b->depth)
        return a->depth < b->depth ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

static struct stamp stamp_of(const struct sprite *sprite, const struct tile *tile,
                             const struct pose *pose, enum keep keep) {
    /* A whole pixel, so that art of an odd width is not sampled on its pixels' edges. */
    struct transform anchored = translation(-floor(sprite->anchor.x * tile->width + 1e-6),
                                            -floor(sprite->anchor.y * tile->height + 1e-6));
    if (sprite->upside_down)
        anchored = transform_then(mirror_about(tile->height / 2.0), anchored);
    return (struct stamp){.item = {tile, transform_then(anchored, pose->to_map), pose->tint},
                          .role = ROLE_STANDING,
                          .keep = pose->wades ? keep : KEEP_ALL,
                          .cut = (float)pose->surface,
                          .behind = pose->behind};
}

static void add_stamps(struct scope *scope, struct poses *poses, const struct sprite *sprite,
                       struct pose pose) {
    vector_push(scope, &poses->sprites, stamp_of(sprite, sprite->tile, &pose, KEEP_ABOVE));
    if (pose.wades) {
        struct stamp below = stamp_of(sprite, sprite->tile, &pose, KEEP_BELOW);
        below.item.tint = blend_tint(pose.tint, UNDERWATER);
        vector_push(scope, &poses->sprites, below);
    }
    pose.to_map = transform_then(pose.to_map, mirror_about(pose.surface));
    if (sprite->reflection)
        vector_push(scope, &poses->reflections,
                    stamp_of(sprite, sprite->reflection, &pose, KEEP_BELOW));
}

struct poses sprites_pose(struct scope *scope, const struct sprite_world *world, struct clock clock,
                          enum sprite_filter filter) {
    size_t count = world->scene->sprites.count;
    struct scope *scratch = scope_create_child(scope);
    struct pose *all = scope_reserve(scratch, count, sizeof *all);
    for (size_t i = 0; i < count; i++)
        all[i] = pose_of(world, i, all, clock);
    if (filter != SPRITES_MOVING)
        qsort(all, count, sizeof *all, compare_poses);

    struct poses poses = {0};
    vector_reserve(scope, &poses.sprites, count);
    vector_reserve(scope, &poses.reflections, count);
    for (const struct pose *pose = all; pose < all + count; pose++)
        if (filter & (pose->moves ? SPRITES_MOVING : SPRITES_STILL))
            add_stamps(scope, &poses, &world->scene->sprites.items[pose->index], *pose);
    scope_destroy(scratch);
    return poses;
}
