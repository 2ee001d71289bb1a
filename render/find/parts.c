#include "render/find/parts.h"

#include "render/base/table.h"
#include "render/find/cutout.h"
#include "render/find/shades.h"
#include "render/find/words.h"

enum {
    DETAILED_RANGE = 72,
    MOST_SAMPLED_SIDE = 256
};

static const char unreflected_words[] =
    " shadow shade collision collider lily lilie lilypad foam light fog cloud ";
static const char flat_words[] = " bridge dock pier jetty deck plank raft boardwalk ";
static const char ground_words[] = " ground grass land terrain sand dirt floor island shore beach "
                                   "bank coast background bg path road ";
static const char standing_words[] = " tree forest house building roof cliff ";
static const char overhead_words[] = " over above top overhead canopy foreground tree roof ";

bool layer_is_overhead(const struct layer *layer) {
    return name_has_word(layer->name, overhead_words);
}

bool name_says_deck(const char *name) {
    return name_has_word(name, flat_words);
}

/* A tileset holds all sorts, so its name can only say that something is not ground. */
static void take_hint(struct traits *traits, const char *name, bool may_say_ground) {
    traits->unreflected |= name_has_word(name, unreflected_words);
    if (traits->unreflected || name_says_deck(name))
        traits->hint = ROLE_FLAT;
    else if (traits->hint != ROLE_FLAT && name_has_word(name, standing_words))
        traits->hint = ROLE_STANDING;
    else if (traits->hint == ROLE_UNKNOWN && may_say_ground && name_has_word(name, ground_words))
        traits->hint = ROLE_GROUND;
}

static void measure(struct traits *traits, const struct cel *cel) {
    int step =
        divide_up(max_int(max_int(cel->source.width, cel->source.height), 1), MOST_SAMPLED_SIDE);
    struct color_sum sum = {0};
    int darkest = 255, lightest = 0;
    rect_each (x, y,
               ((struct rect){0, 0, divide_up(cel->source.width, step),
                              divide_up(cel->source.height, step)})) {
        pixel color = cel_pixel(cel, x * step, y * step);
        if (alpha_of(color) < 192)
            continue;
        traits->solid = rect_union(traits->solid,
                                   (struct rect){cel->x + x * step, cel->y + y * step, step, step});
        darkest = min_int(darkest, brightness(color));
        lightest = max_int(lightest, brightness(color));
        color_sum_add(&sum, color);
    }
    traits->color = color_sum_mean(&sum);
    traits->detailed = lightest - darkest > DETAILED_RANGE;
}

/* Tiles that differ only in their names share their cels. */
struct known {
    struct table by_tile, by_cels;
    struct ground ground;
    struct scope *cutouts; /* outlives the parts */
};

static const struct traits *measures_of(struct known *known, const struct tile *tile) {
    struct traits *traits = table_get(&known->by_cels, (uintptr_t)tile->cels);
    if (traits)
        return traits;
    traits = NEW(known->by_cels.scope, struct traits, 1);
    table_set(&known->by_cels, (uintptr_t)tile->cels, traits);
    struct cutout cutout = cutout_create(known->cutouts, &known->ground, tile);
    measure(traits, (cutout.tile ? cutout.tile : tile)->cels);
    traits->cutout = cutout.tile;
    traits->is_ground = cutout.is_ground;
    return traits;
}

static const struct traits *traits_of(struct known *known, const struct tile *tile) {
    struct traits *traits = table_get(&known->by_tile, (uintptr_t)tile);
    if (traits)
        return traits;
    traits = scope_copy(known->by_tile.scope, measures_of(known, tile), sizeof *traits);
    table_set(&known->by_tile, (uintptr_t)tile, traits);
    vector_each (mark, &tile->marks) {
        if (mark->kind != MARK_PROPERTY)
            take_hint(traits, mark->name, mark->kind != MARK_TILESET);
        if (mark->kind == MARK_TERRAIN && traits->hint == ROLE_UNKNOWN)
            traits->hint = ROLE_GROUND;
    }
    return traits;
}

/* Where the tile's own hint and its layer's differ, a bridge wins over a tree, and that over
 * ground. */
