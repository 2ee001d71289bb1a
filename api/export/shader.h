/* A body's shader in an engine's language, from its target's template and table. */
#pragma once

#include "api/export/pages.h"

#include <jansson.h>

/* The number with the fewest digits that is the same float. */
double shortest_float(struct scope *scope, float value);

struct exported_shader {
    const char *text;   /* has no level's values, so that levels can share it */
    const char *file;   /* its name, which follows from the text */
    const char *values; /* the lines of a material, if the target has those */
    VECTOR(const struct uniform *) uniforms; /* those that it declares, apart from the planes */
};

struct exported_shader shader_export(struct scope *scope, json_t *target, const char *template,
                                     const struct program *program, const struct pages *pages,
                                     size_t body);
