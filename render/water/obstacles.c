#include "render/water/obstacles.h"

#include "render/base/parallel.h"
#include "render/water/footprints.h"

/* In map pixels. The shader has the first too. */
#define FOAM_REACH 8.0
#define SHORTEST_WAKE 22.0
#define LONGEST_WAKE 72.0

#define WAKE_SPREAD 0.16 /* how far it widens, for each pixel of its length */
#define FULL_CURRENT 0.4 /* from which a wake is at its strongest */

enum channel {
    NEARNESS,
    SHADOW,
    CHURN,
    LEE
};

/* What is looked for, side by side. */
enum {
    ROCKS,
    POSTS,
    ISLETS,
    SHADOWS,
    KIND_COUNT
};

struct wake {
    struct point heading;
    double strength; /* from 0 to 1 */
    double half;     /* of the thing's width across the current */
    double length;
};

/* A footprint that leaves a trace on the water. */
struct trace {
    struct footprint foot;
    struct wake wake;
    struct rect bounds; /* on the canvas */
};

struct painting {
    const struct obstacle_search *search;
    struct rect window;
    struct canvas shadows;
    struct footprint_search feet[KIND_COUNT];
    VECTOR(struct trace) traces;
    pixel *plane;
    _Atomic bool is_marked;
};

static void mark(struct painting *painting, size_t at, enum channel channel, double value) {
    int byte = (int)(255 * fmin(value, 1));
    if (byte <= 0 || !is_open_water(painting->search->canvas->body[at]))
        return;
    if (!painting->is_marked)
        painting->is_marked = true;
    uint8_t *bytes = (uint8_t *)&painting->plane[at];
    bytes[channel] = (uint8_t)max_int(bytes[channel], byte);
}

/* The art of that role, moved by `shift`, on no more of the window than it needs. */
static struct canvas paint_role(struct scope *scope, const struct obstacle_search *search,
                                enum role role, struct transform shift) {
    struct stamps stamps = {0};
    struct rect area = {0};
    vector_each (stamp, search->stamps) {
        if (stamp->role != role)
            continue;
        struct stamp moved = *stamp;
        moved.item.to_map = transform_then(moved.item.to_map, shift);
        area = rect_union(
            area, rect_intersect(stamp_bounds(&moved, search->projection), search->canvas->rect));
        vector_push(scope, &stamps, moved);
    }
    const struct layout layout = layout_create(scope, &stamps, search->projection, area);
    const struct canvas canvas = canvas_create(scope, area, false);
    canvas_fill(&canvas, &layout, 0);
    return canvas;
}

static bool is_solid(pixel art) {
    return alpha_of(art) >= 192;
}

/* 1 on the opaque art of that role. NULL if there is none in the window. */
static uint8_t *paint_mask(struct scope *scope, const struct obstacle_search *search,
                           enum role role) {
    struct scope *scratch = scope_create_child(scope);
    const struct canvas art = paint_role(scratch, search, role, translation(0, 0));
    const struct rect window = search->canvas->rect, area = art.rect;
    uint8_t *mask = rect_is_empty(area) ? NULL : NEW(scope, uint8_t, rect_area(window));
    for (int y = area.y; mask && y < area.y + area.height; y++) {
        uint8_t *restrict to = mask + rect_index(window, area.x, y);
        const pixel *from = art.over + rect_index(area, area.x, y);
        for (int x = 0; x < area.width; x++)
            to[x] = is_solid(from[x]);
    }
    scope_destroy(scratch);
    return mask;
}

static void find_kind(struct scope *scope, void *context, int kind) {
    struct painting *painting = context;
    const struct obstacle_search *search = painting->search;
    const int cell = map_cell(search->map);
    struct footprint_search *feet = &painting->feet[kind];
    *feet = (struct footprint_search){scope, search->canvas, search->projection->density, cell};
    uint8_t *mask = NULL;
    if (kind == ROCKS && (mask = paint_mask(scope, search, ROLE_OBSTACLE)))
        footprints_of_rocks(feet, mask);
    if (kind == POSTS && (mask = paint_mask(scope, search, ROLE_DECK)))
        footprints_of_posts(feet, mask);
    if (kind == ISLETS && search->flow)
        footprints_of_islets(feet);
    if (kind == SHADOWS) /* the light comes from the top left, as in most art */
        painting->shadows = paint_role(scope, search, ROLE_DECK,
                                       translation(divide_up(cell, 6), divide_up(cell, 4)));
}

/* The mean of the current in a ring round the footprint. */
static struct point current_round(const struct obstacle_search *search,
                                  const struct footprint *foot) {
    const double density = search->projection->density;
    struct point sum = {0};
    int count = 0;
    for (int i = 0; search->flow && i < 12; i++) {
        int x = floor_int((foot->at.x + (foot->radius.x + 4) * cos(TAU * i / 12)) * density);
        int y = floor_int((foot->at.y + (foot->radius.y + 4) * sin(TAU * i / 12)) * density);
        size_t at = rect_index(search->canvas->rect, x, y);
        if (!rect_holds(search->canvas->rect, x, y) || !is_open_water(search->canvas->body[at]))
            continue;
        sum.x += channel_of(search->flow[at], 0) - 128;
        sum.y += channel_of(search->flow[at], 1) - 128;
        count++;
    }
    return count ? (struct point){sum.x / (127 * count), sum.y / (127 * count)} : sum;
}