static enum role combine(enum role a, enum role b) {
    if (a == ROLE_FLAT || b == ROLE_FLAT)
        return ROLE_FLAT;
    return a > b ? a : b;
}

/* What a layer's name and place say of all that it holds. */
static struct traits layer_traits(const struct layer *layer, bool lowest) {
    struct traits traits = {.hint = lowest ? ROLE_GROUND : ROLE_UNKNOWN};
    take_hint(&traits, layer->name, true);
    if (layer->kind == LAYER_IMAGE && traits.hint != ROLE_GROUND)
        traits = (struct traits){.hint = ROLE_FLAT, .unreflected = true};
    return traits;
}

static void consider(struct scope *scope, struct parts *parts, const struct map *map,
                     struct stamp *stamp, const struct traits *own, const struct traits *layers) {
    stamp->role = (uint8_t)combine(own->hint, layers->hint);
    bool faint = alpha_of(stamp->item.tint) < 192 || rect_is_empty(own->solid);
    if (faint || own->unreflected || layers->unreflected) {
        stamp->role = ROLE_FLAT;
        return;
    }
    if (own->is_ground && stamp->role != ROLE_FLAT)
        stamp->role = ROLE_GROUND;
    const struct tile *tile = stamp->item.tile;
    bool oversized = tile->height > 2 * max_int(map->tile_width, map->tile_height) - 1;
    bool joins = map->layers.items[stamp->layer].kind == LAYER_TILES && !oversized;
    if (stamp->role != ROLE_GROUND)
        vector_push(scope, parts,
                    {stamp, own, transform_bounds(stamp->item.to_map, own->solid), joins});
}

struct parts parts_gather(struct scope *scope, struct scope *cutouts, const struct map *map,
                          struct stamps *stamps) {
    struct parts parts = {0};
    struct known known = {{.scope = scope}, {.scope = scope}, ground_create(scope), cutouts};
    struct traits layer = {0};
    const struct stamp *first = NULL, *last = NULL;
    for (struct stamp *stamp = stamps->items; stamp < stamps->items + stamps->count; stamp++) {
        if (stamp->body || stamp->role != ROLE_UNKNOWN)
            continue;
        first = first ? first : stamp;
        if (!last || last->layer != stamp->layer)
            layer = layer_traits(&map->layers.items[stamp->layer], stamp == first);
        last = stamp;
        bool is_bank = stamp + 1 < stamps->items + stamps->count && stamp[1].body &&
                       stamp[1].layer == stamp->layer;
        if (is_bank || stamp->layer == first->layer)
            stamp->role = ROLE_GROUND;
        else
            consider(scope, &parts, map, stamp, traits_of(&known, stamp->item.tile), &layer);
        if (stamp->role == ROLE_GROUND && !is_bank &&
            map->layers.items[stamp->layer].kind == LAYER_TILES)
            ground_learn(&known.ground, stamp->item.tile);
    }
    return parts;
}

void part_index_build(struct scope *scope, struct part_index *index, const struct map *map) {
    struct rect *bounds = NEW(scope, struct rect, index->count), all = {0};
    for (size_t i = 0; i < index->count; i++) {
        bounds[i] = index->items[i]->joins ? index->items[i]->bounds : (struct rect){0};
        all = rect_union(all, bounds[i]);
    }
    index->bins =
        bins_create(scope, bounds, index->count, rect_intersect(all, map_rect(map)), BIN_SIZE);
}

void part_index_touching(const struct part_index *index, struct part *part,
                         void (*visit)(struct part *part, struct part *other)) {
    struct rect reach = rect_grow(part->bounds, 1);
    struct rect cells =
        part->joins ? cells_touching(index->bins.area, BIN_SIZE, reach) : (struct rect){0};
    rect_each (column, row, cells) {
        struct bin bin = bins_get(&index->bins, column, row, reach);
        for (const uint32_t *entry = bin.first; entry < bin.end; entry++)
            if (rect_area(rect_intersect(reach, index->items[*entry]->bounds)) > 1)
                visit(part, index->items[*entry]);
    }
}

struct part *part_group(struct part *part) {
    for (; part->group; part = part->group)
        if (part->group->group)
            part->group = part->group->group;
    return part;
}
