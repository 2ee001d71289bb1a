/* Cuts a map into the regions that could be water, by their colours alone. */
#pragma once

#include "render/find/survey.h"
#include "render/scene/scene.h"
#include "render/water/flood.h"

/* Connected samples of one tone. */
struct patch {
    const struct flood_run *runs;
    size_t run_count, area;
    struct rect bounds;
};

/* The patches that are drawn alike: in one tone, and chiefly with one tile or one colour. */
struct region {
    uint8_t tone;
    pixel color;                 /* its commonest */
    const struct source *source; /* likewise */
    VECTOR(struct patch) patches;
    size_t area;
};

struct regions {
    const struct survey *survey;
    const uint8_t *tones; /* of each sample: similar colours share one, and 0 is no colour */
    VECTOR(struct region *) list; /* the largest first */
};

struct regions regions_cut(struct scope *scope, const struct survey *survey);

/* The selectors that take a region's water to the pixel. */
struct selectors region_selectors(struct scope *scope, const struct survey *survey,
                                  const struct region *region);

/* Loops over the samples of a patch. */
#define patch_each(column, row, patch)                                                             \
    for (const struct flood_run *run_ = (patch)->runs; run_ < (patch)->runs + (patch)->run_count;  \
         run_++)                                                                                   \
        for (int column = run_->x, row = run_->y; column < run_->x + run_->length; column++)
