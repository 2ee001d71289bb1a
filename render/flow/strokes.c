#include "render/flow/strokes.h"

#include "render/base/limits.h"

enum {
    MOST_NODES = 1 << 20,
    NODES_TO_A_RADIUS = 8,
    NODE_WORK = 16, /* what a node of a stroke counts for, in pixels of a frame */
};

/* What one stroke leaves on a node. */
struct dab {
    float cover, weight;
    struct velocity heading; /* of the nearby segments, summed by `weight` */
};

/* The map pixels that the brush touches between two points. */
static struct rect swept(const struct stroke *stroke, struct point a, struct point b) {
    int x = floor_int(fmin(a.x, b.x)), y = floor_int(fmin(a.y, b.y));
    struct rect line = {x, y, ceil_int(fmax(a.x, b.x)) - x, ceil_int(fmax(a.y, b.y)) - y};
    return rect_grow(line, ceil_int(stroke->radius));
}

static struct rect stroke_bounds(const struct stroke *stroke) {
    struct rect bounds = {0};
    vector_each (point, &stroke->path)
        bounds = rect_union(bounds, swept(stroke, *point, *point));
    return bounds;
}

static struct rect nodes_around(struct rect pixels, int step) {
    return rect_grow(rect_scale(pixels, 1.0 / step), 2);
}

static struct rect nodes_under(const struct lattice *lattice, struct rect pixels) {
    return rect_intersect(nodes_around(pixels, lattice->step), lattice->nodes);
}

/* A path of one point is one segment with no length. */
static size_t segment_count(const struct stroke *stroke) {
    return stroke->path.count - (stroke->path.count > 1);
}

static struct point segment_end(const struct stroke *stroke, size_t segment) {
    return stroke->path.items[segment + (stroke->path.count > 1)];
}

/* Full out to half the radius, and nothing at the radius. */
static float falloff(double distance, double radius) {
    double t = clamp(2 - 2 * distance / radius, 0, 1);
    return (float)(t * t * (3 - 2 * t));
}

static void dab_segment(const struct lattice *lattice, const struct stroke *stroke, size_t segment,
                        struct rect area, struct dab *dabs) {
    struct point a = stroke->path.items[segment], b = segment_end(stroke, segment);
    double length = point_distance(a, b), radius = fmax(stroke->radius, lattice->step);
    struct point along = {(b.x - a.x) / fmax(length, 1e-9), (b.y - a.y) / fmax(length, 1e-9)};
    struct rect nodes = nodes_under(lattice, swept(stroke, a, b));
    rect_each (x, y, nodes) {
        struct point at = lattice_point(lattice, x, y);
        double t = clamp((at.x - a.x) * along.x + (at.y - a.y) * along.y, 0, length);
        double distance = point_distance(at, (struct point){a.x + along.x * t, a.y + along.y * t});
        if (distance >= radius)
            continue;
        /* By the length in reach, so that a bend is round however many points it has. */
        double reach = radius - distance;
        float weight = (float)(reach * (fmin(t, reach) + fmin(length - t, reach)));
        struct dab *dab = &dabs[rect_index(area, x, y)];
        dab->cover = fmaxf(dab->cover, falloff(distance, radius));
        dab->weight += weight;
        dab->heading =
            velocity_add(dab->heading, (struct velocity){(float)along.x, (float)along.y}, weight);
    }
}

/* A summed-area table of the current over `area`. */
static struct point *sum_current(struct scope *scope, const struct stroke_layer *layer,
                                 struct rect area, struct base_current under) {
    struct rect table = {area.x, area.y, area.width + 1, area.height + 1};
    struct point *sums = NEW(scope, struct point, rect_area(table));
    rect_each (x, y, area) {
        struct point at = lattice_point(&layer->paint, x, y);
        struct velocity v = stroke_layer_over(layer, at, under.at(under.context, at));
        struct point *above = &sums[rect_index(table, x, y)], *row = above + table.width;
        row[1] = (struct point){v.x + row[0].x + above[1].x - above[0].x,
                                v.y + row[0].y + above[1].y - above[0].y};
    }
    return sums;
}

