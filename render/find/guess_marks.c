#include "render/base/random.h"
#include "render/find/guess.h"
#include "render/find/words.h"

/* Each try goes through the whole map, so further names of a kind are tried together. */
enum {
    MOST_TRIES = 64
};

struct name_group {
    struct selectors selectors;
    struct mark_set any_of;
};

struct guessing {
    struct selection *selection;
    struct selectors kept;
    struct table wet; /* the items that those have made water */

    /* Of the kind of name that is being tried. */
    struct mark_set met;
    int tries;
    struct name_group mentions, waters;
};

/* A name alone cannot make a grass field or lava into water, and a passing mention needs water to
 * be seen.
 */
static bool is_believable(const struct selection *selection, enum naming naming) {
    const struct selector *selector = selection->selector;
    struct main_color primary = selection->primary;
    bool certain = selector->kind == SELECT_MARK &&
                   (selector->mark == MARK_TERRAIN || selector->mark == MARK_INTGRID);
    if (!certain && selection->grass_share > 0)
        return false;
    if (!primary.area || certain)
        return naming == NAMING_WATER || (primary.area && looks_like_water(primary.color));
    bool plain = primary.share >= ALL_WATER && primary.cover >= 0.4;
    if (naming == NAMING_MENTION)
        return plain && looks_like_water(primary.color);
    return looks_like_water(primary.color) ||
           (plain && !looks_like_grass(primary.color) && !looks_like_lava(primary.color));
}

/* The outlines of a layer share one position, so they are told apart by their bounds. */
static uint64_t key_of(const struct water_stamp *water_stamp) {
    uint32_t position = (uint32_t)water_stamp->position;
    if (water_stamp->position == SIZE_MAX) {
        const struct item *outline = &water_stamp->stamp.item;
        struct rect box = transform_bounds(outline->to_map, outline->tile->cels->source);
        const int sides[] = {box.x, box.y, box.width, box.height};
        for (size_t i = 0; i < COUNT(sides); i++)
            position = random_mix(position, (uint32_t)sides[i]);
    }
    return (uint64_t)water_stamp->layer << 32 | position;
}

static bool adds_water(struct guessing *guessing, size_t first) {
    const struct water_stamps *water_stamps = &guessing->selection->water_stamps;
    size_t before = guessing->wet.count;
    for (const struct water_stamp *water_stamp = water_stamps->items + first;
         water_stamp < water_stamps->items + water_stamps->count; water_stamp++)
        table_set(&guessing->wet, key_of(water_stamp), guessing);
    return guessing->wet.count > before;
}

static bool try_selector(struct guessing *guessing, struct selector selector, enum naming naming) {
    struct selection *selection = guessing->selection;
    size_t before = selection->water_stamps.count;
    if (select_water(selection, &selector) && is_believable(selection, naming) &&
        adds_water(guessing, before))
        return true;
    selection->water_stamps.count = before;
    return false;
}

static void try_name(struct guessing *guessing, struct selector selector, enum naming naming) {
    struct mark name = {.name = selector.name};
    if (naming == NAMING_OTHER || !mark_set_add(&guessing->met, name))
        return;
    if (++guessing->tries > MOST_TRIES) {
        struct name_group *group = naming == NAMING_WATER ? &guessing->waters : &guessing->mentions;
        mark_set_add(&group->any_of, name);
        vector_push(guessing->wet.scope, &group->selectors, selector);
    } else if (try_selector(guessing, selector, naming)) {
        vector_push(guessing->selection->scope, &guessing->kept, selector);
    }
}

static void try_group(struct guessing *guessing, const struct name_group *group,
                      enum naming naming) {
    if (!group->selectors.count)
        return;
    struct selector all = group->selectors.items[0];
    all.any_of = &group->any_of;
    if (try_selector(guessing, all, naming))
        vector_each (selector, &group->selectors)
            vector_push(guessing->selection->scope, &guessing->kept, *selector);
}

static void start_kind(struct guessing *guessing) {
    guessing->met = (struct mark_set){{.scope = guessing->wet.scope}};
    guessing->tries = 0;
    guessing->waters = guessing->mentions = (struct name_group){.any_of = guessing->met};
}

static void finish_kind(struct guessing *guessing) {
    try_group(guessing, &guessing->waters, NAMING_WATER);
    try_group(guessing, &guessing->mentions, NAMING_MENTION);
    start_kind(guessing);
}

/* Where a property is 1 on some tiles, 0 on the others means no. */
static const char *property_to_try(struct scope *scope, const struct mark_set *known,
                                   const struct mark *mark) {
    const char *value = mark->value ? mark->value : "";
    if (name_says_water(value) == NAMING_WATER)
        return scope_format(scope, "%s=%s", mark->name, value);
    if (name_says_water(mark->name) != NAMING_WATER)
        return "";
    if (mark_set_holds(known, (struct mark){MARK_PROPERTY, mark->name, "1"}))
        return scope_format(scope, "%s=1", mark->name);
    return mark->name;
}

static void try_marks(struct guessing *guessing, const struct inventory *inventory,
                      enum mark_kind kind) {
    struct scope *scope = guessing->selection->scope;
    vector_each (mark, &inventory->marks) {
        if (mark->kind != kind)
            continue;
        const char *name =
            kind == MARK_PROPERTY ? property_to_try(scope, &inventory->known, mark) : mark->name;
        struct selector selector = {.kind = SELECT_MARK, .mark = kind, .name = name};
        if (kind != MARK_PROPERTY) {
            try_name(guessing, selector, name_says_water(name));
        } else if (*name) {
            try_name(guessing, selector, NAMING_WATER);
            /* In a group, a property is known by its value too. */
            struct mark_set *grouped = &guessing->waters.any_of;
            if (mark_set_holds(grouped, (struct mark){.name = name}) &&
                selector_finds(&selector, &(struct marks){mark, 1}))
                mark_set_add(grouped, *mark);
        }
    }
    finish_kind(guessing);
}

struct selectors guess_by_marks(struct selection *selection, const struct inventory *inventory) {
    static const enum mark_kind kinds[] = {MARK_TERRAIN, MARK_INTGRID, MARK_CLASS, MARK_PROPERTY,
                                           MARK_TILESET};
    struct guessing guessing = {.selection = selection,
                                .wet = {.scope = scope_create_child(selection->scope)}};
    start_kind(&guessing);
    for (size_t i = 0; i < COUNT(kinds); i++)
        /* Tilesets are named after a part of what they hold, so a sharper mark is enough. */
        if (kinds[i] != MARK_TILESET || !guessing.kept.count)
            try_marks(&guessing, inventory, kinds[i]);
    vector_each (layer, &selection->map->layers)
        if (!layer->hidden && layer->items.count)
            try_name(&guessing, (struct selector){.kind = SELECT_LAYER, .name = layer->name},
                     name_says_water(layer->name));
    finish_kind(&guessing);
    /* Outlines are often a game's triggers, which only roughly follow the water that is drawn. */
    bool drawn = guessing.kept.count;
    vector_each (name, &inventory->objects)
        if (!drawn && name_says_water(*name) == NAMING_WATER)
            try_name(&guessing,
                     (struct selector){.kind = SELECT_OBJECTS, .mark = MARK_NAME, .name = *name},
                     NAMING_WATER);
    finish_kind(&guessing);
    scope_destroy(guessing.wet.scope);
    return guessing.kept;
}
