/* From `where` to water stamps. */
#pragma once

#include "render/water/drawing.h"

/* What every way of selecting works with. */
struct selection {
    struct scope *scope;
    const struct map *map;
    const struct selector *selector;
    uint8_t body;
    struct wettings *wettings; /* where the water goes */
};

/* Adds the water that a selector picks. Fails, listing what the map does have, if that is none. */
void select_water(const struct selection *selection);

/* Adds the terrain or the layer that is called water, if there is one. */
void select_by_name(struct selection selection);

/* The ways of selecting, for select_water. Each adds nothing if it finds nothing. */
void select_tiles(const struct selection *selection);
void select_at(const struct selection *selection);
void select_mask(const struct selection *selection);
void select_rect(const struct selection *selection);
