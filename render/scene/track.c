#include "render/scene/track.h"

/* A lap up to this much longer than the loop is sped up to fit, which is too little to see. */
#define SLACK 1.05

double track_length(const struct track *track) {
    return track->distances[track->count - 1];
}

/* Goes on to a point, but not past `most` pixels from the start. */
static void extend(struct track *track, struct point to, double most) {
    struct point from = track->points[track->count - 1];
    double length = track_length(track), step = hypot(to.x - from.x, to.y - from.y);
    double further = fmin(length + step, most);
    if (further <= length)
        return;
    double part = further < most ? 1 : (further - length) / step;
    track->points[track->count] =
        (struct point){from.x + (to.x - from.x) * part, from.y + (to.y - from.y) * part};
    track->distances[track->count++] = further;
}

static void follow(struct track *track, const struct point *points, size_t count, double most) {
    track->points[0] = points[0];
    track->count = 1;
    for (size_t i = 1; i < count; i++)
        extend(track, points[i], most);
}

const struct track *track_create(struct scope *scope, const struct point *points, size_t count,
                                 double speed, double loop_seconds) {
    bool closed = points[0].x == points[count - 1].x && points[0].y == points[count - 1].y;
    struct track *track = NEW(scope, struct track, 1);
    *track = (struct track){NEW(scope, struct point, 2 * count), NEW(scope, double, 2 * count)};
    follow(track, points, count, INFINITY);
    bool too_long = track_length(track) * (closed ? 1 : 2) > speed * loop_seconds * SLACK;
    if (too_long)
        follow(track, points, count, speed * loop_seconds / 2);
    for (size_t i = track->count - 1; (too_long || !closed) && i > 0; i--)
        extend(track, track->points[i - 1], INFINITY);
    track->seconds = track_length(track) / speed;
    return track->count > 1 ? track : NULL;
}

struct track_pose track_at(const struct track *track, double turn) {
    double distance = (turn - floor(turn)) * track_length(track);
    size_t low = 0, high = track->count - 1;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(track->distances[middle] <= distance ? &low : &high) = middle;
    }
    struct point from = track->points[low], to = track->points[high];
    double length = track->distances[high] - track->distances[low];
    struct point heading = {(to.x - from.x) / length, (to.y - from.y) / length};
    distance -= track->distances[low];
    return (struct track_pose){{from.x + heading.x * distance, from.y + heading.y * distance},
                               heading};
}
