#include "render/find/roles.h"

#include "render/base/random.h"
#include "render/base/table.h"
#include "render/find/parts.h"
#include "render/find/shades.h"

#include <stdlib.h>
#include <string.h>

/* In cells of the map's grid, unless they say otherwise. */
enum {
    LARGEST_OBJECT = 12,
    WIDEST_DOCK = 4,
    WIDEST_ROCK = 2,
    LANDSCAPE_MIRRORED = 3,
    WIDEST_CROWN = 2, /* from a tree's trunk to its edge */
    HULL_PIXELS = 5,  /* of a dock or a boat, mirrored at a cell size of 16 */
    LOWEST_PIXELS = 6,
};

struct group {
    struct rect bounds;
    size_t count, wet, detailed, earthy, area;
    bool ground, large, landscape;
    bool clump; /* many things that touch, such as a wood */
};

struct role_context {
    struct scope *scope;
    const struct map *map;
    struct parts parts;
    struct group *groups; /* by the index of each one's first part */
    const struct probe *probe;
    struct table *dry; /* points that are known to be, since layers often cover the same cells */
    int cell;
};

static struct group *group_of(const struct role_context *context, struct part *part) {
    return &context->groups[part_group(part) - context->parts.items];
}

static void join(struct part *part, struct part *other) {
    if (part->stamp->role != other->stamp->role)
        return;
    struct part *a = part_group(part), *b = part_group(other);
    if (a != b)
        (a < b ? b : a)->group = a < b ? a : b;
}

static uint64_t key_of(int x, int y) {
    return (uint64_t)(uint32_t)x << 32 | (uint32_t)y;
}

/* Judging only ever adds ground, so what is dry stays dry. */
static bool is_wet(const struct role_context *context, double x, double y) {
    uint64_t key = key_of(floor_int(x), floor_int(y));
    if (table_get(context->dry, key))
        return false;
    bool wet = is_open_water(probe_at(context->probe, (struct point){x, y}).body);
    if (!wet)
        table_set(context->dry, key, context->dry);
    return wet;
}

static void tally(const struct role_context *context, struct part *part) {
    struct group *group = group_of(context, part);
    const struct rect bounds = part->bounds;
    group->bounds = rect_union(group->bounds, bounds);
    group->count++;
    group->area += rect_area(bounds);
    group->wet += is_wet(context, bounds.x + bounds.width / 2.0, bounds.y + bounds.height / 2.0);
    group->detailed += part->traits->detailed;
    group->earthy += looks_like_earth(part->traits->color) && !part->traits->detailed;
}

static void judge_group(const struct role_context *context, const struct part *first,
                        struct group *group) {
    size_t cell = (size_t)context->cell,
           length = (size_t)max_int(group->bounds.width, group->bounds.height);
    bool detailed = group->detailed * 2 > group->count, afloat = group->wet * 2 >= group->count;
    bool narrow = group->area <= WIDEST_DOCK * cell * length;
    group->large = first->joins && length > LARGEST_OBJECT * cell;
    if (first->stamp->role != ROLE_UNKNOWN || !first->joins)
        return;
    bool overhead = layer_is_overhead(&context->map->layers.items[first->stamp->layer]);
    bool dock = afloat && narrow && detailed && !looks_like_grass(first->traits->color);
    bool islet = group->earthy * (narrow ? 2 : 8) > group->count;
    bool planks = afloat && group->area <= cell * length && !looks_like_grass(first->traits->color);
    group->ground = !overhead && !planks && (group->large ? !dock : islet && group->count >= 4);
    /* Forests and cliffs make a shore, and are mirrored as well. */
    group->landscape = group->large && detailed && !afloat;
}

