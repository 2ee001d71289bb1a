/* Water given as a picture or an outline, whatever the art there shows. */
#include "render/paint/blend.h"
#include "render/water/select.h"
#include "render/water/shades.h"

enum {
    FLOOD_ALPHA = 216,
    SAMPLES = 5
};

static struct wetting on_top(const struct selection *selection, const struct image *coverage,
                             struct transform to_map) {
    const struct tile *tile = tile_create(selection->scope, coverage, image_rect(coverage));
    return (struct wetting){.layer = selection->map->layers.count,
                            .stamp = {.item = {tile, to_map, 0}, .body = selection->body}};
}

/* An outline may mark water that the artist drew, or ask for some where there is none. */
static bool shows_water(struct selection *selection, struct rect area) {
    if (!selection->art) {
        struct stamps stamps =
            drawing_stamps(selection->scope, selection->map, &(struct wettings){0});
        selection->art = probe_create(selection->scope, selection->map, &stamps);
    }
    int watery = 0;
    rect_each (x, y, ((struct rect){0, 0, SAMPLES, SAMPLES})) {
        struct point at = {area.x + area.width * (x + 0.5) / SAMPLES,
                           area.y + area.height * (y + 0.5) / SAMPLES};
        watery += looks_like_water(probe_at(selection->art, at).over);
    }
    return 2 * watery >= SAMPLES * SAMPLES;
}

bool select_rect(struct selection *selection) {
    const struct selector *selector = selection->selector;
    struct transform to_map = transform_then(scaling(selector->size.x, selector->size.y),
                                             translation(selector->at.x, selector->at.y));
    struct image *dot = image_create(selection->scope, 1, 1);
    dot->pixels[0] = PIXEL_WHITE;
    struct rect whole = {0, 0, selection->map->width, selection->map->height};
    struct rect area = rect_intersect(transform_bounds(to_map, image_rect(dot)), whole);
    if (rect_is_empty(area) || selector->size.x < 0 || selector->size.y < 0)
        return false;
    struct wetting wetting = on_top(selection, dot, to_map);
    if (!shows_water(selection, area))
        wetting.stamp.item.tint = with_alpha(PLAIN_WATER, FLOOD_ALPHA);
    vector_push(selection->scope, selection->wettings, wetting);
    return true;
}

/* The brightest channel, so that white, red and blue on black all serve. */
static int coverage_of(pixel color) {
    int light = max_int(channel_of(color, 0), max_int(channel_of(color, 1), channel_of(color, 2)));
    return scale_byte(light, alpha_of(color));
}

bool select_mask(struct selection *selection) {
    const struct image *mask = selection->selector->mask;
    selection_spend(selection, (double)mask->width * mask->height);
    struct image *coverage = image_create(selection->scope, mask->width, mask->height);
    pixel any = 0;
    for (size_t i = 0; i < rect_area(image_rect(mask)); i++)
        any |= coverage->pixels[i] = with_alpha(0, coverage_of(mask->pixels[i]));
    struct transform stretched = scaling((double)selection->map->width / mask->width,
                                         (double)selection->map->height / mask->height);
    if (any)
        vector_push(selection->scope, selection->wettings, on_top(selection, coverage, stretched));
    return any;
}
