/* The parts of two renders that a picture of their difference shows. */
#pragma once

#include "api/diff/compare.h"

enum {
    MOST_CROPS = 4
};

struct crops {
    struct rect whole; /* holds both renders */
    struct rect areas[MOST_CROPS];
    int count;

    int cell; /* the side of a square of `grid` */
    struct rect grid;
    const int *changed; /* the pixels in each, with those that only one render has */
};

/* At least one, the densest change first. Each is of bounded size, so some change may be in none.
 */
struct crops crops_find(struct scope *scope, const struct comparison *comparison);
