#include "render/gl/renderer.h"

#include "render/gl/context.h"
#include "render/gl/textures.h"

#include <GLES3/gl3.h>

enum {
    LLVMPIPE_TILE = 64,
    WIDEST_TARGET = 4096
};

enum {
    CONTEXT_LOST = 0x507 /* ES 3.0 has no name for it */
};

/* After either of these, nothing in the context can be trusted. */
static _Thread_local bool is_ruined;

static GLenum take_error(void) {
    GLenum error = glGetError();
    is_ruined |= error == GL_OUT_OF_MEMORY || error == CONTEXT_LOST;
    return error;
}

bool renderer_works(void) {
    static _Thread_local uint8_t red;
    uint8_t drawn[4] = {0};
    red++;
    glScissor(0, 0, 1, 1);
    glClearColor((float)red / UINT8_MAX, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, drawn);
    take_error();
    return !is_ruined && drawn[0] == red && drawn[3] == UINT8_MAX;
}

void renderer_release_textures(struct scope *scope, struct renderer *renderer) {
    if (!renderer->is_software)
        return;
    glUseProgram(programs_empty(scope, renderer->programs));
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void renderer_check(struct scope *scope) {
    GLenum error = take_error();
    if (error == CONTEXT_LOST)
        fail(scope, ERROR_INTERNAL, "The GPU was reset. Try again.");
    if (error == GL_OUT_OF_MEMORY)
        fail(scope, ERROR_TOO_LARGE, "The renderer is out of memory. Ask for a smaller region.");
    if (error != GL_NO_ERROR)
        fail(scope, ERROR_INTERNAL, "OpenGL reports error 0x%x.", error);
}

static void start(struct scope *scope, struct renderer *renderer) {
    const char *name = context_create(scope, renderer->device);
    renderer->is_software = context_is_software();
    renderer->list_width = renderer->is_software ? 2 * LLVMPIPE_TILE : PAGE_SIZE;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &renderer->target_width);
    renderer->target_width =
        min_int(renderer->target_width, min_int(8 * renderer->list_width, WIDEST_TARGET));
    GLint viewport[2] = {0};
    glGetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport);
    if (min_int(viewport[0], viewport[1]) < 2 * TARGET_ROWS)
        fail(scope, ERROR_NO_DEVICE, "%s has no viewport of %d pixels a side. Use the device cpu.",
             name, 2 * TARGET_ROWS);
    is_ruined = false;
    renderer->programs = programs_create(scope, renderer->is_software);

    static const GLenum sides[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    for (size_t i = 0; i < COUNT(sides); i++) {
        GLuint *target = &renderer->targets[i];
        glGenTextures(1, target);
        glBindTexture(GL_TEXTURE_2D, *target);
        glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, renderer->target_width, TARGET_ROWS);
        glFramebufferTexture2D(GL_FRAMEBUFFER, sides[i], GL_TEXTURE_2D, *target, 0);
    }
    glBindTexture(GL_TEXTURE_2D, 0);
    glDrawBuffers(COUNT(sides), sides);
    glDisable(GL_DITHER);
    glEnable(GL_SCISSOR_TEST);
    renderer_check(scope);
    renderer->name = name;
}

void renderer_start(struct scope *scope, struct renderer *renderer) {
    if (renderer->name)
        return;
    struct scope *started = scope_create_child(scope);
    start(started, renderer);
    scope_move(started, renderer->scope);
}

struct renderer *renderer_create_idle(struct scope *scope, int device) {
    struct renderer *renderer = NEW(scope, struct renderer, 1);
    *renderer = (struct renderer){scope_create_child(scope), device, .list_width = PAGE_SIZE};
    return renderer;
}

struct renderer *renderer_create(struct scope *scope, int device) {
    struct renderer *renderer = renderer_create_idle(scope, device);
    renderer_start(scope, renderer);
    return renderer;
}
