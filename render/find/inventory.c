#include "render/find/inventory.h"

#include "render/base/random.h"

#include <string.h>

struct sample *tile_counts_find(const struct tile_counts *counts, const struct tile *tile) {
    const size_t *index = table_get(&counts->indices, (uintptr_t)tile->cels);
    return index ? &counts->samples.items[*index] : NULL;
}

struct sample *tile_counts_add(struct tile_counts *counts, const struct tile *tile) {
    struct sample *sample = tile_counts_find(counts, tile);
    if (!sample) {
        struct scope *scope = counts->indices.scope;
        table_set(&counts->indices, (uintptr_t)tile->cels,
                  scope_copy(scope, &counts->samples.count, sizeof(size_t)));
        vector_push(scope, &counts->samples, {.tile = tile});
        sample = &counts->samples.items[counts->samples.count - 1];
    }
    sample->uses++;
    return sample;
}

static bool same_text(const char *a, const char *b) {
    return a == b || (a && b && strcmp(a, b) == 0);
}

static uint32_t hash_text(uint32_t hash, const char *text) {
    for (; text && *text; text++)
        hash = random_mix(hash, (uint8_t)*text);
    return hash;
}

/* The key that the mark has, or the free one that it would get. */
static uint64_t key_of(const struct mark_set *set, struct mark mark) {
    uint32_t name = hash_text(mark.kind, mark.name);
    for (uint64_t key = (uint64_t)name << 32 | hash_text(~name, mark.value);; key++) {
        const struct mark *held = table_get(&set->by_hash, key);
        if (!held || (held->kind == mark.kind && same_text(held->name, mark.name) &&
                      same_text(held->value, mark.value)))
            return key;
    }
}

bool mark_set_holds(const struct mark_set *set, struct mark mark) {
    return table_get(&set->by_hash, key_of(set, mark)) != NULL;
}

bool mark_set_add(struct mark_set *set, struct mark mark) {
    uint64_t key = key_of(set, mark);
    if (table_get(&set->by_hash, key))
        return false;
    table_set(&set->by_hash, key, scope_copy(set->by_hash.scope, &mark, sizeof mark));
    return true;
}

static void add_marks(struct scope *scope, struct inventory *inventory, const struct marks *marks) {
    vector_each (mark, marks)
        if (mark_set_add(&inventory->known, *mark))
            vector_push(scope, &inventory->marks, *mark);
}

static void add_shapes(struct scope *scope, struct inventory *inventory, struct mark_set *named,
                       const struct layer *layer) {
    vector_each (shape, &layer->shapes) {
        add_marks(scope, inventory, &shape->marks);
        if (layer->kind != LAYER_OBJECTS)
            continue;
        if (mark_set_add(named, (struct mark){MARK_NAME, layer->name}))
            vector_push(scope, &inventory->objects, layer->name);
        vector_each (mark, &shape->marks)
            if ((mark->kind == MARK_NAME || mark->kind == MARK_CLASS) &&
                mark_set_add(named, (struct mark){MARK_NAME, mark->name}))
                vector_push(scope, &inventory->objects, mark->name);
    }
}

static void add_tiles(struct scope *scope, struct inventory *inventory, const struct map *map) {
    struct tile_counts counts = {.indices = {.scope = scope}};
    struct table met = {.scope = scope};
    vector_each (layer, &map->layers)
        for (size_t i = 0; !layer->hidden && i < layer->items.count; i++) {
            const struct tile *tile = layer->items.items[i].tile;
            tile_counts_add(&counts, tile)->tiled |= layer->kind == LAYER_TILES;
            if (table_get(&met, (uintptr_t)tile))
                continue;
            table_set(&met, (uintptr_t)tile, inventory);
            add_marks(scope, inventory, &tile->marks);
        }
    vector_each (sample, &counts.samples)
        vector_push(scope, &inventory->tiles, *sample);
}

struct inventory inventory_create(struct scope *scope, const struct map *map) {
    struct inventory inventory = {.known = {{.scope = scope}}};
    struct mark_set named = {{.scope = scope}};
    vector_each (layer, &map->layers)
        add_marks(scope, &inventory, &layer->marks);
    add_tiles(scope, &inventory, map);
    vector_each (layer, &map->layers)
        add_shapes(scope, &inventory, &named, layer);
    return inventory;
}

const char *const name_keys[NAME_KEY_COUNT] = {
    [MARK_TILESET] = "tileset",   [MARK_TERRAIN] = "terrain", [MARK_CLASS] = "class",
    [MARK_PROPERTY] = "property", [MARK_INTGRID] = "intgrid", [MARK_NAME] = "objects",
    [NAME_KEY_LAYER] = "layer",
};

const struct names *inventory_names(struct scope *scope, const struct map *map,
                                    const struct inventory *inventory) {
    struct names *lists = NEW(scope, struct names, NAME_KEY_COUNT);
    lists[MARK_NAME] = inventory->objects;
    struct mark_set seen = {{.scope = scope}};
    vector_each (mark, &inventory->marks)
        if (mark->kind != MARK_NAME && mark_set_add(&seen, (struct mark){mark->kind, mark->name}))
            vector_push(scope, &lists[mark->kind], mark->name);
    vector_each (layer, &map->layers)
        if (*layer->name && (layer->items.count || layer->shapes.count) &&
            mark_set_add(&seen, (struct mark){MARK_NAME, layer->name}))
            vector_push(scope, &lists[NAME_KEY_LAYER], layer->name);
    return lists;
}
