#include "render/water/ripples.h"

#include "render/base/parallel.h"

/* The shader has these two too. */
#define CREST_WIDTH 3.6
#define WAKE_SPREAD 0.46

#define CONTACT_REACH 14.0F
#define RING_REACH (48 + CREST_WIDTH) /* the most that ripples.reach allows */

struct painting {
    const struct standing_sprites *sprites;
    const struct rect *bounds;
    struct bins bins;
    double density;
    struct canvas canvas;
};

static struct rect bounds_around(struct point from, struct point to, double reach, double density) {
    struct point corners[] = {
        {(fmin(from.x, to.x) - reach) * density, (fmin(from.y, to.y) - reach / SQUASH) * density},
        {(fmax(from.x, to.x) + reach) * density, (fmax(from.y, to.y) + reach / SQUASH) * density}};
    return outline_bounds(corners, COUNT(corners));
}

struct rect ripple_bounds(const struct ripple *ripple, double wake_length, double density) {
    double reach = ripple->kind == RIPPLE_CONTACT
                       ? CONTACT_REACH
                       : ripple->radius + WAKE_SPREAD * wake_length * ripple->to_age + CREST_WIDTH;
    if (ripple->kind == RIPPLE_RING) /* which C makes only for a splash */
        reach = 1 + fmaxf(ripple->radius + SPLASH_SPREAD, SPLASH_REACH * SQUASH);
    return bounds_around((struct point){ripple->from_x, ripple->from_y},
                         (struct point){ripple->to_x, ripple->to_y}, reach, density);
}

/* From a level line that reaches `half` each way. */
static float distance_to_line(float across, float down, float half) {
    float past = fabsf(across) - half;
    past = 0.5F * (past + fabsf(past));
    return sqrtf(past * past + down * down);
}

/* A distance with its phase below it, so that the nearer of two is the smaller number. */
static int ring_key(int distance, int phase) {
    return distance << 4 | (phase & 15);
}

static void paint_row(pixel *restrict row, struct rect span, const struct standing_sprite *sprite,
                      double density) {
    const float step = (float)(1 / density), left = (float)sprite->at.x,
                radius = (float)sprite->radius;
    const float down = (float)((span.y + 0.5) / density - sprite->at.y) * SQUASH;
    const float inset = sprite->has_rings ? 4 - 0.7F * radius : 64;
    const int phase = (int)sprite->phase;
    for (int i = 0; i < span.width; i++) {
        float across = ((float)(span.x + i) + 0.5F) * step - left;
        int away = (int)(4 * (distance_to_line(across, down, 0.3F * radius) + inset) + 0.5F);
        int contact = (int)(8 * distance_to_line(across, down, radius - 1));
        int own = ring_key(clamp_int(away, 0, 255), phase);
        int first = ring_key(channel_of(row[i], 0), alpha_of(row[i]));
        int second =
            min_int(ring_key(channel_of(row[i], 1), alpha_of(row[i]) >> 4), max_int(first, own));
        first = min_int(first, own);
        contact = min_int(contact < 8 * (int)CONTACT_REACH ? contact : 255, channel_of(row[i], 2));
        row[i] = rgba(first >> 4, second >> 4, contact, (first & 15) | (second & 15) << 4);
    }
}

WIDE_LOOPS static void paint_band(void *context, int band) {
    const struct painting *painting = context;
    const struct rect window = painting->canvas.rect;
    canvas_clear(&painting->canvas, rect_band(window, BIN_SIZE, band), PIXEL_WHITE);
    for (int column = 0; column < painting->bins.columns; column++) {
        struct bin bin = bins_get(&painting->bins, column, band, window);
        for (const uint32_t *entry = bin.first; entry < bin.end; entry++) {
            struct rect part = rect_intersect(bin.part, painting->bounds[*entry]);
            for (; part.height > 0; part.y++, part.height--)
                paint_row(painting->canvas.over + rect_index(window, part.x, part.y), part,
                          &painting->sprites->items[*entry], painting->density);
        }
    }
}

pixel *ripples_paint_plane(struct scope *scope, const struct standing_sprites *sprites,
                           double density, struct rect window) {
    struct rect *bounds = scope_reserve(scope, sprites->count, sizeof *bounds);
    bool any = false;
    for (size_t i = 0; i < sprites->count; i++) {
        const struct standing_sprite *sprite = &sprites->items[i];
        bounds[i] = bounds_around(sprite->at, sprite->at, sprite->radius + RING_REACH, density);
        any |= !rect_is_empty(rect_intersect(bounds[i], window));
    }
    if (!any)
        return NULL;
    struct painting painting = {sprites, bounds,
                                bins_create(scope, bounds, sprites->count, window, BIN_SIZE),
                                density, canvas_create(scope, window, false)};
    parallel_for(divide_up(window.height, BIN_SIZE), paint_band, &painting);
    return painting.canvas.over;
}
