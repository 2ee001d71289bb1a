/* Where a scene's water is: as its selectors say, or else as the map itself shows. */
#pragma once

#include "render/find/basin.h"
#include "render/water/pools.h"

enum rule {
    RULE_GIVEN, /* by `where` */
    RULE_MARKS, /* by the map's own names and marks */
    RULE_LOOK,  /* by what the art shows */
    RULE_NONE,  /* no water was found */
};

/* What was left dry, but might be water. */
struct doubt {
    struct selectors where; /* which add it */
    const char *reason;
    struct rect bounds; /* of what they add; set by `doubts_check` */
};

VECTOR_TYPE(doubts, struct doubt);

struct finding {
    enum rule rule;
    struct selectors where; /* which give exactly this water */
    const char *reason;     /* a sentence; NULL where nothing was left to tarn */
    struct doubts doubts;
};

struct waters {
    struct finding findings[MOST_BODIES]; /* one for each of the scene's bodies */
    bool any;
    struct stamps stamps;      /* the map's art with its water */
    struct stamps reflections; /* of the art that stands on it */
    enum view view;            /* top or side */
    struct falls falls;
    struct falls streaming; /* those whose body has the effect on; their art is water too */
    struct basin basins[MOST_BODIES]; /* in a side view */
};

/* Fails if a given selector picks nothing. */
struct waters waters_find(struct scope *scope, const struct scene *scene);

/* Whether `where` picks any water, or with no selectors whether any is found. Never fails for that.
 */
bool map_has_water(struct scope *scope, const struct map *map, const struct selectors *where);
