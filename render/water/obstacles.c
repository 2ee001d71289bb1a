#include "render/water/obstacles.h"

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

struct painting {
    struct scope *scope;
    const struct obstacle_search *search;
    struct rect window;
    pixel *plane; /* made at the first mark */
};

static void mark(struct painting *painting, size_t at, enum channel channel, double value) {
    int byte = (int)(255 * fmin(value, 1));
    if (byte <= 0 || !is_open_water(painting->search->canvas->body[at]))
        return;
    if (!painting->plane)
        painting->plane = NEW(painting->scope, pixel, rect_area(painting->window));
    uint8_t *bytes = (uint8_t *)&painting->plane[at];
    bytes[channel] = (uint8_t)max_int(bytes[channel], byte);
}

/* 1 on the opaque art of that role, moved by `shift`. NULL if there is none in the window. */
static uint8_t *paint_mask(struct scope *scope, const struct obstacle_search *search,
                           enum role role, struct transform shift) {
    const struct rect window = search->canvas->rect;
    struct stamps stamps = {0};
    struct rect area = {0};
    vector_each (stamp, search->stamps) {
        if (stamp->role != role)
            continue;
        struct stamp moved = *stamp;
        moved.item.to_map = transform_then(moved.item.to_map, shift);
        area = rect_union(area, rect_intersect(stamp_bounds(&moved, search->projection), window));
        vector_push(scope, &stamps, moved);
    }
    if (rect_is_empty(area))
        return NULL;
    uint8_t *mask = NEW(scope, uint8_t, rect_area(window));
    struct scope *scratch = scope_create_child(scope);
    const struct layout layout = layout_create(scratch, &stamps, search->projection, area);
    const struct canvas canvas = canvas_create(scratch, area, false);
    canvas_clear(&canvas, area, 0);
    canvas_paint(&canvas, area, &layout, NULL);
    rect_each (x, y, area)
        mask[rect_index(window, x, y)] = alpha_of(canvas.over[rect_index(area, x, y)]) >= 192;
    scope_destroy(scratch);
    return mask;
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

struct wake {
    struct point heading;
    double strength; /* from 0 to 1 */
    double half;     /* of the thing's width across the current */
    double length;
};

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

static void mark_footprint(struct painting *painting, const struct footprint *foot) {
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
        if (wake.strength)
            mark_wake(painting, at, &wake, offset, away);
    }
}

pixel *obstacles_paint_plane(struct scope *scope, const struct obstacle_search *search) {
    struct scope *scratch = scope_create_child(scope);
    struct painting painting = {scope, search, search->canvas->rect};
    const int cell = map_cell(search->map);
    struct footprint_search feet = {scratch, search->canvas, search->projection->density, cell};
    uint8_t *rocks = paint_mask(scratch, search, ROLE_OBSTACLE, translation(0, 0));
    uint8_t *decks = paint_mask(scratch, search, ROLE_DECK, translation(0, 0));
    /* The light comes from the top left, as in most art. */
    const uint8_t *shadows =
        paint_mask(scratch, search, ROLE_DECK, translation(divide_up(cell, 6), divide_up(cell, 4)));
    for (size_t i = 0; shadows && i < rect_area(painting.window); i++)
        if (shadows[i])
            mark(&painting, i, SHADOW, 1);
    if (rocks)
        footprints_of_rocks(&feet, rocks);
    if (decks)
        footprints_of_posts(&feet, decks);
    if (search->flow)
        footprints_of_islets(&feet);
    vector_each (foot, &feet.found)
        mark_footprint(&painting, foot);
    vector_each (sprite, search->sprites) {
        const double radius = fmin(sprite->radius, WIDEST_FOOTPRINT / 2.0);
        mark_footprint(&painting, &(struct footprint){sprite->at, {radius, radius / SQUASH}});
    }
    scope_destroy(scratch);
    return painting.plane;
}
