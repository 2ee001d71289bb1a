#include "api/maps/world/join.h"

#include "api/files/index.h"
#include "render/base/limits.h"

#include <string.h>

/* The world's layers are a list, from the bottom up. */
struct joined_layer {
    const void *kind; /* the same for layers that are alike */
    struct layer layer;
    struct joined_layer *next;
};

struct joiner {
    struct scope *scope;
    struct index *kinds, *cropped_tiles, *solid_tiles;
    struct joined_layer bottom; /* of background colours */
};

static void check_size(struct scope *scope, void *context) {
    const struct point *size = context;
    limit_check_size(scope, size->x, size->y, (struct place){0});
}

void world_check_size(struct scope *scope, double width, double height, struct place place) {
    struct error error;
    if (!scope_try(scope, check_size, &(struct point){width, height}, &error))
        fail_at(scope, error.code, place,
                "As one picture, this world is %.0fx%.0f pixels; a folder as the output can have "
                "a picture for each of its parts. %s",
                width, height, error.detail);
}

/* All that selectors and the painter can tell two layers apart by. */
static const char *describe_layer(struct scope *scope, const struct layer *layer) {
    struct text text = {.scope = scope};
    text_add(&text, "%d %d %d %d %s", layer->kind, layer->role, layer->hidden, layer->has_parallax,
             layer->name);
    vector_each (mark, &layer->marks)
        text_add(&text, "\n%d %s=%s", mark->kind, mark->name, mark->value ? mark->value : "");
    return text.data;
}

/* The next one above `below` that is like `layer`, or else a new one. So each map keeps its order.
 */
static struct joined_layer *layer_above(struct joiner *joiner, struct joined_layer *below,
                                        const struct layer *layer) {
    const char *description = describe_layer(joiner->scope, layer);
    const void *kind = index_get(joiner->kinds, description);
    for (struct joined_layer *at = below->next; kind && at; at = at->next)
        if (at->kind == kind)
            return at;
    struct joined_layer *added = NEW(joiner->scope, struct joined_layer, 1);
    *added = (struct joined_layer){kind ? kind : added,
                                   {layer->name, layer->kind, layer->role, layer->hidden,
                                    layer->has_parallax, .marks = layer->marks},
                                   below->next};
    index_set(joiner->kinds, description, (void *)added->kind);
    return below->next = added;
}

static const struct tile *crop_tile(struct joiner *joiner, const struct tile *tile,
                                    struct rect kept) {
    const char *key = scope_format(joiner->scope, "%p %d %d %d %d", (const void *)tile, kept.x,
                                   kept.y, kept.width, kept.height);
    struct tile *cropped = index_get(joiner->cropped_tiles, key);
    if (cropped)
        return cropped;
    struct cel *cels =
        scope_copy(joiner->scope, tile->cels, (size_t)tile->cel_count * sizeof *cels);
    for (struct cel *cel = cels; cel < cels + tile->cel_count; cel++) {
        struct rect shown = rect_intersect(
            kept, (struct rect){cel->x, cel->y, cel->source.width, cel->source.height});
        cel->source = rect_is_empty(shown) ? (struct rect){0}
                                           : (struct rect){cel->source.x + shown.x - cel->x,
                                                           cel->source.y + shown.y - cel->y,
                                                           shown.width, shown.height};
        cel->x = shown.x;
        cel->y = shown.y;
    }
    cropped = scope_copy(joiner->scope, tile, sizeof *tile);
    cropped->cels = cels;
    index_set(joiner->cropped_tiles, key, cropped);
    return cropped;
}

/* To whole pixels of the tile. NULL if none of it is in the area. */
static const struct tile *clip(struct joiner *joiner, const struct item *item, struct rect area) {
    struct transform to_tile;
    if (!transform_invert(item->to_map, &to_tile))
        return NULL;
    struct rect whole = {0, 0, item->tile->width, item->tile->height};
    struct rect kept = rect_intersect(whole, transform_bounds(to_tile, area));
    if (rect_is_empty(kept))
        return NULL;
    return rect_area(kept) == rect_area(whole) ? item->tile : crop_tile(joiner, item->tile, kept);
}

