/* The shader cache: linked programs by their source, the least recently used going first. */
#pragma once

#include "render/gl/device.h"
#include "render/gl/shaders.h"

/* On llvmpipe each takes up to 10 MB, and a long animation has two of its own. */
enum {
    CACHED_PROGRAMS = 32
};

struct programs {
    struct linked_program *recent[CACHED_PROGRAMS]; /* the last used first, and then NULL */
    struct shader_counts counts;
    struct varyings varyings;
    /*
     * A data centre's GPU runs compute shaders several times as fast as fragment shaders. llvmpipe
     * is slower with them.
     */
    bool prefers_compute;
    unsigned empty; /* 0 until it is needed */
};

/* Lives as long as the scope, which must end before the GL context does. */
struct programs *programs_create(struct scope *scope, bool is_software);

/* Whether programs_get gives a compute shader for it. */
bool programs_compute(const struct programs *programs, const struct program *program);

/* Compiles on a miss, or fails. The program lives at least as long as the scope. */
unsigned programs_get(struct scope *scope, struct programs *programs,
                      const struct program *program);

/* One that reads no texture and draws nothing. */
unsigned programs_empty(struct scope *scope, struct programs *programs);
