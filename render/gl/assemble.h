#pragma once

#include "render/scene/effect.h"

enum shader_kind {
    SHADER_VERTEX,
    SHADER_FRAGMENT
};

/* How many vectors any OpenGL ES 3.0 driver can pass from one shader to the other. */
enum {
    LEAST_VARYINGS = 15
};

/* What the vertex shader hands to the fragment shader. */
struct handing {
    int varyings;
    bool uniforms; /* too, and not only what effects work out from them */
};

/*
 * A shader for these effects and no others. Only switches, choices and whether images are given
 * make a difference to it. In a compiler's messages, source N is effect N - 1.
 */
const char *assemble_source(struct scope *scope, const struct settings *settings,
                            enum shader_kind kind, struct handing handing);

/* The uniform through which a parameter is set. */
const char *uniform_name(struct scope *scope, const struct effect *effect,
                         const struct parameter *parameter);
