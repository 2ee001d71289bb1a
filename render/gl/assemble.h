#pragma once

#include "render/scene/effect.h"

const char *vertex_source(void);

/*
 * The fragment shader for these effects and no others. Only switches, choices and whether images
 * are given make a difference to it. In a compiler's messages, source N is effect N - 1.
 */
const char *assemble_source(struct scope *scope, const struct settings *settings);

/* What a parameter is called in GLSL. */
const char *uniform_name(struct scope *scope, const struct effect *effect,
                         const struct parameter *parameter);
