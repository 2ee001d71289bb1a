/* An effect as the renderer knows it: GLSL, the stages that it takes part in, and parameters. */
#pragma once

#include "render/base/image.h"

/* In the order in which they run. */
enum shader_stage {
    STAGE_WARP,  /* moves the coordinates of the water's plane */
    STAGE_RAISE, /* adds to the surface's height and slope */
    STAGE_PAINT, /* colours */
    STAGE_COUNT,
};

extern const char *const stage_names[STAGE_COUNT];

/* What C must work out beforehand for an effect to read. */
enum field {
    FIELD_REFLECTIONS = 1 << 0,
    FIELD_FLOW = 1 << 1,
    FIELD_RIPPLES = 1 << 2,
    FIELD_POOLS = 1 << 3,
    FIELD_SCENERY = 1 << 4,
};

enum {
    FIELD_COUNT = 5
};

/* In the order of their bits. */
extern const char *const field_names[FIELD_COUNT];

enum parameter_kind {
    PARAMETER_NUMBER,
    PARAMETER_POINT,
    PARAMETER_COLOR,
    PARAMETER_MATRIX,
    /* The rest change the shader's source. */
    PARAMETER_SWITCH,
    PARAMETER_CHOICE,
    PARAMETER_IMAGE,
};

struct parameter {
    const char *name;
    enum parameter_kind kind;
};

static inline bool parameter_is_uniform(const struct parameter *parameter) {
    return parameter->kind < PARAMETER_SWITCH;
}

struct effect {
    const char *name;
    const char *file; /* for errors */
    const char *source;
    int order[STAGE_COUNT]; /* within each stage, lowest first; 0 where it takes no part */
    unsigned fields;
    VECTOR(struct parameter) parameters;
};

struct value {
    float numbers[9]; /* a colour's alpha is -1 for "auto"; a matrix's rows become GLSL's columns */
    int choice;       /* an index, or whether a switch is on or an image is given */
    const struct image *image;
    bool consulted; /* C has read it, so more than a uniform depends on it */
};

/* An effect that is on, with one value for each of its parameters. */
struct setting {
    const struct effect *effect;
    struct value *values;
};

struct settings {
    struct setting *items;
    size_t count, capacity;
    bool tileable;
    unsigned empty_fields; /* known to hold nothing, so that the shader need not read them */
};

/* One of an effect's numbers; 0 if the effect is off. C reads them only here, which marks them. */
double settings_number(const struct settings *settings, const char *effect, const char *parameter);

/* All the fields that these effects read. */
unsigned settings_fields(const struct settings *settings);
