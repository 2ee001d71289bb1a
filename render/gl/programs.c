#include "render/gl/programs.h"

#include "render/gl/compiler_log.h"

#include <GLES3/gl31.h>
#include <string.h>

enum {
    OWN_VARYINGS = 2,   /* the place in the list, and for some drivers the position */
    LOG_SIZE = 16 << 10 /* warnings may come before the error */
};

struct linked_program {
    struct scope *scope;
    const char *key;
    GLuint name;
    int references; /* from the cache, and from the renders that use it */
};

static void release_program(void *object) {
    struct linked_program *program = object;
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
    GLint varyings = 0, minor_version = 0;
    glGetIntegerv(GL_MINOR_VERSION, &minor_version);
    programs->prefers_compute = !is_software && minor_version >= 1;
    glGetIntegerv(GL_MAX_VARYING_VECTORS, &varyings);
    programs->varyings = (struct varyings){varyings - OWN_VARYINGS, is_software};
    scope_defer(scope, destroy_programs, programs);
    return programs;
}

/* A plugin is written for a fragment shader of ES 3.0, and 3.1 has more keywords. */
bool programs_compute(const struct programs *programs, const struct program *program) {
    return programs->prefers_compute && !settings_have_plugin(program->settings);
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

struct stage {
    GLenum type;
    const char *source; /* NULL ends a list */
};

static GLuint link_stages(struct scope *scope, const struct settings *settings,
                          const struct stage *stage) {
    char log[LOG_SIZE] = "";
    GLuint program = glCreateProgram();
    GLint linked = 0;
    bool compiled = attach(scope, program, stage->type, stage->source, log);
    while (compiled && stage[1].source) {
        stage++;
        compiled = attach(scope, program, stage->type, stage->source, log);
    }
    if (compiled) {
        glLinkProgram(program);
        glGetProgramiv(program, GL_LINK_STATUS, &linked);
        glGetProgramInfoLog(program, LOG_SIZE, NULL, log);
    }
    if (linked)
        return program;
    glDeleteProgram(program);
    refuse(scope, settings, stage->source, log);
}

static struct linked_program *link_anew(struct scope *scope, const struct programs *programs,
                                        const struct program *program, const char *key) {
    struct stage stages[3] = {0};
    if (programs_compute(programs, program)) {
        stages[0] = (struct stage){GL_COMPUTE_SHADER, shaders_write_compute(scope, program)};
    } else {
        struct shader_pair pair = shaders_write(scope, program, programs->varyings);
        stages[0] = (struct stage){GL_VERTEX_SHADER, pair.vertex};
        stages[1] = (struct stage){GL_FRAGMENT_SHADER, pair.fragment};
    }
    GLuint name = link_stages(scope, program->settings, stages);
    struct scope *own = scope_create();
    struct linked_program linked = {own, scope_format(own, "%s", key), name, 1};
    return scope_copy(own, &linked, sizeof linked);
}

unsigned programs_get(struct scope *scope, struct programs *programs,
                      const struct program *program) {
    const char *key = shaders_key(scope, program);
    struct linked_program **recent = programs->recent;
    size_t at = 0;
    while (at < CACHED_PROGRAMS - 1 && recent[at] && strcmp(recent[at]->key, key) != 0)
        at++;
    struct linked_program *linked = recent[at];
    if (linked && strcmp(linked->key, key) == 0) {
        programs->counts.hits++;
    } else {
        programs->counts.misses++;
        linked = link_anew(scope, programs, program, key);
        release_program(recent[at]);
    }
    for (; at > 0; at--)
        recent[at] = recent[at - 1];
    recent[0] = linked;
    linked->references++;
    scope_defer(scope, release_program, linked);
    return linked->name;
}

unsigned programs_empty(struct scope *scope, struct programs *programs) {
    static const struct stage stages[] = {
        {GL_VERTEX_SHADER, "#version 300 es\nvoid main() { gl_Position = vec4(0, 0, 0, 1); }"},
        {GL_FRAGMENT_SHADER, "#version 300 es\nvoid main() {}"},
        {0}};
    if (!programs->empty)
        programs->empty = link_stages(scope, &(struct settings){0}, stages);
    return programs->empty;
}
