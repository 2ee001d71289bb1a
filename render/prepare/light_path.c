#include "render/prepare/light_path.h"

#include "render/paint/blend.h"

#include <math.h>
#include <stdlib.h>

double light_path_x(struct scope *scope, const struct prepared_scene *prepared) {
    enum {
        SAMPLES = 40, /* each way */
        REACH = 4     /* columns that count to either side */
    };
    const struct map *map = prepared->scene->map;
    const struct probe *probe = prepared->world.map
                                    ? prepared->world.map
                                    : probe_create(scope, map, &prepared->waters.stamps);
    const struct point step = {(double)map->width / SAMPLES, (double)map->height / SAMPLES};
    double scores[SAMPLES] = {0};
    rect_each (x, y, ((struct rect){0, 0, SAMPLES, SAMPLES})) {
        struct probed probed =
            probe_at(probe, (struct point){(x + 0.5) * step.x, (y + 0.5) * step.y});
        if (!is_open_water(probed.body) || alpha_of(probed.over) == 255)
            continue;
        for (int near = max_int(x - REACH, 0); near <= min_int(x + REACH, SAMPLES - 1); near++)
            scores[near] += REACH + 1 - abs(near - x);
    }
    /* The middle is preferred, so that a sea around an island does not put it at the very edge. */
    int best = 0;
    for (int x = 0; x < SAMPLES; x++) {
        scores[x] *= 1 - 0.6 * fabs((x + 0.5) / SAMPLES - 0.5);
        best = scores[x] > scores[best] ? x : best;
    }
    return (best + 0.5) * step.x;
}
