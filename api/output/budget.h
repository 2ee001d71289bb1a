/* What is given up, and in which order, to make a result fit output.max_bytes. */
#pragma once

#include "api/output/attempt.h"
#include "api/output/shades.h"

/* The settings of one attempt. */
struct quality {
    bool small;
    int frames; /* in a loop of the same length */
    struct color_limits colors;
    double scale;
    int lossy;        /* as output.quality */
    size_t next_step; /* where budget_lower goes on */
};

/* Nothing given up. */
struct quality budget_start(const struct output *output);

/*
 * Moves on to the best quality that may fit, judged by the attempt that has just missed and by the
 * colours that it had. False if there is none lower.
 */
bool budget_lower(struct quality *quality, const struct output *output,
                  const struct attempt_result *missed, const struct scene_colors *colors);

/* What was given up, as in "shades=32, fps=15", or NULL. */
const char *budget_describe(struct scope *scope, struct quality quality,
                            const struct output *output);
