/* One kind of water as plain data: its effects, and the values of their shader's uniforms. */
#pragma once

#include "render/scene/effect.h"
#include "render/shader/planes.h"

enum uniform_type {
    UNIFORM_FLOAT = 1,
    UNIFORM_VEC2 = 2,
    UNIFORM_VEC3 = 3,
    UNIFORM_VEC4 = 4,
    UNIFORM_MAT3 = 9, /* so far, each is its count of numbers */
    UNIFORM_IMAGE,
    UNIFORM_PLANE,
};

struct uniform {
    const char *name;
    enum uniform_type type;
    const char *description;
    const float *numbers; /* a parameter's are the scene's own, so they follow a change to it */
    const struct image *image;
    enum plane plane;
    /* NULL unless it is a parameter, which has the range. */
    const struct effect *effect;
    const struct parameter *parameter;
    const unsigned *consulted; /* as in struct value */
};

/* What every effect may read, besides its parameters. program.c describes each. */
struct common_values {
    float loop_time, loop_seconds, seed, density, cell_size;
    float own_color[3], own_shades[9];
    float map_size[2], camera[2], window_corner[2], last_cell[2];
    float tile_corner[2], tile_size[2], open_water_x;
};

struct program {
    const struct settings *settings; /* the effects that are on, and their constants */
    bool tileable;                   /* patterns repeat */
    unsigned fields; /* that have planes; the effects' other fields are known to be empty */
    bool has_moving_ripples;
    bool wraps;                 /* the planes repeat with the patterns */
    int art_pixel;              /* the side of one of the artist's pixels; 0 for smooth art */
    bool is_air;                /* see render/prepare/air.h */
    bool has_constant_defaults; /* in tarn's own shaders, a default is no uniform */
    VECTOR(struct uniform) uniforms;
};

/* Lists the uniforms of a program that has everything else. */
void program_list_uniforms(struct scope *scope, struct program *program,
                           const struct common_values *values);

/* 0 for a switch or a choice, which is a constant. */
enum uniform_type parameter_type(const struct parameter *parameter);

/* In GLSL. Targets differ over a plane's, so that one has no name here. */
const char *uniform_type_name(enum uniform_type type);
