/* Measuring candidates for water. Nothing here weighs what it measures. */
#pragma once

#include "render/find/evidence.h"
#include "render/find/marks.h"
#include "render/find/regions.h"
#include "render/find/select.h"

/* What the rest of the map says. */
struct map_facts {
    bool mentions_water; /* in some name */
    bool marks_water;    /* some mark has picked water */
    pixel marked_color;  /* of the first that has picked art, or 0 */
    bool marks_art;      /* one of a sharper kind than the candidate's has picked drawn water */
    bool names_cells;    /* it has IntGrid values with names */
};

/* `selection` has just tried the mark's selector. */
struct features features_of_mark(const struct marked *marked, const struct selection *selection,
                                 struct map_facts facts);

/* Of each of the regions, in their order. */
struct features *features_of_regions(struct scope *scope, const struct regions *regions,
                                     struct map_facts facts);
