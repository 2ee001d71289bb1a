#include "render/flow/course.h"

enum {
    SNAP_REACH = 48,    /* map pixels from a mouth to its water */
    OPENING_REACH = 20, /* map pixels from a mouth to the opening that it stands for */
    LONG_WATER = 10,    /* a water's area, in squares of its width, from which it runs lengthwise */
};

#define LEAST_TRIBUTARY 0.6

/* An unbroken stretch of water along one side of the map. */
struct opening {
    struct cell_list cells;
    struct point middle;
    bool is_narrow;
    bool is_taken;
};

struct planner {
    struct scope *scope;
    struct chart *chart;
    const struct water *water;
    VECTOR(struct opening) openings;
    double *amounts[2]; /* for each cell: what leaves, and what enters */
    double totals[2];
};

static int nearest_wet_cell(const struct chart *chart, struct point at) {
    const struct lattice *lattice = &chart->lattice;
    double reach = SNAP_REACH + lattice->step;
    struct rect under = {floor_int(at.x / lattice->step), floor_int(at.y / lattice->step), 1, 1};
    struct rect near =
        rect_intersect(rect_grow(under, ceil_int(reach / lattice->step)), lattice->nodes);
    int nearest = -1;
    rect_each (x, y, near) {
        size_t cell = rect_index(lattice->nodes, x, y);
        double distance = point_distance(lattice_point(lattice, x, y), at);
        if (chart->cells[cell].passable > 0 && distance < reach) {
            reach = distance;
            nearest = (int)cell;
        }
    }
    return nearest;
}

struct spots *course_spots(struct scope *scope, const struct chart *chart,
                           const struct flow *flow) {
    struct spots *spots = NEW(scope, struct spots, chart->waters.count);
    vector_each (mouth, &flow->mouths) {
        int cell = nearest_wet_cell(chart, mouth->at);
        if (cell < 0)
            fail_at(scope, ERROR_NO_WATER, mouth->place,
                    "This body has no water within %d pixels of the %s at [%g, %g]. Move it onto "
                    "the water; output.show \"mask\" shows where that is.",
                    SNAP_REACH, mouth->is_source ? "source" : "sink", mouth->at.x, mouth->at.y);
        vector_push(scope, &spots[chart->cells[cell].water], {cell, mouth->is_source});
    }
    return spots;
}

bool course_at_edge(const struct chart *chart, int cell, int side) {
    struct point beyond = chart_place(chart, chart_beside(chart, cell, side));
    return !rect_holds(chart->map, (int)beyond.x, (int)beyond.y);
}

static void add_opening(struct planner *planner, int first, int side) {
    const struct chart *chart = planner->chart;
    struct opening opening = {0};
    int along = 1 - side % 2;
    int cell = first;
    do {
        vector_push(planner->scope, &opening.cells, cell);
        cell = chart_beside(chart, cell, along);
    } while (chart->cells[cell].passable > 0);
    opening.middle = chart_place(chart, opening.cells.items[opening.cells.count / 2]);
    opening.is_narrow =
        2 * (int)opening.cells.count < (along ? chart->map.height : chart->map.width);
    vector_push(planner->scope, &planner->openings, opening);
}

static void find_openings(struct planner *planner) {
    const struct chart *chart = planner->chart;
    vector_each (cell, &planner->water->cells)
        for (int side = 0; side < 4; side++)
            if (chart->cells[chart_beside(chart, *cell, 3 - side % 2)].passable == 0 &&
                course_at_edge(chart, *cell, side))
                add_opening(planner, *cell, side);
}

static void pour(struct planner *planner, int cell, bool enters, double amount) {
    amount *= planner->chart->cells[cell].passable;
    planner->amounts[enters][planner->chart->cells[cell].member] += amount;
    planner->totals[enters] += amount;
}

static void pour_opening(struct planner *planner, struct opening *opening, bool enters,
                         double share) {
    vector_each (cell, &opening->cells)
        pour(planner, *cell, enters, share);
    opening->is_taken = true;
}

static struct opening *opening_near(const struct planner *planner, struct point at) {
    struct opening *nearest = NULL;
    double reach = (double)OPENING_REACH / planner->chart->lattice.step + 0.5;
    vector_each (opening, &planner->openings) {
        struct point first = chart_place(planner->chart, opening->cells.items[0]);
        struct point last =
            chart_place(planner->chart, opening->cells.items[opening->cells.count - 1]);
        double distance = point_distance(
            at, (struct point){clamp(at.x, first.x, last.x), clamp(at.y, first.y, last.y)});
        if (distance < reach) {
            reach = distance;
            nearest = opening;
        }
    }
    return nearest;
}

