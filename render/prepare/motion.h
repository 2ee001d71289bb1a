#pragma once

#include "render/prepare/prepare.h"

/* Marks the blocks that change in any frame, and notes whether sprites move or leave wakes. */
void prepared_find_motion(struct scope *scope, struct prepared_scene *prepared,
                          const struct stamps *map);
