/* The shader cache: linked programs by their source, the least recently used going first. */
#pragma once

#include "render/gl/assemble.h"
#include "render/gl/device.h"
#include "render/scene/scene.h"

/* More than one scene can use, so that none of its programs goes while it renders. */
enum {
    CACHED_PROGRAMS = 2 * MOST_BODIES
};

struct cached_program {
    struct scope *scope; /* owns the rest; NULL in a free slot */
    const char *source;
    unsigned program;
    long last_used;
};

struct programs {
    struct cached_program slots[CACHED_PROGRAMS];
    struct shader_counts counts;
    struct handing handing;
};

/* Lives as long as the scope, which must end before the GL context does. */
struct programs *programs_create(struct scope *scope, bool is_software);

/* Compiles on a miss. Fails in `scope` if that does not work. */
unsigned programs_get(struct scope *scope, struct programs *programs,
                      const struct settings *settings);
