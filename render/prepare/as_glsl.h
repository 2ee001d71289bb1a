/* Enough of GLSL for C to compile the library's files that say so. Include it last. */
#pragma once

#include "render/base/geometry.h"

typedef struct {
    float x, y;
} vec2;

typedef struct {
    float x, y, z, w;
} vec4;

#define vec2(...) ((vec2){__VA_ARGS__})
#define vec4(...) ((vec4){__VA_ARGS__})
#define sign(x) (((x) > 0) - ((x) < 0))
#define fract(x) ((x)-floor(x))
#define radians(degrees) ((degrees) * (TAU / 360))
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
