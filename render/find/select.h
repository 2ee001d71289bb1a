/* From selectors to water stamps. */
#pragma once

#include "render/find/look.h"
#include "render/water/draw_list.h"

/* What every way of selecting works with. */
struct selection {
    struct scope *scope;
    const struct map *map;
    const struct selector *selector;
    uint8_t body;
    struct water_stamps water_stamps; /* the water so far */
    struct main_color primary;        /* of the most watery tile that the last selector named */
    double grass_share;               /* above 0 if its outlines lie mostly on grass */

    /* Kept from one selector to the next, so that many cost little more than one. */
    struct probe *art;
    struct ponds *ponds;
    double work;
};

/* Adds the water that a selector picks, and says whether there was any. */
bool select_water(struct selection *selection, const struct selector *selector);

/* Fails because the last selector picked nothing, and says what the map does have. */
noreturn void select_refuse(const struct selection *selection);

/* Counts the pixels of a picture that a selector is about to make and keep. */
void selection_charge(struct selection *selection, double pixels);

/* The map's plane of bodies, with the water stamps from `first` up to `end` alone. */
uint8_t *selection_paint(const struct selection *selection, struct scope *scope, size_t first,
                         size_t end);

/* Drops the stamps from `first_unwanted` on, and takes their water from those from `first` on. */
void selection_subtract(struct selection *selection, size_t first, size_t first_unwanted);

/* The ways of selecting. Each says whether it found any. */
bool select_tiles(struct selection *selection);
bool select_cells(struct selection *selection);
bool select_shapes(struct selection *selection);
bool select_at(struct selection *selection);
bool select_colors(struct selection *selection);
bool select_mask(struct selection *selection);
bool select_rect(struct selection *selection);
bool select_polygon(struct selection *selection);

/* Helpers that the ways of selecting share. */

bool selector_names(const struct selector *selector, const char *name);
/* The mark that the selector names, or NULL. A property that is false does not count. */
const struct mark *selector_finds(const struct selector *selector, const struct marks *marks);

/* Works out the mask of each tile's art once, however many tiles share it. */
struct masks {
    struct look look;
    struct table tables[TRUST_COUNT];
};

struct masks masks_create(struct scope *scope, struct look look);
void add_item_water(struct selection *selection, struct masks *masks, size_t layer, size_t index,
                    enum trust trust);

/* A tile of one pixel, and the transform that stretches it over a rectangle. */
struct item stretched_dot(struct scope *scope, pixel color, struct point corner, struct point size);
