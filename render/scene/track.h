/* A closed path that a sprite follows, lap after lap. */
#pragma once

#include "render/base/geometry.h"
#include "render/base/scope.h"

struct track {
    struct point *points; /* the last is the first again */
    double *distances;    /* from the start to each */
    size_t count;
    double seconds; /* for one lap, before that is fitted to the loop */
};

/*
 * An open path is followed there and back. If a lap would outlast the loop, only the part that fits
 * is followed, there and back. NULL if the path has no length.
 */
const struct track *track_create(struct scope *scope, const struct point *points, size_t count,
                                 double speed, double loop_seconds);

/* Of one lap. */
double track_length(const struct track *track);

struct track_pose {
    struct point at;
    struct point heading; /* of length 1 */
};

/* `turn` is in laps, and may be any number. */
struct track_pose track_at(const struct track *track, double turn);
