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

    /* Kept from one selector to the next, so that many cost little more than one. */
    struct probe *art;
    struct ponds *ponds;
    double work;
};

/* Adds the water that a selector picks. Fails, listing what the map does have, if that is none. */
void select_water(struct selection *selection);

/* Adds the terrain or the layer that is called water, if there is one. */
void select_by_name(struct selection selection);

/* The ways of selecting, for select_water. Each says whether it found any. */
bool select_tiles(struct selection *selection);
bool select_at(struct selection *selection);
bool select_mask(struct selection *selection);
bool select_rect(struct selection *selection);

/* Counts the pixels of a picture that a selector is about to make and keep. */
void selection_spend(struct selection *selection, double pixels);
