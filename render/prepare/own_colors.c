#include "render/prepare/own_colors.h"

#include "render/find/shades.h"

enum {
    SAMPLES_ACROSS = 64,
    /* Of brightness. A nearer colour is no step of a ramp, and a further one is foam or a line. */
    NEAREST_SHADE = 10,
    FURTHEST_SHADE = 80,
    RAREST_SHADE = 25, /* one sample in this many; a rarer colour belongs to the banks */
    RAREST_TYPICAL = 3,
};

VECTOR_TYPE(samples, pixel);

static struct samples sample_body(struct scope *scope, const struct map *map,
                                  const struct stamps *stamps, int body, struct rect area) {
    /* Out of step with any tile size, so that the samples fall all over the tiles. */
    double density = fmin(1, (SAMPLES_ACROSS - 0.37) / max_int(area.width, area.height));
    struct canvas canvas = paint_map(scope, map, stamps, density, rect_scale(area, density));
    struct samples samples = {0};
    for (size_t i = 0; i < rect_area(canvas.rect); i++)
        if ((canvas.body[i] & BODY_NUMBER) == body)
            vector_push(scope, &samples, with_alpha(canvas.under[i], 255));
    return samples;
}

static pixel mean_of(const struct samples *samples) {
    struct color_sum sum = {0};
    vector_each (sample, samples)
        color_sum_add(&sum, *sample);
    return color_sum_mean(&sum);
}

static int compare_pixels(const void *left, const void *right) {
    pixel a = *(const pixel *)left, b = *(const pixel *)right;
    return (a > b) - (a < b);
}

/* Of the shades of `anchor` that are from `low` to `high` brighter; if there are none, itself. */
static pixel commonest_shade(const struct samples *sorted, pixel anchor, int low, int high) {
    pixel best = anchor;
    size_t most = sorted->count / RAREST_SHADE;
    for (size_t start = 0, end = 0; start < sorted->count; start = end) {
        pixel color = sorted->items[start];
        while (end < sorted->count && sorted->items[end] == color)
            end++;
        int brighter = brightness(color) - brightness(anchor);
        if (end - start > most && brighter >= low && brighter <= high &&
            is_shade_of(anchor, color)) {
            most = end - start;
            best = color;
        }
    }
    return best;
}

struct own_colors own_colors_find(struct scope *scope, const struct map *map,
                                  const struct stamps *stamps, int body) {
    struct own_colors own = {PLAIN_WATER, {PLAIN_WATER, PLAIN_WATER, PLAIN_WATER}};
    struct rect all = body_bounds(map, stamps, body), first = {0};
    if (rect_is_empty(all))
        return own;
    struct scope *scratch = scope_create_child(scope);
    struct samples samples = sample_body(scratch, map, stamps, body, all);
    if (!samples.count) {
        /* Small, scattered water was missed, so try the first stamp that is on the map. */
        for (struct stamp *stamp = stamps->items; rect_is_empty(first); stamp++)
            first = body_bounds(map, &(struct stamps){stamp, 1}, body);
        samples = sample_body(scratch, map, stamps, body, first);
    }
    if (samples.count) {
        qsort(samples.items, samples.count, sizeof(pixel), compare_pixels);
        pixel mean = mean_of(&samples);
        pixel middle = commonest_shade(&samples, mean, -FURTHEST_SHADE, FURTHEST_SHADE);
        size_t uses = 0;
        vector_each (sample, &samples)
            uses += *sample == middle;
        own.typical = uses * RAREST_TYPICAL > samples.count ? middle : mean;
        own.shades[0] = commonest_shade(&samples, middle, -FURTHEST_SHADE, -NEAREST_SHADE);
        own.shades[1] = middle;
        own.shades[2] = commonest_shade(&samples, middle, NEAREST_SHADE, FURTHEST_SHADE);
    }
    scope_destroy(scratch);
    return own;
}
