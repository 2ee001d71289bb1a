#include "render/find/basin.h"

enum {
    TALLEST_THING = 8 /* in samples; anything taller parts two pools */
};

struct basin basin_measure(const struct overview *overview, int body) {
    const struct rect rect = overview->rect;
    double tops = 0, lefts = 0, bottom = 0, water = 0, things = 0;
    for (int x = 0; x < rect.width; x++)
        for (int y = 0, last = -1; y < rect.height; y++) {
            if (overview_at(overview, x, y)->body != body)
                continue;
            bool continues = last >= 0 && y - last <= TALLEST_THING;
            water++;
            tops += !continues;
            things += continues ? y - last - 1 : 0;
            lefts += x == 0 || overview_at(overview, x - 1, y)->body != body;
            bottom += y == rect.height - 1;
            last = y;
        }
    return (struct basin){lefts / fmax(tops, 1), bottom / rect.width,
                          things / fmax(water + things, 1)};
}

bool basin_suits_underwater(const struct basin *basin) {
    return 4 * fmin(basin->depth, 0.75) + 10 * fmin(basin->things, 0.1) - basin->band > 1;
}
