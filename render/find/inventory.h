/* What a map has that a selector could name. */
#pragma once

#include "render/base/table.h"
#include "render/base/text.h"
#include "render/find/look.h"

/* `{{scope}}` is empty. */
struct mark_set {
    struct table by_hash;
};

bool mark_set_holds(const struct mark_set *set, struct mark mark);
/* Says whether the mark is new. */
bool mark_set_add(struct mark_set *set, struct mark mark);

struct inventory {
    VECTOR(struct sample) tiles; /* each once, from the layers that are drawn */
    struct marks marks;          /* each once, from those tiles, from layers and from outlines */
    struct mark_set known;       /* the same marks */
    struct names objects;        /* the names, classes and layers of outlines */
};

struct inventory inventory_create(struct scope *scope, const struct map *map);

/* The keys of `where` that take a name: one for each kind of mark, and one for layers. */
enum {
    NAME_KEY_LAYER = MARK_NAME + 1,
    NAME_KEY_COUNT
};

extern const char *const name_keys[NAME_KEY_COUNT];

/* For each of those keys, the names that the map has. */
const struct names *inventory_names(struct scope *scope, const struct map *map,
                                    const struct inventory *inventory);

/*
 * Tiles with the number of times that each is met. Those that share their cels count as one.
 * `{.indices = {scope}}` is empty.
 */
struct tile_counts {
    struct table indices;
    VECTOR(struct sample) samples;
};

struct sample *tile_counts_add(struct tile_counts *counts, const struct tile *tile);
/* NULL if it has not been met. */
struct sample *tile_counts_find(const struct tile_counts *counts, const struct tile *tile);
