#include "render/flow/current.h"

#include "render/flow/course.h"
#include "render/flow/network.h"

enum {
    BLURS = 2
};

#define TYPICAL_STRENGTH 0.6F
#define POND_STRENGTH 0.5F
#define SLACK_SPEED 0.02F    /* of the typical speed */
#define LEAST_BACKWATER 0.05 /* of a water's area */
#define MOST_SPRING 0.4      /* of all that enters */

static struct network lay_pipes(struct scope *scope, const struct chart *chart,
                                const struct water *water) {
    struct network network = {.count = (int)water->cells.count,
                              .sites = NEW(scope, struct site, water->cells.count)};
    for (int i = 0; i < network.count; i++) {
        int cell = water->cells.items[i];
        struct point at = chart_place(chart, cell);
        network.sites[i] = (struct site){(int)at.x - water->bounds.x, (int)at.y - water->bounds.y};
        for (int side = 0; side < 2; side++) {
            const struct chart_cell *other = &chart->cells[chart_beside(chart, cell, side)];
            if (other->passable > 0)
                vector_push(
                    scope, &network.pipes,
                    {i, other->member, fminf(chart->cells[cell].passable, other->passable)});
        }
    }
    return network;
}

/* What a wheel turning clockwise would push along the pipe. The pressures fit it to the banks. */
static double stir(const struct network *network, const struct pipe *pipe) {
    struct site a = network->sites[pipe->from], b = network->sites[pipe->to];
    return pipe->width * (double)(a.x * b.y - a.y * b.x);
}

/* A cell's velocity is the mean of what crosses its sides, for each unit of water in it. */
static void solve_water(struct scope *scope, const struct chart *chart, const struct water *water,
                        const struct course *course) {
    struct network network = lay_pipes(scope, chart, water);
    vector_each (pipe, &network.pipes)
        if (course->circles) {
            course->supply[pipe->from] -= stir(&network, pipe);
            course->supply[pipe->to] += stir(&network, pipe);
        }
    const double *pressure = network_solve(scope, &network, course->supply);
    vector_each (pipe, &network.pipes) {
        double flux = pipe->width * (pressure[pipe->from] - pressure[pipe->to]) +
                      (course->circles ? stir(&network, pipe) : 0);
        int ends[] = {water->cells.items[pipe->from], water->cells.items[pipe->to]};
        int side = ends[1] != ends[0] + 1;
        for (int end = 0; end < 2; end++) {
            /* At the map's edge the water goes on, so one side stands for both. */
            bool alone = !course->circles && course_at_edge(chart, ends[end], side + 2 * !end);
            struct velocity *v = &chart->lattice.values[ends[end]];
            *(side ? &v->y : &v->x) +=
                (float)(flux / (alone ? 1 : 2) / chart->cells[ends[end]].wet);
        }
    }
}

/* Evens out the steps that square cells make of a bank. */
static void blur_water(struct scope *scope, const struct chart *chart, const struct water *water) {
    struct velocity *values = chart->lattice.values;
    struct velocity *blurred = NEW(scope, struct velocity, water->cells.count);
    for (int pass = 0; pass < 2 * BLURS; pass++) {
        for (size_t i = 0; i < water->cells.count; i++) {
            int cell = water->cells.items[i];
            float total = 2 * chart->cells[cell].wet;
            struct velocity sum = velocity_scale(values[cell], total);
            for (int side = pass % 2; side < 4; side += 2) {
                int other = chart_beside(chart, cell, side);
                sum = velocity_add(sum, values[other], chart->cells[other].wet);
                total += chart->cells[other].wet;
            }
            blurred[i] = velocity_scale(sum, 1 / total);
        }
        for (size_t i = 0; i < water->cells.count; i++)
            values[water->cells.items[i]] = blurred[i];
    }
}

