#include "render/find/pick.h"

#include "render/find/select.h"
#include "render/paint/blend.h"

enum {
    NEAR = 4,
    SIDE = 2 * NEAR + 1
};

/* The share of the map from which translucent art may be an overlay. */
#define OVERLAY_COVER 0.9

static pixel sample(const struct cel_sampler *sampler, int x, int y) {
    pixel scratch = 0;
    return rect_holds(sampler->bounds, x, y) ? *sampler_row(sampler, x, y, 1, &scratch) : 0;
}

struct tally {
    pixel colors[SIDE * SIDE * 4];
    int count;
};

/* The commonest colour, if it was met more than `least` times, or else 0. */
static pixel commonest(const struct tally *tally, int least) {
    pixel best = 0;
    for (int i = 0; i < tally->count; i++) {
        int times = 0;
        for (int j = 0; j < tally->count; j++)
            times += tally->colors[j] == tally->colors[i];
        if (times > least) {
            least = times;
            best = tally->colors[i];
        }
    }
    return best;
}

/*
 * A patch touches other colours only along its outline. In a dither, each pixel touches more than
 * one on average, and the colour touched most is the rest of the water. With no dither, the point
 * may be on a ripple, whose colour can be nearer to the land's than the water's is. So the
 * commonest shade around it stands in for it.
 */
static void look_nearby(struct pick *pick, const struct cel_sampler *sampler, int x, int y) {
    static const int steps[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    const pixel color = pick->color;
    struct tally shades = {0}, touched = {0};
    int same = 0;
    rect_each (column, row, ((struct rect){x - NEAR, y - NEAR, SIDE, SIDE})) {
        pixel own = sample(sampler, column, row);
        if (alpha_of(own) < LEAST_ALPHA || !belongs_with(color, own))
            continue;
        shades.colors[shades.count++] = with_alpha(own, 255);
        same += with_alpha(own, 255) == color;
        for (size_t i = 0; i < COUNT(steps); i++) {
            pixel other = sample(sampler, column + steps[i][0], row + steps[i][1]);
            if (alpha_of(other) >= LEAST_ALPHA && !belongs_with(color, other) &&
                (!looks_like_earth(other) || looks_like_earth(color)))
                touched.colors[touched.count++] = with_alpha(other, 255);
        }
    }
    pick->mixed_with = commonest(&touched, shades.count);
    pixel plain = pick->mixed_with ? 0 : commonest(&shades, same);
    if (plain) {
        pick->color = plain;
        pick->mixed_with = belongs_with(plain, color) ? 0 : color;
    }
}

/* Night or fog lies over the whole map. So may a translucent sea, but land is drawn on that. */
static bool is_overlay(const struct map *map, const struct layer *layer, pixel beneath) {
    struct projection projection = map_projection(map);
    size_t area = 0;
    vector_each (item, &layer->items)
        area += rect_area(rect_intersect(stamp_bounds(&(struct stamp){.item = *item}, &projection),
                                         map_rect(map)));
    bool topmost = true;
    while (++layer < map->layers.items + map->layers.count)
        topmost &= layer->hidden || layer->kind != LAYER_TILES || !layer->items.count;
    return (double)area >= OVERLAY_COVER * map->width * map->height &&
           (topmost || looks_like_water(beneath));
}

static bool hides(const struct map *map, const struct layer *layer, const struct item *item,
                  pixel own, const struct pick *beneath) {
    int alpha = scale_byte(alpha_of(own), alpha_of(item->tint));
    bool covers = alpha == 255 && item->mode == BLEND_NORMAL;
    if (alpha_of(own) < LEAST_ALPHA)
        return false;
    if (covers || !beneath->tile)
        return true;
    bool solid = alpha >= 192 && item->mode == BLEND_NORMAL;
    return (solid || looks_like_water(own)) && !is_overlay(map, layer, beneath->color);
}

struct pick pick_at(struct scope *scope, const struct map *map, int x, int y) {
    struct projection projection = map_projection(map);
    struct pick top = {.color = with_alpha(map->background, 255)};
    struct cel_sampler picked = {0};
    vector_each (layer, &map->layers)
        vector_each (item, &layer->items) {
            struct cel_sampler sampler =
                sampler_create(&(struct stamp){.item = *item}, item->tile->cels, &projection);
            pixel own = layer->hidden ? 0 : sample(&sampler, x, y);
            if (!hides(map, layer, item, own, &top))
                continue;
            top = (struct pick){item->tile, (size_t)(layer - map->layers.items),
                                with_alpha(own, 255)};
            picked = sampler;
        }
    if (top.tile)
        look_nearby(&top, &picked, x, y);
    else if (alpha_of(map->background))
        top.tile = stretched_dot(scope, top.color, (struct point){0, 0}, (struct point){1, 1}).tile;
    return top;
}
