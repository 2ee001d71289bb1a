#pragma once

#include "api/files/bundle.h"
#include "api/files/node.h"

#define PROJECT_EXTENSION ".tiled-project"

/* Whether this is a Tiled map that is saved as JSON. */
bool is_tiled_json(struct scope *scope, const struct file *file);

/* A map, a tileset or a template that is saved as JSON, as the tree that its TMX would give.
 * Adds the bytes that it takes to `memory`, which the limit "tree" bounds. */
const struct node *tree_from_json(struct scope *scope, const struct file *file, double *memory);
