#include "api/sketch/paint.h"

#include "render/base/random.h"

/* Upright dashes that repeat with the cells, as a tile would. */
static char fall_ink(const struct plan *plan, struct rect cell, int x, int y) {
    const uint32_t strand = random_mix(random_mix(plan->seed, 40), (uint32_t)(x * 2 / 3));
    const double along = fmod((double)(y - cell.y) / cell.height + random_unit(strand, 0), 1);
    if (along > 0.3 + 0.4 * random_unit(strand, 1))
        return RAMP_FALL[1];
    return RAMP_FALL[strand % 3 ? 2 : 0];
}

struct drawing paint_fall(struct scope *scope, const struct plan *plan, struct rect cell) {
    struct drawing fall = drawing_create(scope, cell.width, cell.height);
    rect_each (x, y, cell)
        drawing_put(&fall, x - cell.x, y - cell.y, fall_ink(plan, cell, x, y));
    return fall;
}
