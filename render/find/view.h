/* Whether a map is seen from the top or from the side. */
#pragma once

#include "render/find/overview.h"

/* What is measured. Each is from 0 to 1, and knows nothing of the verdict. */
enum view_sign {
    SIGN_SIDE_NAMES,
    SIGN_TOP_NAMES,
    SIGN_PARALLAX,
    SIGN_SKY,
    SIGN_AIR,
    SIGN_BANDS,
    SIGN_LAWN,
    SIGN_GRASSY_LEDGES,
    SIGN_LIT_LEDGES,
    SIGN_DARKNESS,
    SIGN_LEVEL_WATER,
    SIGN_SLOPING_WATER,
    SIGN_AIR_OVER_WATER,
    SIGN_BANKS_ALL_ROUND,
    VIEW_SIGN_COUNT,
};

struct view_signs {
    double of[VIEW_SIGN_COUNT];
};

struct view_signs view_measure(struct scope *scope, const struct map *map,
                               const struct overview *overview);

enum view view_decide(const struct view_signs *signs);
/* By a margin, for when water that is yet to be found may tip the balance. */
bool view_is_surely_side(const struct view_signs *signs);
