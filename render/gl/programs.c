#include "render/gl/programs.h"

#include "render/gl/compiler_log.h"

#include <GLES3/gl3.h>
#include <string.h>

enum {
    OWN_VARYINGS = 2,   /* the slot, and for some drivers the position */
    LOG_SIZE = 16 << 10 /* warnings may come before the error */
};

static void destroy_programs(void *object) {
    struct programs *programs = object;
    for (int i = 0; i < CACHED_PROGRAMS; i++)
        scope_destroy(programs->slots[i].scope);
}

struct programs *programs_create(struct scope *scope, bool is_software) {
    struct programs *programs = NEW(scope, struct programs, 1);
    GLint varyings = 0;
    glGetIntegerv(GL_MAX_VARYING_VECTORS, &varyings);
    programs->handing = (struct handing){varyings - OWN_VARYINGS, is_software};
    scope_defer(scope, destroy_programs, programs);
    return programs;
}

static bool attach(struct scope *scope, GLuint program, GLenum type, const char *source,
                   char *log) {
    GLuint shader = glCreateShader(type);
    GLint compiled = 0;
    const char *plain = without_line_marks(scope, source);
    glShaderSource(shader, 1, &plain, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled)
        glGetShaderInfoLog(shader, LOG_SIZE, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled;
}

static noreturn void refuse(struct scope *scope, const struct settings *settings,
                            const char *source, const char *log) {
    struct complaint complaint = complaint_read(scope, source, log);
    struct place place = {0};
    if (complaint.file >= 1 && complaint.file <= settings->count)
        place = (struct place){settings->items[complaint.file - 1].effect->file,
                               .line = complaint.line};
    fail_at(scope, ERROR_BAD_EFFECT, place, "The shader does not compile: %s", complaint.words);
}

static GLuint link_program(struct scope *scope, const struct settings *settings, const char *vertex,
                           const char *fragment) {
    char log[LOG_SIZE] = "";
    GLuint program = glCreateProgram();
    GLint linked = 0;
    bool has_vertex = attach(scope, program, GL_VERTEX_SHADER, vertex, log);
    if (has_vertex && attach(scope, program, GL_FRAGMENT_SHADER, fragment, log)) {
        glLinkProgram(program);
        glGetProgramiv(program, GL_LINK_STATUS, &linked);
        glGetProgramInfoLog(program, sizeof log, NULL, log);
    }
    if (!linked) {
        glDeleteProgram(program);
        refuse(scope, settings, has_vertex ? fragment : vertex, log);
    }
    return program;
}

static void delete_program(void *slot) {
    glDeleteProgram(((struct cached_program *)slot)->program);
}

unsigned programs_get(struct scope *scope, struct programs *programs,
                      const struct settings *settings) {
    const char *source = assemble_source(scope, settings, SHADER_FRAGMENT, programs->handing);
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
    GLuint program =
        link_program(scope, settings,
                     assemble_source(scope, settings, SHADER_VERTEX, programs->handing), source);
    scope_destroy(oldest->scope);
    struct scope *own = scope_create();
    *oldest = (struct cached_program){own, scope_format(own, "%s", source), program, now};
    scope_defer(own, delete_program, oldest);
    return program;
}
