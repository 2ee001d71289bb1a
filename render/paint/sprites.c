#include "render/paint/sprites.h"

#include "render/base/random.h"
#include "render/paint/blend.h"

#include <stdlib.h>

#define SWAY_SECONDS 2.4

struct pose {
    size_t index;
    struct transform to_map; /* from the sprite's pixels, counted from its anchor */
    double ground;           /* the y at which its family stands */
    pixel tint;
    bool moves;
};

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

static struct pose pose_of(const struct scene *scene, size_t index, const struct pose *earlier,
                           struct clock clock) {
    const struct sprite *sprite = &scene->sprites.items[index];
    struct transform own = scaling(sprite->scale.x, sprite->scale.y);
    own = transform_then(lean(scene, sprite, clock), own);
    own = transform_then(own, translation(sprite->at.x, sprite->at.y - sprite->height));
    struct pose pose = {
        .index = index,
        .to_map = own,
        .ground = sprite->at.y,
        .tint = sprite->tint,
        .moves = sprite->sway != 0 || sprite->tile->cel_count > 1,
    };
    if (sprite->parent >= 0) {
        const struct pose *parent = &earlier[sprite->parent];
        pose.to_map = transform_then(own, parent->to_map);
        pose.ground = parent->ground;
        pose.tint = blend_tint(pose.tint, parent->tint);
        pose.moves |= parent->moves;
    }
    return pose;
}

static int compare_poses(const void *left, const void *right) {
    const struct pose *a = left, *b = right;
    if (a->ground != b->ground)
        return a->ground < b->ground ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

static struct stamp stamp_of(const struct sprite *sprite, const struct tile *tile,
                             struct transform to_map, pixel tint) {
    /* A whole pixel, so that art of an odd width is not sampled on its pixels' edges. */
    struct transform anchored = translation(-floor(sprite->anchor.x * tile->width),
                                            -floor(sprite->anchor.y * tile->height));
    if (sprite->upside_down)
        anchored = transform_then(mirror_about(tile->height / 2.0), anchored);
    return (struct stamp){.item = {tile, transform_then(anchored, to_map), tint},
                          .stance = STANCE_STANDING};
}

struct poses sprites_pose(struct scope *scope, const struct scene *scene, struct clock clock,
                          enum cast cast) {
    size_t count = scene->sprites.count;
    struct pose *all = scope_reserve(scope, count, sizeof *all);
    for (size_t i = 0; i < count; i++)
        all[i] = pose_of(scene, i, all, clock);
    qsort(all, count, sizeof *all, compare_poses);

    struct poses poses = {0};
    for (const struct pose *pose = all; pose < all + count; pose++) {
        if (!(cast & (pose->moves ? CAST_MOVING : CAST_STILL)))
            continue;
        const struct sprite *sprite = &scene->sprites.items[pose->index];
        vector_push(scope, &poses.sprites,
                    stamp_of(sprite, sprite->tile, pose->to_map, pose->tint));
        if (!sprite->reflection)
            continue;
        struct transform mirrored = transform_then(pose->to_map, mirror_about(pose->ground));
        vector_push(scope, &poses.reflections,
                    stamp_of(sprite, sprite->reflection, mirrored, pose->tint));
    }
    return poses;
}
