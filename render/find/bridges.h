/* Bridges that are drawn as part of the ground. */
#pragma once

#include "render/water/draw_list.h"

/* Makes them decks, and stamps water under those that have none. The stamps have their roles. */
void bridges_find(struct scope *scope, const struct map *map, struct stamps *stamps);
