#include "render/gl/programs.h"

#include "render/gl/assemble.h"

#include <GLES3/gl3.h>
#include <string.h>

static void destroy_programs(void *object) {
    struct programs *programs = object;
    for (int i = 0; i < CACHED_PROGRAMS; i++)
        scope_destroy(programs->slots[i].scope);
}

struct programs *programs_create(struct scope *scope) {
    struct programs *programs = NEW(scope, struct programs, 1);
    glGetIntegerv(GL_MAX_VARYING_VECTORS, &programs->varyings);
    programs->varyings--; /* some drivers count the position */
    scope_defer(scope, destroy_programs, programs);
    return programs;
}

static bool attach(GLuint program, GLenum type, const char *source, char *log, int log_size) {
    GLuint shader = glCreateShader(type);
    GLint compiled = 0;
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled)
        glGetShaderInfoLog(shader, log_size, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled;
}

static GLuint link_program(struct scope *scope, const char *vertex, const char *fragment) {
    char log[800] = "";
    GLuint program = glCreateProgram();
    GLint linked = 0;
    if (attach(program, GL_VERTEX_SHADER, vertex, log, sizeof log) &&
        attach(program, GL_FRAGMENT_SHADER, fragment, log, sizeof log)) {
        glLinkProgram(program);
        glGetProgramiv(program, GL_LINK_STATUS, &linked);
        glGetProgramInfoLog(program, sizeof log, NULL, log);
    }
    if (!linked) {
        glDeleteProgram(program);
        fail(scope, ERROR_BAD_EFFECT, "The shader does not compile: %s", log);
    }
    return program;
}

static void delete_program(void *slot) {
    glDeleteProgram(((struct cached_program *)slot)->program);
}

unsigned programs_get(struct scope *scope, struct programs *programs,
                      const struct settings *settings) {
    const char *source = assemble_source(scope, settings, SHADER_FRAGMENT, programs->varyings);
    long now = programs->counts.hits + programs->counts.misses + 1;
    struct cached_program *oldest = programs->slots;
    for (struct cached_program *slot = oldest; slot < programs->slots + CACHED_PROGRAMS; slot++) {
        if (slot->scope && strcmp(slot->source, source) == 0) {
            programs->counts.hits++;
            slot->last_used = now;
            return slot->program;
        }
        oldest = slot->last_used < oldest->last_used ? slot : oldest;
    }
    programs->counts.misses++;
    GLuint program = link_program(
        scope, assemble_source(scope, settings, SHADER_VERTEX, programs->varyings), source);
    scope_destroy(oldest->scope);
    struct scope *own = scope_create();
    *oldest = (struct cached_program){own, scope_format(own, "%s", source), program, now};
    scope_defer(own, delete_program, oldest);
    return program;
}