/* Bottom up, since an island on one layer is dry land for the trees on the next. */
static void judge_layers(const struct role_context *context) {
    struct part *all = context->parts.items, *end = all + context->parts.count;
    for (struct part *start = all, *stop = all; start < end; start = stop) {
        struct part_index layer = {0};
        for (; stop < end && stop->stamp->layer == start->stamp->layer; stop++)
            vector_push(context->scope, &layer, stop);
        part_index_build(context->scope, &layer, context->map);
        for (struct part *part = start; part < stop; part++)
            part_index_touching(&layer, part, join);
        for (struct part *part = start; part < stop; part++)
            tally(context, part);
        for (struct part *part = start; part < stop; part++) {
            struct group *group = group_of(context, part);
            if (part == part_group(part))
                judge_group(context, part, group);
            if (part->stamp->role == ROLE_UNKNOWN)
                part->stamp->role = group->ground ? ROLE_GROUND : ROLE_STANDING;
        }
    }
}

static int bottom_of(const struct part *part) {
    return part->bounds.y + part->bounds.height;
}

/* A tree's crown and its trunk are often on different layers, but a tree is no part of its dock. */
static bool may_share_base(const struct part *part, const struct part *other) {
    return part->stamp->role == other->stamp->role;
}

static void take_base_below(struct part *part, struct part *other) {
    int overlap =
        min_int(part->bounds.x + part->bounds.width, other->bounds.x + other->bounds.width) -
        max_int(part->bounds.x, other->bounds.x);
    if (overlap > 0 && bottom_of(other) > bottom_of(part) && may_share_base(part, other))
        part->base = max_int(part->base, other->base);
}

static void take_base_beside(struct part *part, struct part *other) {
    if (may_share_base(part, other))
        part->next_base = max_int(part->next_base, other->base);
}

static int lowest_first(const void *left, const void *right) {
    const struct part *a = *(struct part *const *)left, *b = *(struct part *const *)right;
    return bottom_of(b) - bottom_of(a);
}

/* An earlier part that has the same bounds and would find the same base, or else `part`. */
static struct part *first_alike(const struct role_context *context, struct table *met,
                                struct part *part) {
    const struct rect bounds = part->bounds;
    uint32_t kind = 2U * part->stamp->role + group_of(context, part)->large;
    uint64_t key = key_of(bounds.x, bounds.y) ^ random_at(kind, bounds.width, bounds.height);
    struct part *last = table_get(met, key);
    if (last && memcmp(&last->bounds, &part->bounds, sizeof last->bounds) == 0 &&
        last->joins == part->joins && may_share_base(part, last) &&
        group_of(context, last)->large == group_of(context, part)->large)
        return last;
    table_set(met, key, part);
    return part;
}

/* One thing has its feet in a row. A tile that is a foot at two heights is in two things. */
static void find_clumps(const struct role_context *context, const struct part_index *index) {
    struct table feet = {.scope = context->scope};
    vector_each (entry, index) {
        struct part *part = *entry;
        struct group *group = group_of(context, part);
        if (part->base != bottom_of(part))
            continue;
        uint64_t key = (uintptr_t)part->stamp->item.tile ^ (uint64_t)(group - context->groups)
                                                               << 40;
        const struct part *other = table_get(&feet, key);
        group->clump |= other && other->base != part->base;
        table_set(&feet, key, part);
    }
}

/* Each piece stands where the column of pieces under it ends, or a column close by. */
static void find_bases(const struct role_context *context) {
    const struct parts *parts = &context->parts;
    struct part **alike = NEW(context->scope, struct part *, parts->count);
    struct table met = {.scope = context->scope};
    struct part_index index = {0};
    for (size_t i = 0; i < parts->count; i++)
        if ((alike[i] = first_alike(context, &met, &parts->items[i])) == &parts->items[i])
            vector_push(context->scope, &index, alike[i]);
    if (!index.items)
        return;
    qsort(index.items, index.count, sizeof(struct part *), lowest_first);
    part_index_build(context->scope, &index, context->map);
    vector_each (part, &index) {
        (*part)->base = bottom_of(*part);
        part_index_touching(&index, *part, take_base_below);
    }
    find_clumps(context, &index);
    for (int round = 0; round < WIDEST_CROWN; round++) {
        vector_each (part, &index) {
            (*part)->next_base = (*part)->base;
            if (!group_of(context, *part)->large && !group_of(context, *part)->clump)
                part_index_touching(&index, *part, take_base_beside);
        }
        vector_each (part, &index)
            (*part)->base = (*part)->next_base;
    }
    for (size_t i = 0; i < parts->count; i++)
        parts->items[i].base = alike[i]->base;
}

