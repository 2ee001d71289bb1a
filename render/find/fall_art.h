/* What a map's tiles say about falling water. */
#pragma once

#include "render/base/table.h"
#include "render/scene/map.h"

struct fall_art {
    bool named;    /* it is watery, and is called a waterfall */
    bool watery;   /* it is mostly blue, or blue and white */
    bool streaked; /* it changes far more across than down */
    bool animated;
};

bool layer_is_called_fall(const struct layer *layer);

/* `known` keeps what has been measured, and starts as `{scope}`. */
struct fall_art fall_art_of(struct table *known, const struct item *item);

/* An item that lies as `item` does, and is opaque where that shows water or foam. */
struct item fall_art_mask(struct scope *scope, struct table *known, const struct item *item);
