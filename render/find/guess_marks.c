#include "render/find/guess.h"
#include "render/find/words.h"

struct guessing {
    struct selection *selection;
    struct selectors kept;
    struct table wet; /* the items that those have made water */
};

/* A name alone cannot make a lawn or lava into water, and a passing mention needs water to be seen.
 */
static bool is_believable(const struct selection *selection, enum naming naming) {
    const struct selector *selector = selection->selector;
    struct main_color lead = selection->lead;
    bool certain = selector->kind == SELECT_MARK &&
                   (selector->mark == MARK_TERRAIN || selector->mark == MARK_INTGRID);
    if (!certain && selection->lawn > 0)
        return false;
    if (!lead.area || certain)
        return naming == NAMING_WATER || (lead.area && looks_like_water(lead.color));
    bool plain = lead.share >= ALL_WATER && lead.cover >= 0.4;
    if (naming == NAMING_MENTION)
        return plain && looks_like_water(lead.color);
    return looks_like_water(lead.color) ||
           (plain && !looks_like_grass(lead.color) && !looks_like_lava(lead.color));
}

static bool adds_water(struct guessing *guessing, size_t first) {
    const struct wettings *wettings = &guessing->selection->wettings;
    size_t before = guessing->wet.count;
    for (const struct wetting *wetting = wettings->items + first;
         wetting < wettings->items + wettings->count; wetting++)
        table_set(&guessing->wet, (uint64_t)wetting->layer << 32 | (uint32_t)wetting->position,
                  guessing);
    return guessing->wet.count > before;
}

static void try_name(struct guessing *guessing, struct selector selector, enum naming naming) {
    struct selection *selection = guessing->selection;
    size_t before = selection->wettings.count;
    if (naming != NAMING_OTHER && select_water(selection, &selector) &&
        is_believable(selection, naming) && adds_water(guessing, before))
        vector_push(selection->scope, &guessing->kept, selector);
    else
        selection->wettings.count = before;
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
    struct mark_set tried = {{.scope = guessing->wet.scope}};
    vector_each (mark, &inventory->marks) {
        if (mark->kind != kind)
            continue;
        const char *name =
            kind == MARK_PROPERTY ? property_to_try(scope, &inventory->known, mark) : mark->name;
        if (*name && mark_set_add(&tried, (struct mark){kind, name}))
            try_name(guessing, (struct selector){.kind = SELECT_MARK, .mark = kind, .name = name},
                     kind == MARK_PROPERTY ? NAMING_WATER : name_says_water(name));
    }
}

struct selectors guess_by_marks(struct selection *selection, const struct inventory *inventory) {
    static const enum mark_kind kinds[] = {MARK_TERRAIN, MARK_INTGRID, MARK_CLASS, MARK_PROPERTY,
                                           MARK_TILESET};
    struct guessing guessing = {.selection = selection,
                                .wet = {.scope = scope_create_child(selection->scope)}};
    for (size_t i = 0; i < COUNT(kinds); i++)
        /* Tilesets are named after a part of what they hold, so a sharper mark is enough. */
        if (kinds[i] != MARK_TILESET || !guessing.kept.count)
            try_marks(&guessing, inventory, kinds[i]);
    vector_each (layer, &selection->map->layers)
        if (!layer->hidden && layer->items.count)
            try_name(&guessing, (struct selector){.kind = SELECT_LAYER, .name = layer->name},
                     name_says_water(layer->name));
    /* Outlines are often a game's triggers, which only roughly follow the water that is drawn. */
    bool drawn = guessing.kept.count;
    vector_each (name, &inventory->objects)
        if (!drawn && name_says_water(*name) == NAMING_WATER)
            try_name(&guessing,
                     (struct selector){.kind = SELECT_OBJECTS, .mark = MARK_NAME, .name = *name},
                     NAMING_WATER);
    scope_destroy(guessing.wet.scope);
    return guessing.kept;
}
