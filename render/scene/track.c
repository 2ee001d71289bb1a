#include "render/scene/track.h"

const struct track *track_create(struct scope *scope, const struct point *points, size_t count,
                                 double speed) {
    bool closed = points[0].x == points[count - 1].x && points[0].y == points[count - 1].y;
    size_t steps = closed ? count : 2 * count - 1;
    struct track *track = NEW(scope, struct track, 1);
    *track = (struct track){NEW(scope, struct point, steps), NEW(scope, double, steps), 1, 0};
    track->points[0] = points[0];
    double length = 0;
    for (size_t i = 1; i < steps; i++) {
        struct point next = points[i < count ? i : steps - 1 - i],
                     last = track->points[track->count - 1];
        double further = length + hypot(next.x - last.x, next.y - last.y);
        if (further > length) {
            track->points[track->count] = next;
            track->distances[track->count++] = length = further;
        }
    }
    track->seconds = length / speed;
    return length > 0 ? track : NULL;
}

struct bearing track_at(const struct track *track, double turn) {
    double distance = (turn - floor(turn)) * track->distances[track->count - 1];
    size_t low = 0, high = track->count - 1;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(track->distances[middle] <= distance ? &low : &high) = middle;
    }
    struct point from = track->points[low], to = track->points[high];
    double length = track->distances[high] - track->distances[low];
    struct point heading = {(to.x - from.x) / length, (to.y - from.y) / length};
    distance -= track->distances[low];
    return (struct bearing){{from.x + heading.x * distance, from.y + heading.y * distance},
                            heading};
}
