/* A program as tarn's own shaders, from shaders/targets/tarn.glsl. */
#pragma once

#include "render/shader/program.h"

/* How many vectors any OpenGL ES 3.0 driver can pass from one shader to the other. */
enum {
    LEAST_VARYINGS = 15
};

/* The part of a strip that one of a compute shader's work groups takes. */
enum {
    GROUP_COLUMNS = 64,
    GROUP_ROWS = 4
};

/* What the vertex shader passes to the fragment shader. */
struct varyings {
    int count;
    /* Besides the state. Mesa 22's llvmpipe takes some thirty instructions to read a uniform. */
    bool carry_uniforms;
};

struct shader_pair {
    const char *vertex, *fragment;
};

/* Equal for programs with the same shaders, and quicker to make than those. */
const char *shaders_key(struct scope *scope, const struct program *program);

/* The number that a uniform NAME holds is set through `given_NAME`. */
struct shader_pair shaders_write(struct scope *scope, const struct program *program,
                                 struct varyings varyings);

/* The same water as one shader of OpenGL ES 3.1. */
const char *shaders_write_compute(struct scope *scope, const struct program *program);
