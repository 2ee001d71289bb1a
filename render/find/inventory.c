#include "render/find/inventory.h"

#include <string.h>

/* More names than any message shows, or than a map with its own names for water has. */
enum {
    MOST_NAMES = 1024
};

struct sample *census_find(const struct census *census, const struct tile *tile) {
    const size_t *index = table_get(&census->indices, (uintptr_t)tile);
    return index ? &census->samples.items[*index] : NULL;
}

struct sample *census_count(struct census *census, const struct tile *tile) {
    struct sample *sample = census_find(census, tile);
    if (!sample) {
        struct scope *scope = census->indices.scope;
        table_set(&census->indices, (uintptr_t)tile,
                  scope_copy(scope, &census->samples.count, sizeof(size_t)));
        vector_push(scope, &census->samples, {.tile = tile});
        sample = &census->samples.items[census->samples.count - 1];
    }
    sample->uses++;
    return sample;
}

static bool same_text(const char *a, const char *b) {
    return a == b || (a && b && strcmp(a, b) == 0);
}

static void add_marks(struct scope *scope, struct marks *known, const struct marks *marks) {
    vector_each (mark, marks) {
        bool wanted = known->count < MOST_NAMES;
        for (size_t i = 0; wanted && i < known->count; i++)
            wanted = known->items[i].kind != mark->kind ||
                     !same_text(known->items[i].name, mark->name) ||
                     !same_text(known->items[i].value, mark->value);
        if (wanted)
            vector_push(scope, known, *mark);
    }
}

static void add_shapes(struct scope *scope, struct inventory *inventory,
                       const struct layer *layer) {
    vector_each (shape, &layer->shapes) {
        add_marks(scope, &inventory->marks, &shape->marks);
        if (layer->kind != LAYER_OBJECTS || inventory->objects.count >= MOST_NAMES)
            continue;
        names_add(scope, &inventory->objects, layer->name);
        vector_each (mark, &shape->marks)
            if (mark->kind == MARK_NAME || mark->kind == MARK_CLASS)
                names_add(scope, &inventory->objects, mark->name);
    }
}

struct inventory inventory_take(struct scope *scope, const struct map *map) {
    struct inventory inventory = {0};
    struct census census = {.indices = {.scope = scope}};
    vector_each (layer, &map->layers) {
        add_marks(scope, &inventory.marks, &layer->marks);
        for (size_t i = 0; !layer->hidden && i < layer->items.count; i++)
            census_count(&census, layer->items.items[i].tile)->tiled |= layer->kind == LAYER_TILES;
    }
    vector_each (sample, &census.samples) {
        vector_push(scope, &inventory.tiles, *sample);
        add_marks(scope, &inventory.marks, &sample->tile->marks);
    }
    vector_each (layer, &map->layers)
        add_shapes(scope, &inventory, layer);
    return inventory;
}
