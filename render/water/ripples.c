#include "render/water/ripples.h"

/* Seen from three quarters above, a ring is this much wider than high. */
#define FORESHORTENING 1.7F
/* From a crest to the far side of the troughs beside it. */
#define CREST_REACH 3.6F
#define CONTACT_REACH 14.0F

struct rect ripple_bounds(const struct ripple *ripple, double density) {
    double across =
        ripple->radius + (ripple->channel == RIPPLE_CONTACT ? CONTACT_REACH : CREST_REACH);
    double down = across / FORESHORTENING;
    int left = floor_int((fmin(ripple->from.x, ripple->to.x) - across) * density);
    int top = floor_int((fmin(ripple->from.y, ripple->to.y) - down) * density);
    return (struct rect){left, top,
                         ceil_int((fmax(ripple->from.x, ripple->to.x) + across) * density) - left,
                         ceil_int((fmax(ripple->from.y, ripple->to.y) + down) * density) - top};
}

struct ripple_layout ripples_lay_out(struct scope *scope, const struct ripples *ripples,
                                     double density, struct rect area) {
    struct rect *bounds = scope_reserve(scope, ripples->count, sizeof *bounds);
    for (size_t i = 0; i < ripples->count; i++)
        bounds[i] = ripple_bounds(&ripples->items[i], density);
    return (struct ripple_layout){ripples->items, density,
                                  bins_create(scope, bounds, ripples->count, area)};
}

/* How far each pixel of a row is from the ripple's line. */
static void measure_row(const struct ripple *ripple, double density, int x, int y, int count,
                        float *restrict distances) {
    const float step = (float)(1 / density), origin = (float)ripple->from.x;
    const float line_x = (float)(ripple->to.x - ripple->from.x);
    const float line_y = (float)(ripple->to.y - ripple->from.y) * FORESHORTENING;
    const float per_length = 1 / (line_x * line_x + line_y * line_y + 1e-6F);
    const float down = (float)((y + 0.5) / density - ripple->from.y) * FORESHORTENING;
    for (int i = 0; i < count; i++) {
        float across = ((float)(x + i) + 0.5F) * step - origin;
        float along = (across * line_x + down * line_y) * per_length;
        along = 0.5F * (fabsf(along) - fabsf(along - 1) + 1); /* kept from 0 to 1 */
        float off_x = across - along * line_x, off_y = down - along * line_y;
        distances[i] = sqrtf(off_x * off_x + off_y * off_y);
    }
}

/* The taller of two ripples wins, so that a wake has no bumps where its pieces meet. */
static void raise_row(pixel *restrict row, const float *distances, int count,
                      const struct ripple *ripple) {
    const int shift = 8 * (int)ripple->channel;
    const float radius = ripple->radius, scale = 127 * (float)clamp(ripple->strength, 0, 1);
    for (int i = 0; i < count; i++) {
        float off = (distances[i] - radius) * (1 / CREST_REACH), inside = 1 - off * off;
        float fade = 0.5F * (inside + fabsf(inside));
        int height = (int)(scale * (1 - 6 * off * off) * fade * fade);
        int present = (int)(row[i] >> shift & 255) - 128;
        int change = height * height > present * present ? height - present : 0;
        row[i] += (pixel)change << shift;
    }
}

static void touch_row(pixel *restrict row, const float *distances, int count) {
    const int shift = 8 * RIPPLE_CONTACT;
    for (int i = 0; i < count; i++) {
        int distance = (int)(distances[i] * 8), present = (int)(row[i] >> shift & 255);
        int change =
            distance < present && distance < (int)(CONTACT_REACH * 8) ? distance - present : 0;
        row[i] += (pixel)change << shift;
    }
}

static void paint_ripple(const struct canvas *canvas, struct rect area, const struct ripple *ripple,
                         double density) {
    float distances[BIN_SIZE];
    area = rect_intersect(area, ripple_bounds(ripple, density));
    for (int y = area.y; y < area.y + area.height; y++) {
        pixel *row = canvas->over + rect_index(canvas->rect, area.x, y);
        measure_row(ripple, density, area.x, y, area.width, distances);
        if (ripple->channel == RIPPLE_CONTACT)
            touch_row(row, distances, area.width);
        else
            raise_row(row, distances, area.width, ripple);
    }
}

void ripples_paint(const struct canvas *canvas, struct rect area,
                   const struct ripple_layout *layout) {
    canvas_clear(canvas, area, CALM_WATER);
    struct rect cells = cells_touching(layout->bins.area, BIN_SIZE, area);
    rect_each (column, row, cells) {
        struct bin bin = bins_get(&layout->bins, column, row, area);
        for (const uint32_t *entry = bin.first; entry < bin.end; entry++)
            paint_ripple(canvas, bin.part, &layout->ripples[*entry], layout->density);
    }
}