/* How far below its base a object's reflection may reach. */
static int depth_of(const struct role_context *context, struct part *part) {
    const struct group *group = group_of(context, part);
    int hull = max_int(HULL_PIXELS * context->cell / 16, 2);
    if (part->stamp->role == ROLE_FLAT)
        return hull;
    if (group->ground || group->large)
        return group->landscape || part->stamp->role == ROLE_STANDING
                   ? LANDSCAPE_MIRRORED * context->cell
                   : 0;
    if (group->bounds.height < LOWEST_PIXELS)
        return 0;
    if (group->area * 3 < rect_area(group->bounds)) /* a fence around a field */
        return context->cell;
    if (group->clump && group->wet * 2 < group->count)
        return LANDSCAPE_MIRRORED * context->cell;
    bool small = max_int(group->bounds.width, group->bounds.height) * 2 <= context->cell * 3;
    bool lying = group->bounds.height * 4 < group->bounds.width * 3;
    bool in_water = is_wet(context, group->bounds.x + group->bounds.width / 2.0, part->base - 1);
    /* A broad object on the water is seen from above, and only its near side is upright. */
    return in_water && part->joins && (lying || !small) ? hull : context->map->height;
}

/* Tells the things that are in the water, or over it, from those on land. */
static enum role role_in_water(const struct role_context *context, struct part *first) {
    const struct group *group = group_of(context, first);
    const struct rect bounds = group->bounds;
    const enum role role = first->stamp->role;
    if (role == ROLE_FLAT)
        return ROLE_DECK;
    if (role != ROLE_STANDING || looks_like_grass(first->traits->color))
        return role;
    const double x = bounds.x + bounds.width / 2.0, y = bounds.y + bounds.height / 2.0;
    const bool west = is_wet(context, bounds.x - 2, y), north = is_wet(context, x, bounds.y - 2);
    const bool east = is_wet(context, bounds.x + bounds.width + 1, y);
    const bool south = is_wet(context, x, bounds.y + bounds.height + 1);
    const bool compact = max_int(bounds.width, bounds.height) <= WIDEST_ROCK * context->cell;
    if (compact && south && west == east && (west || !north) && is_wet(context, x, y))
        return ROLE_OBSTACLE;
    if (layer_is_overhead(&context->map->layers.items[first->stamp->layer]))
        return role;
    return group->wet * 2 >= group->count || (west && east) || (north && south) ? ROLE_DECK : role;
}

struct stamps roles_assign(struct scope *scope, const struct map *map, struct stamps *stamps) {
    struct scope *scratch = scope_create_child(scope);
    struct role_context context = {.scope = scratch,
                                   .map = map,
                                   .dry = &(struct table){.scope = scratch},
                                   .parts = parts_gather(scratch, scope, map, stamps),
                                   .cell = max_int(max_int(map->tile_width, map->tile_height), 1)};
    struct stamps reflections = {0};
    if (context.parts.count) {
        context.groups = NEW(scratch, struct group, context.parts.count);
        context.probe = probe_create(scratch, map, stamps);
        judge_layers(&context);
        find_bases(&context);
    }
    vector_each (part, &context.parts) {
        int depth = depth_of(&context, part);
        struct stamp stamp = {
            .item = part->stamp->item, .keep = KEEP_ABOVE, .cut = (float)(part->base + depth)};
        if (part->traits->cutout)
            stamp.item.tile = part->traits->cutout;
        stamp.item.to_map = transform_then(stamp.item.to_map, mirror_about(part->base));
        if (part->base - bottom_of(part) < depth)
            vector_push(scope, &reflections, stamp);
    }
    /* A group's first part comes before its others. */
    vector_each (part, &context.parts)
        part->stamp->role = part == part_group(part) ? (uint8_t)role_in_water(&context, part)
                                                     : part_group(part)->stamp->role;
    scope_destroy(scratch);
    return reflections;
}
