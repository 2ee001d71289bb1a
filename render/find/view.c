#include "render/find/view.h"

/* Above 0 speaks for a side view. Most maps are seen from the top, so that needs no evidence. */
static const double start = -2, sure = 1.5;
static const double weights[VIEW_SIGN_COUNT] = {
    [SIGN_SIDE_NAMES] = 3,      /* sky, ladder, platform */
    [SIGN_TOP_NAMES] = -2,      /* roof, road, fringe */
    [SIGN_PARALLAX] = 2,        /* a layer scrolls at its own speed */
    [SIGN_SKY] = 3,             /* open along the top, and not along the bottom */
    [SIGN_AIR] = 3,             /* gaps between the tiles, with ground below */
    [SIGN_BANDS] = 2,           /* colour changes with height, and little across */
    [SIGN_LAWN] = -3,           /* broad areas of green */
    [SIGN_GRASSY_LEDGES] = 2,   /* green in thin, level strips */
    [SIGN_LIT_LEDGES] = 1.5,    /* bright edges face up or down, but not both */
    [SIGN_DARKNESS] = 1,        /* as in a cave */
    [SIGN_LEVEL_WATER] = 1.5,   /* its top is more level than its bottom */
    [SIGN_SLOPING_WATER] = -2,  /* its top is not level */
    [SIGN_AIR_OVER_WATER] = 2,  /* nothing is built just above it */
    [SIGN_BANKS_ALL_ROUND] = -1 /* the same lies above it as below */
};

static double sum_of(const struct view_signs *signs) {
    double sum = start;
    for (int sign = 0; sign < VIEW_SIGN_COUNT; sign++)
        sum += weights[sign] * signs->of[sign];
    return sum;
}

enum view view_decide(const struct view_signs *signs) {
    return sum_of(signs) > 0 ? VIEW_SIDE : VIEW_TOP;
}

bool view_is_surely_side(const struct view_signs *signs) {
    return sum_of(signs) > sure;
}
