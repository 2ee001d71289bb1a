/* A round that a sprite makes again and again. */
#pragma once

#include "render/base/geometry.h"
#include "render/base/scope.h"

struct track {
    struct point *points; /* the last is the first again */
    double *distances;    /* from the start to each */
    size_t count;
    double seconds; /* for one round, before that is fitted to the loop */
};

/*
 * A path that does not end where it starts is gone there and back. So is as much of a path as fits,
 * where a round would take longer than the loop. NULL if it has no length.
 */
const struct track *track_create(struct scope *scope, const struct point *points, size_t count,
                                 double speed, double loop_seconds);

/* Of one round. */
double track_length(const struct track *track);

struct track_pose {
    struct point at;
    struct point heading; /* of length 1 */
};

/* `turn` is in rounds, and may be any number. */
struct track_pose track_at(const struct track *track, double turn);
