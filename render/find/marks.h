/* The candidates for water that a map's own names put forward. */
#pragma once

#include "render/find/inventory.h"
#include "render/find/words.h"
#include "render/scene/scene.h"

struct marked {
    struct selector selector; /* picks it in one go */
    struct selectors where;   /* picks the same, and can be written in a scene */
    enum naming naming;
};

VECTOR_TYPE(marked_list, struct marked);

/* The sharpest kinds of mark come first. */
struct marked_list marks_list(struct scope *scope, const struct map *map,
                              const struct inventory *inventory);
