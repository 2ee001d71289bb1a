#include "render/gl/renderer.h"

#include "render/gl/context.h"

#include <GLES3/gl3.h>

void renderer_check(struct scope *scope) {
    GLenum error = glGetError();
    if (error == GL_OUT_OF_MEMORY)
        fail(scope, ERROR_TOO_LARGE, "The renderer is out of memory. Ask for a smaller region.");
    if (error != GL_NO_ERROR)
        fail(scope, ERROR_INTERNAL, "OpenGL reports error 0x%x.", error);
}

struct renderer *renderer_create(struct scope *scope, int device) {
    struct renderer *renderer = NEW(scope, struct renderer, 1);
    renderer->name = context_create(scope, device);
    renderer->programs = programs_create(scope);

    GLuint framebuffer = 0, target = 0;
    glGenRenderbuffers(1, &target);
    glBindRenderbuffer(GL_RENDERBUFFER, target);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, TARGET_SIDE, TARGET_SIDE);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target);
    glDisable(GL_DITHER);
    glEnable(GL_SCISSOR_TEST);
    renderer_check(scope);
    return renderer;
}
