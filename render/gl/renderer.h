/* What a process keeps from render to render. It belongs to the thread that made it. */
#pragma once

#include "render/gl/programs.h"

/* Of the render target: the most that OpenGL ES 3.0 promises. */
enum {
    TARGET_SIDE = 2048
};

struct renderer {
    const char *name;
    struct programs *programs;
};

/* Lives as long as the scope. */
struct renderer *renderer_create(struct scope *scope, int device);

/* Fails if GL has run into trouble since the last check. */
void renderer_check(struct scope *scope);
