/* Trees and bushes, grown from clumps of leaves. They have no outline yet. */
#pragma once

#include "api/sketch/canvas.h"

struct canvas grow_tree(struct scope *scope);
struct canvas grow_maple(struct scope *scope);
struct canvas grow_pine(struct scope *scope);
struct canvas grow_bush(struct scope *scope);
