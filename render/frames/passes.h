/*
 * The programs that shade a scene, and the water that each is for. A body has one pass, or two once
 * it is specialized: the second is for its plain water, which has no reflection, obstacle, standing
 * sprite or fall near it. llvmpipe runs both sides of every branch, so only another program can
 * leave that work out.
 */
#pragma once

#include "render/prepare/prepare.h"

enum {
    MOST_PASSES = 2 * MOST_BODIES
};

struct passes {
    struct program programs[MOST_PASSES]; /* the bodies' own come first */
    size_t count;
    uint8_t plain[MOST_BODIES]; /* each body's second pass, or 0 */
    struct blocks busy;         /* where no water is plain */
};

/* One for each body. */
struct passes *passes_create(struct scope *scope, const struct prepared_scene *prepared);

/*
 * Trades time to compile for time to shade. The planes must still be in memory, and no parameter
 * may change afterwards.
 */
void passes_specialize(struct scope *scope, struct passes *passes,
                       const struct prepared_scene *prepared);

/* The pass for a body, counted from 1, at the start of a row of pixels. Cuts the row to what it
 * has. */
uint8_t passes_find(const struct passes *passes, int body, struct rect *row);