static struct velocity mean_current(const struct point *sums, struct rect area, struct rect box) {
    struct rect table = {area.x, area.y, area.width + 1, area.height + 1};
    box = rect_intersect(box, area);
    const struct point *top = &sums[rect_index(table, box.x, box.y)];
    const struct point *bottom = &sums[rect_index(table, box.x, box.y + box.height)];
    struct velocity sum = {(float)(bottom[box.width].x - bottom->x - top[box.width].x + top->x),
                           (float)(bottom[box.width].y - bottom->y - top[box.width].y + top->y)};
    return velocity_scale(sum, 1 / (float)rect_area(box));
}

/* A bend keeps its speed, but where a path doubles back its two ways cancel. */
static float heading_length(const struct dab *dab) {
    return fmaxf(velocity_length(dab->heading), dab->weight / 2);
}

static void apply_stroke(struct scope *scope, const struct stroke_layer *layer,
                         const struct stroke *stroke, struct base_current under) {
    const struct lattice *paint = &layer->paint;
    struct rect area = nodes_under(paint, stroke_bounds(stroke));
    struct scope *scratch = scope_create_child(scope);
    struct dab *dabs = NEW(scratch, struct dab, rect_area(area));
    for (size_t i = 0; i < segment_count(stroke); i++)
        dab_segment(paint, stroke, i, area, dabs);
    const struct point *sums =
        stroke->mode == STROKE_SMOOTH ? sum_current(scratch, layer, area, under) : NULL;
    int blur = ceil_int(stroke->radius / 2 / paint->step);
    float strength = (float)stroke->strength;
    rect_each (x, y, area) {
        const struct dab *dab = &dabs[rect_index(area, x, y)];
        float cover = stroke->mode == STROKE_PAINT ? dab->cover : dab->cover * strength;
        struct velocity target = {0};
        if (sums)
            target = mean_current(sums, area, rect_grow((struct rect){x, y, 1, 1}, blur));
        else if (stroke->mode == STROKE_PAINT && dab->weight > 0)
            target = velocity_scale(dab->heading, strength / heading_length(dab));
        size_t node = rect_index(paint->nodes, x, y);
        paint->values[node] =
            velocity_add(velocity_scale(paint->values[node], 1 - cover), target, cover);
        layer->cover[node] += (1 - layer->cover[node]) * cover;
    }
    scope_destroy(scratch);
}

static void check_work(struct scope *scope, const struct flow *flow,
                       const struct lattice *lattice) {
    double nodes = 0;
    vector_each (stroke, &flow->strokes) {
        nodes += (double)rect_area(nodes_under(lattice, stroke_bounds(stroke)));
        for (size_t i = 0; i < segment_count(stroke); i++)
            nodes += (double)rect_area(
                nodes_under(lattice, swept(stroke, stroke->path.items[i], segment_end(stroke, i))));
        limit_check(scope, LIMIT_WORK, nodes * NODE_WORK, stroke->place);
    }
}

struct stroke_layer stroke_layer_create(struct scope *scope, const struct flow *flow,
                                        const struct map *map, struct base_current under) {
    struct rect bounds = {0}, whole = map_rect(map);
    double finest = INFINITY;
    vector_each (stroke, &flow->strokes) {
        bounds = rect_union(bounds, rect_intersect(stroke_bounds(stroke), whole));
        finest = fmin(finest, stroke->radius);
    }
    if (rect_is_empty(bounds))
        return (struct stroke_layer){0};
    int step = max_int(floor_int(finest / NODES_TO_A_RADIUS),
                       ceil_int(sqrt((double)rect_area(bounds) / MOST_NODES)));
    struct stroke_layer layer = {.paint = {.nodes = nodes_around(bounds, step), .step = step}};
    check_work(scope, flow, &layer.paint);
    layer.paint.values = NEW(scope, struct velocity, rect_area(layer.paint.nodes));
    layer.cover = NEW(scope, float, rect_area(layer.paint.nodes));
    vector_each (stroke, &flow->strokes)
        apply_stroke(scope, &layer, stroke, under);
    return layer;
}

struct velocity stroke_layer_over(const struct stroke_layer *layer, struct point at,
                                  struct velocity under) {
    if (!layer->cover)
        return under;
    struct corners corners = lattice_corners(&layer->paint, at);
    float bare = 1;
    for (int i = 0; i < 4; i++)
        bare -= layer->cover[corners.index[i]] * corners.weight[i];
    return velocity_add(lattice_mix(&layer->paint, &corners), under, bare);
}
