#include "render/base/geometry.h"

struct transform rotation(double degrees) {
    double sine = sin(degrees * TAU / 360), cosine = cos(degrees * TAU / 360);
    if (fmod(degrees, 90) == 0) {
        sine = round(sine);
        cosine = round(cosine);
    }
    return (struct transform){cosine, -sine, sine, cosine, 0, 0};
}

bool transform_invert(struct transform t, struct transform *inverse) {
    double area = t.xx * t.yy - t.xy * t.yx;
    if (!(fabs(area) > 1e-12))
        return false;
    *inverse = (struct transform){t.yy / area, -t.xy / area, -t.yx / area, t.xx / area, 0, 0};
    struct point origin = transform_point(*inverse, (struct point){-t.x, -t.y});
    inverse->x = origin.x;
    inverse->y = origin.y;
    return true;
}

struct rect outline_bounds(const struct point *corners, size_t count) {
    if (!count)
        return (struct rect){0};
    struct point low = corners[0], high = low;
    for (size_t i = 1; i < count; i++) {
        low = (struct point){fmin(low.x, corners[i].x), fmin(low.y, corners[i].y)};
        high = (struct point){fmax(high.x, corners[i].x), fmax(high.y, corners[i].y)};
    }
    return transform_bounds((struct transform){high.x - low.x, 0, 0, high.y - low.y, low.x, low.y},
                            (struct rect){0, 0, 1, 1});
}
