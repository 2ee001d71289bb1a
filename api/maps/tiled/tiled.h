#pragma once

#include "api/files/bundle.h"
#include "api/files/node.h"
#include "render/scene/map.h"

/* Reads a Tiled map from a tree in the shape of TMX. The map points into the tree. */
struct map *tiled_read(struct scope *scope, struct bundle *bundle, const struct node *root);
