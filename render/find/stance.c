#include "render/find/stance.h"

#include "render/base/random.h"
#include "render/base/table.h"
#include "render/find/shades.h"
#include "render/find/things.h"

#include <stdlib.h>
#include <string.h>

/* In cells of the map's grid, unless they say otherwise. */
enum {
    LARGEST_THING = 12,
    WIDEST_DOCK = 4,
    LANDSCAPE_MIRRORED = 3,
    WIDEST_CROWN = 2, /* from a tree's trunk to its edge */
    HULL_PIXELS = 5,  /* of a dock or a boat, mirrored at a cell size of 16 */
    LOWEST_PIXELS = 6,
};

struct group {
    struct rect bounds;
    size_t count, wet, busy, earthy, area;
    bool ground, large, landscape;
};

struct judging {
    struct scope *scope;
    const struct map *map;
    struct things things;
    struct group *groups; /* by the index of each one's first thing */
    const struct probe *probe;
    struct table *dry; /* points that are known to be, since layers often cover the same cells */
    int cell;
};

static struct group *group_of(const struct judging *judging, struct thing *thing) {
    return &judging->groups[thing_group(thing) - judging->things.items];
}

static void join(struct thing *thing, struct thing *other) {
    if (thing->stamp->stance != other->stamp->stance)
        return;
    struct thing *a = thing_group(thing), *b = thing_group(other);
    if (a != b)
        (a < b ? b : a)->group = a < b ? a : b;
}

static uint64_t key_of(int x, int y) {
    return (uint64_t)(uint32_t)x << 32 | (uint32_t)y;
}

/* Judging only ever adds ground, so what is dry stays dry. */
static bool is_wet(const struct judging *judging, double x, double y) {
    uint64_t key = key_of(floor_int(x), floor_int(y));
    if (table_get(judging->dry, key))
        return false;
    bool wet = is_open_water(probe_at(judging->probe, (struct point){x, y}).body);
    if (!wet)
        table_set(judging->dry, key, judging->dry);
    return wet;
}

static void tally(const struct judging *judging, struct thing *thing) {
    struct group *group = group_of(judging, thing);
    const struct rect bounds = thing->bounds;
    group->bounds = rect_union(group->bounds, bounds);
    group->count++;
    group->area += rect_area(bounds);
    group->wet += is_wet(judging, bounds.x + bounds.width / 2.0, bounds.y + bounds.height / 2.0);
    group->busy += thing->traits->busy;
    group->earthy += looks_like_earth(thing->traits->color) && !thing->traits->busy;
}

static void judge_group(const struct judging *judging, const struct thing *first,
                        struct group *group) {
    size_t cell = (size_t)judging->cell,
           length = (size_t)max_int(group->bounds.width, group->bounds.height);
    bool busy = group->busy * 2 > group->count, afloat = group->wet * 2 >= group->count;
    bool narrow = group->area <= WIDEST_DOCK * cell * length;
    group->large = first->joins && length > LARGEST_THING * cell;
    if (first->stamp->stance != STANCE_UNKNOWN || !first->joins)
        return;
    bool overhead = layer_is_overhead(&judging->map->layers.items[first->stamp->layer]);
    bool dock = afloat && narrow && busy && !looks_like_grass(first->traits->color);
    bool islet = group->earthy * (narrow ? 2 : 8) > group->count;
    bool planks = afloat && group->area <= cell * length && !looks_like_grass(first->traits->color);
    group->ground = !overhead && !planks && (group->large ? !dock : islet && group->count >= 4);
    /* Forests and cliffs make a shore, and are mirrored as well. */
    group->landscape = group->large && busy && !afloat;
}

/* Bottom up, since an island on one layer is dry land for the trees on the next. */
static void judge_layers(const struct judging *judging) {
    struct thing *all = judging->things.items, *end = all + judging->things.count;
    for (struct thing *start = all, *stop = all; start < end; start = stop) {
        struct crowd layer = {0};
        for (; stop < end && stop->stamp->layer == start->stamp->layer; stop++)
            vector_push(judging->scope, &layer, stop);
        crowd_sort(judging->scope, &layer, judging->map);
        for (struct thing *thing = start; thing < stop; thing++)
            crowd_touching(&layer, thing, join);
        for (struct thing *thing = start; thing < stop; thing++)
            tally(judging, thing);
        for (struct thing *thing = start; thing < stop; thing++) {
            struct group *group = group_of(judging, thing);
            if (thing == thing_group(thing))
                judge_group(judging, thing, group);
            if (thing->stamp->stance == STANCE_UNKNOWN)
                thing->stamp->stance = group->ground ? STANCE_GROUND : STANCE_STANDING;
        }
    }
}

static int bottom_of(const struct thing *thing) {
    return thing->bounds.y + thing->bounds.height;
}

/* A tree's crown and its trunk are often on different layers, but a tree is no part of its dock. */
static bool may_lean_on(const struct thing *thing, const struct thing *other) {
    return thing->stamp->stance == other->stamp->stance;
}