/* The water wells up over a patch about as wide as the river, so that no point of it is fast. */
static void pour_patch(struct planner *planner, struct spot spot, double radius) {
    struct chart *chart = planner->chart;
    struct scope *scratch = scope_create_child(planner->scope);
    struct cell_list patch = chart_spread(scratch, chart, spot.cell, radius);
    double *weights = NEW(scratch, double, patch.count), total = 0;
    for (size_t i = 0; i < patch.count; i++) {
        double out =
            point_distance(chart_place(chart, patch.items[i]), chart_place(chart, spot.cell));
        weights[i] = 1 - out * out / (radius * radius);
        total += weights[i] * chart->cells[patch.items[i]].passable;
    }
    for (size_t i = 0; i < patch.count; i++)
        pour(planner, patch.items[i], spot.is_source, weights[i] / total * planner->water->width);
    scope_destroy(scratch);
}

static void pour_spots(struct planner *planner, const struct spots *spots) {
    vector_each (spot, spots) {
        struct point at = chart_place(planner->chart, spot->cell);
        struct opening *opening = opening_near(planner, at);
        /* Unless an earlier point has it: water may well enter and leave by one long shore. */
        if (opening && !opening->is_taken) {
            pour_opening(planner, opening, spot->is_source, 1);
            continue;
        }
        double radius = planner->water->width;
        vector_each (other, spots)
            if (other->is_source != spot->is_source)
                radius =
                    fmin(radius, point_distance(at, chart_place(planner->chart, other->cell)) / 2);
        pour_patch(planner, *spot, fmax(radius, 2));
    }
}

/* With sources alone, water leaves by the other openings, or else seeps away; and the reverse. */
static void pour_the_rest(struct planner *planner, bool enters) {
    vector_each (opening, &planner->openings)
        if (!opening->is_taken)
            pour_opening(planner, opening, enters, 1);
    if (planner->totals[enters] > 0)
        return;
    vector_each (cell, &planner->water->cells)
        pour(planner, *cell, enters, 1);
}

/* Water is taken to run down the picture, or else to the right. */
static bool is_upstream(struct point a, struct point b) {
    return a.y + a.x / 2 < b.y + b.x / 2;
}

static struct point farthest_opening(const struct planner *planner, struct point from) {
    struct point farthest = from;
    vector_each (opening, &planner->openings)
        if (point_distance(opening->middle, from) > point_distance(farthest, from))
            farthest = opening->middle;
    return farthest;
}

/* The two farthest apart set the way. The open sea beside that way is neither source nor sink. */
static void pour_between_openings(struct planner *planner) {
    struct point a = farthest_opening(planner, planner->openings.items[0].middle);
    struct point b = farthest_opening(planner, a);
    struct point head = is_upstream(a, b) ? a : b, foot = is_upstream(a, b) ? b : a;
    struct point way = {foot.x - head.x, foot.y - head.y};
    double square = fmax(way.x * way.x + way.y * way.y, 1);
    vector_each (opening, &planner->openings) {
        struct point at = opening->middle;
        double lead = 1 - 2 * ((at.x - head.x) * way.x + (at.y - head.y) * way.y) / square;
        pour_opening(planner, opening, lead >= 0,
                     clamp(fabs(lead), opening->is_narrow ? LEAST_TRIBUTARY : 0, 1));
    }
}

static int farthest_cell(const struct planner *planner, int from) {
    struct cell_list cells = chart_spread(planner->scope, planner->chart, from, INFINITY);
    return cells.items[cells.count - 1];
}

static void pour_lengthwise(struct planner *planner) {
    const struct opening *opening = planner->openings.items;
    int a = opening ? opening->cells.items[opening->cells.count / 2]
                    : farthest_cell(planner, planner->water->cells.items[0]);
    int b = farthest_cell(planner, a);
    bool from_a = is_upstream(chart_place(planner->chart, a), chart_place(planner->chart, b));
    struct spot ends[] = {{a, from_a}, {b, !from_a}};
    pour_spots(planner, &(struct spots){ends, COUNT(ends), COUNT(ends)});
}

struct course course_plan(struct scope *scope, struct chart *chart, const struct water *water,
                          const struct spots *spots) {
    size_t count = water->cells.count;
    struct planner planner = {.scope = scope,
                              .chart = chart,
                              .water = water,
                              .amounts = {NEW(scope, double, count), NEW(scope, double, count)}};
    struct course course = {.supply = NEW(scope, double, count)};
    find_openings(&planner);
    if (spots->count)
        pour_spots(&planner, spots);
    else if (planner.openings.count > 1)
        pour_between_openings(&planner);
    else if ((double)count > LONG_WATER * water->width * water->width)
        pour_lengthwise(&planner);
    else
        return (struct course){course.supply, true};
    for (int enters = 0; enters < 2; enters++)
        if (planner.totals[enters] == 0)
            pour_the_rest(&planner, enters);
    for (size_t i = 0; i < count; i++)
        course.supply[i] =
            planner.amounts[1][i] / planner.totals[1] - planner.amounts[0][i] / planner.totals[0];
    return course;
}
