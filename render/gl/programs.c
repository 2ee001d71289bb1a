#include "render/gl/programs.h"

#include "render/gl/compiler_log.h"

#include <GLES3/gl3.h>
#include <string.h>

enum {
    OWN_VARYINGS = 2,   /* the slot, and for some drivers the position */
    LOG_SIZE = 16 << 10 /* warnings may come before the error */
};

struct program {
    struct scope *scope;
    const char *source;
    GLuint name;
    int references; /* from the cache, and from the renders that use it */
};

static void release_program(void *object) {
    struct program *program = object;
    if (!program || --program->references)
        return;
    glDeleteProgram(program->name);
    scope_destroy(program->scope);
}

static void destroy_programs(void *object) {
    struct programs *programs = object;
    for (int i = 0; i < CACHED_PROGRAMS; i++)
        release_program(programs->recent[i]);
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

static struct program *program_create(const char *source, GLuint name) {
    struct scope *scope = scope_create();
    struct program program = {scope, scope_format(scope, "%s", source), name, 1};
    return scope_copy(scope, &program, sizeof program);
}

unsigned programs_get(struct scope *scope, struct programs *programs,
                      const struct settings *settings) {
    const char *source = assemble_source(scope, settings, SHADER_FRAGMENT, programs->handing);
    struct program **recent = programs->recent;
    size_t at = 0;
    while (at < CACHED_PROGRAMS - 1 && recent[at] && strcmp(recent[at]->source, source) != 0)
        at++;
    struct program *program = recent[at];
    if (program && strcmp(program->source, source) == 0) {
        programs->counts.hits++;
    } else {
        programs->counts.misses++;
        const char *vertex = assemble_source(scope, settings, SHADER_VERTEX, programs->handing);
        program = program_create(source, link_program(scope, settings, vertex, source));
        release_program(recent[at]);
    }
    for (; at > 0; at--)
        recent[at] = recent[at - 1];
    recent[0] = program;
    program->references++;
    scope_defer(scope, release_program, program);
    return program->name;
}
