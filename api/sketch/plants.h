/* Trees and bushes, grown from clumps of leaves. They have no outline yet. */
#pragma once

#include "api/sketch/drawing.h"

struct drawing grow_tree(struct scope *scope);
struct drawing grow_maple(struct scope *scope);
struct drawing grow_pine(struct scope *scope);
struct drawing grow_bush(struct scope *scope);
