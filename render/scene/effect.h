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

enum {
    LAST_ORDER = 100
};

extern const char *const stage_names[STAGE_COUNT];

/* What C must work out beforehand for an effect to read. */
enum field {
    FIELD_REFLECTIONS = 1 << 0,
    FIELD_FLOW = 1 << 1,
    FIELD_RIPPLES = 1 << 2,
    FIELD_POOLS = 1 << 3,
    FIELD_SCENERY = 1 << 4,
    FIELD_FALLS = 1 << 5,
    FIELD_LIGHT = 1 << 6,
    FIELD_OBSTACLES = 1 << 7,
};

enum {
    FIELD_COUNT = 8
};

/* In the order of their bits. */
extern const char *const field_names[FIELD_COUNT];

/* When an effect also shades the pixels beside the water (render/prepare/air.h). */
enum in_air {
    IN_AIR_NEVER,
    IN_AIR_ALWAYS,
    IN_AIR_WITH_BACKDROP,
    IN_AIR_WITH_SPLASHES,
};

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
    const char *description;
    double low, high; /* of a number */
    bool is_whole;
    float defaults[9]; /* of a uniform, laid out as a value's numbers */
};

static inline bool parameter_is_uniform(const struct parameter *parameter) {
    return parameter->kind < PARAMETER_SWITCH;
}

/* A part of the state, which an effect works out once for a frame. */
struct state_member {
    const char *type, *name;
    int line;
};

struct effect {
    const char *name; /* in GLSL and C, where a built-in effect always keeps its own */
    const char *key;  /* in scenes and styles, where a plugin always keeps its own */
    const char *description;
    const char *file;    /* for errors */
    const char *code;    /* the GLSL after the header */
    const char *types;   /* GLSL that must come before the state's declaration, or NULL */
    int line, last_line; /* of the file; both begin on the first of these */
    bool has_state;      /* and so a function NAME_prepare, and stages that take the state */
    bool is_plugin;
    VECTOR(struct state_member) state;
    int order[STAGE_COUNT]; /* within each stage, lowest first; 0 where it takes no part */
    unsigned fields;
    enum in_air air;
    bool is_on_by_default;    /* in a style that does not name it */
    bool is_off_with_plugins; /* in a style, once the scene adds a plugin to that */
    VECTOR(struct parameter) parameters;
};

struct value {
    float numbers[9]; /* a colour's alpha is -1 for "auto"; a matrix's rows become GLSL's columns */
    int choice;       /* an index, or whether a switch is on or an image is given */
    const struct image *image;
    unsigned
        consulted; /* a bit for each number that C has read, on which more than a uniform depends */
};

/* An effect that is on, with one value for each of its parameters. */
struct setting {
    const struct effect *effect;
    struct value *values;
};

VECTOR_TYPE(settings, struct setting);

/* The parameters that C reads too. A test checks that each of them exists. */
enum known_parameter {
    CONTACT_WIDTH,
    DISPLACE_AMPLITUDE,
    GLOW_RED,
    GLOW_GREEN,
    GLOW_BLUE,
    GLOW_ALPHA,
    GLOW_REACH,
    GLOW_STRENGTH,
    PERSPECTIVE_AMOUNT,
    REFLECTION_DISTORTION,
    REFRACTION_SPRITES,
    RIPPLES_WAKE_LENGTH,
    SKY_BACKDROP,
    SPLASH_STRENGTH,
    TINT_ALPHA,
    TINT_RIM,
    WATERLINE_HEIGHT,
    WATERLINE_LENGTH,
    WATERLINE_SPEED,
    WAVES_DIRECTION,
    WAVES_HEIGHT,
    WAVES_LENGTH,
    WAVES_PERIOD,
    KNOWN_PARAMETER_COUNT,
};

/* 0 if its effect is off; a switch is 0 or 1. C reads only here, which marks them as consulted. */
float settings_number(const struct settings *settings, enum known_parameter known);

/* Whether its effect is on. That consults no value. */
bool settings_have(const struct settings *settings, enum known_parameter known);

/* All the fields that these effects read. */
unsigned settings_fields(const struct settings *settings);

bool settings_have_plugin(const struct settings *settings);
