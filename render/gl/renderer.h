/* What a process keeps from render to render. It belongs to the thread that made it. */
#pragma once

#include "render/gl/programs.h"
#include "render/gl/readback.h"

/* Of the render target: the most that OpenGL ES 3.0 promises. */
enum {
    TARGET_ROWS = 2048
};

struct renderer {
    struct scope *scope; /* owns the context */
    int device;
    const char *name; /* NULL until it has started */
    bool is_software;
    struct programs *programs;
    unsigned targets[2]; /* textures, for the left and the right pixels of pairs */
    struct readback readback;
    /*
     * The pixels to a row of the shader's list, half for each of the two targets. llvmpipe runs
     * straight through memory when a half is the width of its own tiles, while a GPU wants few,
     * large draws and reads.
     */
    int list_width;
    int target_width; /* enough for a batch of frames, so that drawing need not wait for reading */
};

/* Lives as long as the scope. */
struct renderer *renderer_create(struct scope *scope, int device);

/* The same, but GL is not loaded until renderer_start, which a scene without water never needs. */
struct renderer *renderer_create_idle(struct scope *scope, int device);
/* Does nothing the second time. `scope` takes a failure. */
void renderer_start(struct scope *scope, struct renderer *renderer);

/* Fails if GL has run into trouble since the last check. */
void renderer_check(struct scope *scope);

/* Draws a pixel and reads it back. False for good once the context is lost or out of memory. */
bool renderer_works(void);

/* llvmpipe holds the textures of its last draw, even deleted ones, until this or another draw. */
void renderer_release_textures(struct scope *scope, struct renderer *renderer);