static void add_item(struct joiner *joiner, struct layer *layer, struct item item,
                     const struct placed_map *placed, bool is_clipped) {
    if (is_clipped)
        item.tile = clip(joiner, &item, map_rect(placed->map));
    item.to_map.x += placed->corner.x;
    item.to_map.y += placed->corner.y;
    if (item.tile)
        vector_push(joiner->scope, &layer->items, item);
}

static void add_shape(struct scope *scope, struct layer *layer, struct shape shape,
                      const struct placed_map *placed) {
    struct point *corners = NEW(scope, struct point, (size_t)shape.corner_count);
    for (int i = 0; i < shape.corner_count; i++) {
        struct point at = shape.corners[i];
        if (placed->is_clipped)
            at = (struct point){clamp(at.x, 0, placed->map->width),
                                clamp(at.y, 0, placed->map->height)};
        corners[i] = (struct point){at.x + placed->corner.x, at.y + placed->corner.y};
    }
    shape.corners = corners;
    vector_push(scope, &layer->shapes, shape);
}

static void add_background(struct joiner *joiner, const struct placed_map *placed) {
    const struct map *map = placed->map;
    const char *key = scope_format(joiner->scope, "%x", map->background);
    struct tile *tile = index_get(joiner->solid_tiles, key);
    if (!tile) {
        struct image *dot = image_create(joiner->scope, 1, 1);
        dot->pixels[0] = map->background;
        index_set(joiner->solid_tiles, key,
                  tile = tile_create(joiner->scope, dot, image_rect(dot)));
    }
    add_item(joiner, &joiner->bottom.layer,
             (struct item){tile, scaling(map->width, map->height), PIXEL_WHITE}, placed, false);
}

static void add_layers(struct joiner *joiner, const struct placed_map *placed) {
    struct joined_layer *joined = &joiner->bottom;
    vector_each (layer, &placed->map->layers) {
        joined = layer_above(joiner, joined, layer);
        vector_each (item, &layer->items)
            add_item(joiner, &joined->layer, *item, placed,
                     placed->is_clipped || layer->kind == LAYER_IMAGE);
        vector_each (shape, &layer->shapes)
            add_shape(joiner->scope, &joined->layer, *shape, placed);
    }
}

struct map *world_join(struct scope *scope, const struct placed_maps *maps, struct place place) {
    const struct map *first = maps->items[0].map;
    struct point low = maps->items[0].corner, high = low;
    double area = 0;
    bool same_background = true;
    vector_each (placed, maps) {
        low = (struct point){fmin(low.x, placed->corner.x), fmin(low.y, placed->corner.y)};
        high = (struct point){fmax(high.x, placed->corner.x + placed->map->width),
                              fmax(high.y, placed->corner.y + placed->map->height)};
        area += (double)rect_area(map_rect(placed->map));
        same_background &= placed->map->background == first->background;
    }
    world_check_size(scope, high.x - low.x, high.y - low.y, place);
    struct map *world = NEW(scope, struct map, 1);
    *world = (struct map){(int)(high.x - low.x), (int)(high.y - low.y), .view = first->view};
    if (same_background && area >= (double)rect_area(map_rect(world)))
        world->background = first->background;
    struct joiner joiner = {scope, index_create(scope), index_create(scope), index_create(scope),
                            .bottom = {.layer = {"Background color", LAYER_IMAGE}}};
    vector_each (placed, maps) {
        struct placed_map moved = *placed;
        moved.corner = (struct point){placed->corner.x - low.x, placed->corner.y - low.y};
        if (placed->map->background != world->background)
            add_background(&joiner, &moved);
        add_layers(&joiner, &moved);
        vector_push(
            scope, &world->parts,
            {(int)moved.corner.x, (int)moved.corner.y, placed->map->width, placed->map->height});
        if (!world->tile_width) {
            world->tile_width = placed->map->tile_width;
            world->tile_height = placed->map->tile_height;
        }
    }
    if (joiner.bottom.layer.items.count)
        vector_push(scope, &world->layers, joiner.bottom.layer);
    for (const struct joined_layer *at = joiner.bottom.next; at; at = at->next)
        vector_push(scope, &world->layers, at->layer);
    return world;
}
