/* Turns each LDtk project among the inputs into one input for each of its levels. */
#pragma once

#include "api/scene/request.h"
#include "server/batch/inputs.h"

/*
 * A project stays one input if its settings choose a level, or if it cannot be read: its job will
 * say why. The inputs stay sorted by name.
 */
void inputs_split_levels(struct scope *scope, struct inputs *inputs, struct overrides overrides);

/* `overrides`, and the one that chooses the input's level if it has one. */
struct overrides input_overrides(struct scope *scope, const struct input *input,
                                 struct overrides overrides);