static struct wake wake_of(const struct obstacle_search *search, const struct footprint *foot) {
    const struct point current = current_round(search, foot);
    const double speed = hypot(current.x, current.y);
    if (speed < 0.1 * FULL_CURRENT)
        return (struct wake){0};
    struct wake wake = {{current.x / speed, current.y / speed}, fmin(speed / FULL_CURRENT, 1)};
    wake.half = hypot(foot->radius.x * wake.heading.y, foot->radius.y * wake.heading.x);
    wake.length = fmin(SHORTEST_WAKE + 4 * wake.half, LONGEST_WAKE) * (0.5 + 0.5 * wake.strength);
    return wake;
}

/* Water piles up in front, parts into two arms, and is slack between them. */
static void mark_wake(struct painting *painting, size_t at, const struct wake *wake,
                      struct point offset, double away) {
    const double along = offset.x * wake->heading.x + offset.y * wake->heading.y;
    const double across = fabs(offset.x * wake->heading.y - offset.y * wake->heading.x);
    const double strength = sqrt(wake->strength);
    if (along < 0) {
        double facing = -along / hypot(along, across);
        double depth = 2.5 + facing * fmin(1.5 + 0.25 * wake->half, 4);
        mark(painting, at, CHURN, strength * 1.7 * (1 - away / depth));
        return;
    }
    const double fade = strength * fmax(1 - along / wake->length, 0);
    const double arm = wake->half + WAKE_SPREAD * along * (2 - fmin(along / wake->length, 1));
    mark(painting, at, CHURN, 0.95 * fade * (1 - pow((across - arm) / (2 + 0.03 * along), 2)));
    mark(painting, at, CHURN, 0.6 * fade * (1 - pow(across / (0.6 * wake->half + 1), 2)));
    mark(painting, at, LEE, fade * fmin((arm - across) / 2, 1));
}

static void add_trace(struct scope *scope, struct painting *painting,
                      const struct footprint *foot) {
    const double density = painting->search->projection->density;
    const struct wake wake = wake_of(painting->search, foot);
    if (!wake.strength && !foot->foams)
        return;
    const struct point ends[] = {
        foot->at,
        {foot->at.x + wake.heading.x * wake.length, foot->at.y + wake.heading.y * wake.length}};
    const int reach =
        ceil_int(fmax(foot->radius.x, foot->radius.y) + FOAM_REACH + WAKE_SPREAD * wake.length);
    const struct rect area = rect_intersect(
        rect_scale(rect_grow(outline_bounds(ends, 2), reach), density), painting->window);
    if (!rect_is_empty(area))
        vector_push(scope, &painting->traces, {*foot, wake, area});
}

static void mark_trace(struct painting *painting, const struct trace *trace, struct rect area) {
    const double density = painting->search->projection->density;
    const struct footprint *foot = &trace->foot;
    rect_each (x, y, area) {
        const size_t at = rect_index(painting->window, x, y);
        if (!is_open_water(painting->search->canvas->body[at]))
            continue;
        const struct point offset = {(x + 0.5) / density - foot->at.x,
                                     (y + 0.5) / density - foot->at.y};
        const double radii = hypot(offset.x / foot->radius.x, offset.y / foot->radius.y);
        const double away = radii > 1 ? hypot(offset.x, offset.y) * (1 - 1 / radii) : 0;
        const double behind = fmax(0.2 * foot->radius.y - offset.y, 0); /* where it hides foam */
        if (foot->foams)
            mark(painting, at, NEARNESS, 1 - (away + behind) / FOAM_REACH);
        if (trace->wake.strength)
            mark_wake(painting, at, &trace->wake, offset, away);
    }
}

static void mark_band(void *context, struct rect band) {
    struct painting *painting = context;
    const struct canvas *shadows = &painting->shadows;
    const struct rect shaded = rect_intersect(band, shadows->rect);
    rect_each (x, y, shaded)
        if (is_solid(shadows->over[rect_index(shadows->rect, x, y)]))
            mark(painting, rect_index(painting->window, x, y), SHADOW, 1);
    vector_each (trace, &painting->traces)
        mark_trace(painting, trace, rect_intersect(band, trace->bounds));
}

pixel *obstacles_paint_plane(struct scope *scope, const struct obstacle_search *search) {
    struct scope *scratch = scope_create_child(scope), *kept = scope_create_child(scope);
    struct painting painting = {search, search->canvas->rect};
    parallel_try(scratch, KIND_COUNT, find_kind, &painting);
    for (int kind = 0; kind < KIND_COUNT; kind++)
        vector_each (foot, &painting.feet[kind].found)
            add_trace(scratch, &painting, foot);
    vector_each (sprite, search->sprites) {
        const double radius = fmin(sprite->radius, WIDEST_FOOTPRINT / 2.0);
        add_trace(scratch, &painting, &(struct footprint){sprite->at, {radius, radius / SQUASH}});
    }
    if (painting.traces.count || !rect_is_empty(painting.shadows.rect)) {
        painting.plane = NEW(kept, pixel, rect_area(painting.window));
        parallel_bands(painting.window, mark_band, &painting);
    }
    scope_destroy(scratch);
    if (painting.is_marked)
        return painting.plane;
    scope_destroy(kept);
    return NULL;
}