static void rest_on(struct thing *thing, struct thing *other) {
    int overlap =
        min_int(thing->bounds.x + thing->bounds.width, other->bounds.x + other->bounds.width) -
        max_int(thing->bounds.x, other->bounds.x);
    if (overlap > 0 && bottom_of(other) > bottom_of(thing) && may_lean_on(thing, other))
        thing->base = max_int(thing->base, other->base);
}

static void lean_on(struct thing *thing, struct thing *other) {
    if (may_lean_on(thing, other))
        thing->next_base = max_int(thing->next_base, other->base);
}

static int lowest_first(const void *left, const void *right) {
    const struct thing *a = *(struct thing *const *)left, *b = *(struct thing *const *)right;
    return bottom_of(b) - bottom_of(a);
}

/* An earlier thing that has the same place and would find the same base, or else the thing. */
static struct thing *first_alike(const struct judging *judging, struct table *met,
                                 struct thing *thing) {
    const struct rect bounds = thing->bounds;
    uint32_t kind = 2U * thing->stamp->stance + group_of(judging, thing)->large;
    uint64_t key = key_of(bounds.x, bounds.y) ^ random_at(kind, bounds.width, bounds.height);
    struct thing *last = table_get(met, key);
    if (last && memcmp(&last->bounds, &thing->bounds, sizeof last->bounds) == 0 &&
        last->joins == thing->joins && may_lean_on(thing, last) &&
        group_of(judging, last)->large == group_of(judging, thing)->large)
        return last;
    table_set(met, key, thing);
    return thing;
}

/* Each piece stands where the column of pieces under it ends, or a column close by. */
static void find_bases(const struct judging *judging) {
    const struct things *things = &judging->things;
    struct thing **alike = NEW(judging->scope, struct thing *, things->count);
    struct table met = {.scope = judging->scope};
    struct crowd crowd = {0};
    for (size_t i = 0; i < things->count; i++)
        if ((alike[i] = first_alike(judging, &met, &things->items[i])) == &things->items[i])
            vector_push(judging->scope, &crowd, alike[i]);
    if (!crowd.items)
        return;
    qsort(crowd.items, crowd.count, sizeof(struct thing *), lowest_first);
    crowd_sort(judging->scope, &crowd, judging->map);
    vector_each (thing, &crowd) {
        (*thing)->base = bottom_of(*thing);
        crowd_touching(&crowd, *thing, rest_on);
    }
    for (int round = 0; round < WIDEST_CROWN; round++) {
        vector_each (thing, &crowd) {
            (*thing)->next_base = (*thing)->base;
            if (!group_of(judging, *thing)->large)
                crowd_touching(&crowd, *thing, lean_on);
        }
        vector_each (thing, &crowd)
            (*thing)->base = (*thing)->next_base;
    }
    for (size_t i = 0; i < things->count; i++)
        things->items[i].base = alike[i]->base;
}

/* How far below its base a thing's reflection may reach. */
static int depth_of(const struct judging *judging, struct thing *thing) {
    const struct group *group = group_of(judging, thing);
    int hull = max_int(HULL_PIXELS * judging->cell / 16, 2);
    if (thing->stamp->stance == STANCE_FLAT)
        return hull;
    if (group->ground || group->large)
        return group->landscape || thing->stamp->stance == STANCE_STANDING
                   ? LANDSCAPE_MIRRORED * judging->cell
                   : 0;
    if (group->bounds.height < LOWEST_PIXELS)
        return 0;
    if (group->area * 3 < rect_area(group->bounds)) /* a fence around a field */
        return judging->cell;
    bool small = max_int(group->bounds.width, group->bounds.height) * 2 <= judging->cell * 3;
    bool lying = group->bounds.height * 4 < group->bounds.width * 3;
    bool in_water = is_wet(judging, group->bounds.x + group->bounds.width / 2.0, thing->base - 1);
    /* A broad thing on the water is seen from above, and only its near side is upright. */
    return in_water && thing->joins && (lying || !small) ? hull : judging->map->height;
}

struct stamps stances_judge(struct scope *scope, const struct map *map, struct stamps *stamps) {
    struct scope *scratch = scope_create_child(scope);
    struct judging judging = {.scope = scratch,
                              .map = map,
                              .dry = &(struct table){.scope = scratch},
                              .things = things_gather(scratch, map, stamps),
                              .cell = max_int(max_int(map->tile_width, map->tile_height), 1)};
    struct stamps reflections = {0};
    if (judging.things.count) {
        judging.groups = NEW(scratch, struct group, judging.things.count);
        judging.probe = probe_create(scratch, map, stamps);
        judge_layers(&judging);
        find_bases(&judging);
    }
    vector_each (thing, &judging.things) {
        int depth = depth_of(&judging, thing);
        struct stamp stamp = {
            .item = thing->stamp->item, .keep = KEEP_ABOVE, .cut = (float)(thing->base + depth)};
        stamp.item.to_map = transform_then(stamp.item.to_map, mirror_about(thing->base));
        if (thing->base - bottom_of(thing) < depth)
            vector_push(scope, &reflections, stamp);
    }
    scope_destroy(scratch);
    return reflections;
}
