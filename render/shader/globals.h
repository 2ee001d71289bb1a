/*
 * Godot's shaders have no variables outside functions, and two pixels must not share any. So an
 * effect that is written with globals is rewritten to keep them in the state.
 */
#pragma once

#include "render/base/table.h"
#include "render/scene/effect.h"

/* What has been rewritten so far, since one effect may use another's names. */
struct globals {
    struct table variables;
    struct table functions; /* each with the argument that its calls gain */
};

struct globals *globals_create(struct scope *scope);

/* For an effect that declares no state. Every line keeps its number. */
void globals_move_to_state(struct scope *scope, struct globals *globals, struct effect *effect);