/* Each cell counts by its speed, so that a lake does not drown out its river. */
static float typical_speed(const struct chart *chart, const struct water *water) {
    double sum = 0, squares = 0;
    vector_each (cell, &water->cells) {
        double speed = velocity_length(chart->lattice.values[*cell]);
        sum += speed;
        squares += speed * speed;
    }
    return sum > 0 ? (float)(squares / sum) : 0;
}

/* Where much of the water stands still, puts springs there and clears the way to solve again. */
static bool feed_backwaters(struct scope *scope, const struct chart *chart,
                            const struct water *water, double *supply) {
    size_t count = water->cells.count;
    double *springs = NEW(scope, double, count), total = 0;
    float slack = SLACK_SPEED * typical_speed(chart, water);
    for (size_t i = 0; i < count; i++) {
        int cell = water->cells.items[i];
        if (velocity_length(chart->lattice.values[cell]) < slack)
            total += springs[i] = chart->cells[cell].passable;
    }
    if (total < LEAST_BACKWATER * (double)count)
        return false;
    double share = fmin(MOST_SPRING, 2 * total / (double)count);
    for (size_t i = 0; i < count; i++) {
        supply[i] = supply[i] * (supply[i] > 0 ? 1 - share : 1) + share * springs[i] / total;
        chart->lattice.values[water->cells.items[i]] = (struct velocity){0};
    }
    return true;
}

/* Speeds are drawn toward the typical: a lake still drifts, and half the width is full strength. */
static void normalise(const struct chart *chart, const struct water *water, float strength) {
    float typical = typical_speed(chart, water);
    vector_each (cell, &water->cells) {
        struct velocity *v = &chart->lattice.values[*cell];
        float speed = velocity_length(*v);
        if (speed == 0)
            continue;
        float root = sqrtf(speed / typical);
        *v = velocity_scale(*v, strength * fminf(TYPICAL_STRENGTH * root * sqrtf(root), 1) / speed);
    }
}

/* Gives the land next to the water its current too, so that none is lost between nodes. */
static void extend_ashore(struct scope *scope, const struct chart *chart) {
    const struct lattice *lattice = &chart->lattice;
    float *weights = NEW(scope, float, rect_area(lattice->nodes));
    vector_each (water, &chart->waters)
        vector_each (cell, &water->cells) {
            struct point at = chart_place(chart, *cell);
            struct rect around = rect_grow((struct rect){(int)at.x, (int)at.y, 1, 1}, 1);
            rect_each (x, y, around) {
                size_t other = rect_index(lattice->nodes, x, y);
                if (chart->cells[other].passable > 0)
                    continue;
                float share = 1 / ++weights[other];
                lattice->values[other] =
                    velocity_add(velocity_scale(lattice->values[other], 1 - share),
                                 lattice->values[*cell], share);
            }
        }
}

struct lattice current_solve(struct scope *scope, const struct scene *scene,
                             const struct stamps *stamps, int body, struct rect wanted) {
    struct chart chart = chart_create(scope, scene->map, stamps, body);
    const struct spots *spots = course_spots(scope, &chart, scene->bodies.items[body - 1].flow);
    double shrink = 1.0 / chart.lattice.step;
    wanted = rect_grow(transform_bounds(scaling(shrink, shrink), wanted), CHART_MARGIN + 1);
    for (size_t i = 0; i < chart.waters.count; i++) {
        const struct water *water = &chart.waters.items[i];
        if (rect_is_empty(rect_intersect(water->bounds, wanted)))
            continue;
        struct scope *scratch = scope_create_child(scope);
        struct course course = course_plan(scratch, &chart, water, &spots[i]);
        solve_water(scratch, &chart, water, &course);
        if (!spots[i].count && !course.circles &&
            feed_backwaters(scratch, &chart, water, course.supply))
            solve_water(scratch, &chart, water, &course);
        blur_water(scratch, &chart, water);
        normalise(&chart, water, course.circles ? POND_STRENGTH : 1);
        scope_destroy(scratch);
    }
    extend_ashore(scope, &chart);
    return chart.lattice;
}
