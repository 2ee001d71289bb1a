#include "render/find/marks.h"

#include "render/find/select.h"

/* Each candidate costs a pass over the map, so further names of a kind make one together. */
enum {
    MOST_APART = 64
};

/* The names of one kind. */
struct listing {
    struct scope *scope;
    struct marked_list *list;
    struct mark_set met;
    int count;
    struct group {
        size_t end; /* its place in the list, plus 1 */
        struct mark_set *any_of;
    } groups[NAMING_WATER + 1];
};

static struct listing start_kind(struct scope *scope, struct marked_list *list) {
    return (struct listing){scope, list, {{.scope = scope}}};
}

/* In a group, a property is known by the `mark` that has its value. */
static void add(struct listing *listing, struct selector selector, enum naming naming,
                const struct mark *mark) {
    if (naming == NAMING_OTHER)
        return;
    struct scope *scope = listing->scope;
    struct group *group = &listing->groups[naming];
    struct mark name = {.name = selector.name};
    if (mark_set_add(&listing->met, name)) {
        bool apart = ++listing->count <= MOST_APART;
        if (apart || !group->end)
            vector_push(scope, listing->list, {selector, .naming = naming});
        if (!apart && !group->end) {
            *group = (struct group){listing->list->count, NEW(scope, struct mark_set, 1)};
            group->any_of->by_hash.scope = scope;
            listing->list->items[group->end - 1].selector.any_of = group->any_of;
        }
        size_t end = apart ? listing->list->count : group->end;
        vector_push(scope, &listing->list->items[end - 1].where, selector);
        if (!apart)
            mark_set_add(group->any_of, name);
    }
    if (mark && group->end && mark_set_holds(group->any_of, name))
        mark_set_add(group->any_of, *mark);
}

/* `type=water` says what a thing is, but a door's `target=water` only speaks of water. */
static void add_property(struct listing *listing, const struct mark_set *known, struct mark *mark) {
    static const char kinds[] = " type kind class name tag terrain material surface ground tile "
                                "biome category liquid fluid ";
    struct selector selector = {.kind = SELECT_MARK, .mark = MARK_PROPERTY, .name = mark->name};
    enum naming naming = NAMING_WATER;
    if (name_says_water(mark->value) == NAMING_WATER) {
        selector.name = scope_format(listing->scope, "%s=%s", mark->name, mark->value);
        naming = name_has_word(mark->name, kinds) ? NAMING_WATER : NAMING_MENTION;
    } else if (name_says_water(mark->name) != NAMING_WATER) {
        return;
    } else if (mark_set_holds(known, (struct mark){MARK_PROPERTY, mark->name, "1"})) {
        /* Where it is 1 on some tiles, 0 on the others means no. */
        selector.name = scope_format(listing->scope, "%s=1", mark->name);
    }
    if (selector_finds(&selector, &(struct marks){mark, 1}))
        add(listing, selector, naming, mark);
}

struct marked_list marks_list(struct scope *scope, const struct map *map,
                              const struct inventory *inventory) {
    static const enum mark_kind kinds[] = {MARK_TERRAIN, MARK_INTGRID, MARK_CLASS, MARK_PROPERTY,
                                           MARK_TILESET};
    struct marked_list list = {0};
    for (size_t i = 0; i < COUNT(kinds); i++) {
        struct listing listing = start_kind(scope, &list);
        vector_each (mark, &inventory->marks)
            if (mark->kind == kinds[i] && mark->kind == MARK_PROPERTY)
                add_property(&listing, &inventory->known, mark);
            else if (mark->kind == kinds[i])
                add(&listing,
                    (struct selector){.kind = SELECT_MARK, .mark = mark->kind, .name = mark->name},
                    name_says_water(mark->name), NULL);
    }
    struct listing layers = start_kind(scope, &list), objects = layers;
    vector_each (layer, &map->layers)
        if (!layer->hidden && layer->items.count)
            add(&layers, (struct selector){.kind = SELECT_LAYER, .name = layer->name},
                name_says_water(layer->name), NULL);
    vector_each (name, &inventory->objects)
        add(&objects, (struct selector){.kind = SELECT_OBJECTS, .mark = MARK_NAME, .name = *name},
            name_says_water(*name), NULL);
    return list;
}
