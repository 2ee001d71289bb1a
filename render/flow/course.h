/* What drives one water: where it enters and leaves, whether the scene says so or not. */
#pragma once

#include "render/flow/chart.h"
#include "render/flow/flow.h"

/* A source or a sink, moved to the nearest wet cell. */
struct spot {
    int cell;
    bool is_source;
};

struct spots {
    struct spot *items;
    size_t count, capacity;
};

/* One list for each water of the chart. Fails if a mouth has no water near it. */
struct spots *course_spots(struct scope *scope, const struct chart *chart, const struct flow *flow);

struct course {
    double *supply; /* what enters at each of the water's cells; it sums to 0 */
    bool circles;   /* nothing enters, and the water is stirred instead */
};

struct course course_plan(struct scope *scope, struct chart *chart, const struct water *water,
                          const struct spots *spots);

/* Whether that side of a cell is the map's edge. Sides are as for `chart_beside`. */
bool course_at_edge(const struct chart *chart, int cell, int side);
