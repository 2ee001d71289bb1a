#include "render/gl/shaders.h"

#include "render/base/embedded.h"
#include "render/base/text.h"
#include "render/shader/glsl.h"
#include "render/shader/source.h"
#include "render/shader/tidy.h"

#include <string.h>

/* What the template needs to know, beyond the program. */
static const struct uniform own_uniforms[] = {
    {"texel_size", UNIFORM_VEC2}, {"page_columns", UNIFORM_FLOAT}, {"first_row", UNIFORM_FLOAT},
    {"row_size", UNIFORM_FLOAT},  {"strip_rows", UNIFORM_FLOAT},   {"water_alone", UNIFORM_FLOAT},
};

struct writer {
    struct text uniforms, load, pass;
    int passed, room; /* in numbers */
    int width;        /* of a varying, likewise */
};

/* Passes as many of a value's numbers as there is room for. */
static void pass(struct writer *writer, const char *name, enum uniform_type type) {
    for (int i = 0; i < (int)type && writer->passed < writer->room; i++, writer->passed++) {
        text_add(&writer->pass, "    PASS(%s", name);
        if (type == UNIFORM_MAT3)
            text_add(&writer->pass, "[%d][%d]", i / 3, i % 3);
        else if (type != UNIFORM_FLOAT)
            text_add(&writer->pass, "[%d]", i);
        text_add(&writer->pass, ", water_varying%d", writer->passed / writer->width);
        if (writer->width > 1)
            text_add(&writer->pass, "[%d]", writer->passed % writer->width);
        text_add(&writer->pass, ");\n");
    }
}

static void pass_state(struct writer *writer, const struct settings *settings) {
    pass(writer, "state.base_color", UNIFORM_VEC3);
    vector_each (setting, settings)
        vector_each (member, &setting->effect->state)
            for (enum uniform_type type = UNIFORM_FLOAT; type <= UNIFORM_MAT3; type++)
                if (uniform_type_name(type) && strcmp(member->type, uniform_type_name(type)) == 0)
                    pass(writer, scope_format(writer->pass.scope, "state.%s", member->name), type);
}

static bool is_constant(const struct program *program, const struct uniform *uniform) {
    bool same =
        program->has_constant_defaults && uniform->parameter && uniform->type <= UNIFORM_MAT3;
    for (int i = 0; same && i < (int)uniform->type; i++)
        same = uniform->numbers[i] == uniform->parameter->defaults[i];
    return same;
}

static void declare_constant(struct writer *writer, const struct uniform *uniform) {
    const char *type = uniform_type_name(uniform->type);
    text_add(&writer->uniforms, "%s %s;\n", type, uniform->name);
    text_add(&writer->load, "    %s = %s(", uniform->name, type);
    for (int i = 0; i < (int)uniform->type; i++)
        text_add(&writer->load, "%s%.8e", i ? ", " : "", uniform->numbers[i]);
    text_add(&writer->load, ");\n");
}

/* Effects read a copy, so that a varying can take the uniform's place. */
static void declare(struct writer *writer, const struct uniform *uniform, bool is_passed) {
    const char *name = uniform->name, *type = uniform_type_name(uniform->type);
    if (uniform->type > UNIFORM_MAT3) {
        text_add(&writer->uniforms, "uniform %s %s;\n", type ? type : "sampler2DArray", name);
        return;
    }
    text_add(&writer->uniforms, "uniform %s given_%s;\n%s %s;\n", type, name, type, name);
    text_add(&writer->load, "    %s = given_%s;\n", name, name);
    if (is_passed)
        pass(writer, name, uniform->type);
}

static const char *defines_of(struct scope *scope, const struct program *program) {
    return scope_format(scope, "%s%s", source_defines(scope, program),
                        program->has_moving_ripples ? "#define MOVING_RIPPLES\n" : "");
}

const char *shaders_key(struct scope *scope, const struct program *program) {
    struct text key = {.scope = scope};
    vector_each (uniform, &program->uniforms)
        if (is_constant(program, uniform))
            text_add(&key, "%s ", uniform->name);
    text_add(&key, "%s%s", defines_of(scope, program), source_water(scope, program));
    return text_string(&key);
}

/* Every stage in one text, to follow a version and the defines that pick one. */
static const char *write_stages(struct scope *scope, const struct program *program,
                                struct varyings varyings) {
    /* Mesa can drop each float that is not read. NVIDIA's driver fails to pack loose floats. */
    struct writer writer = {
        {scope}, {scope}, {scope}, .room = 4 * varyings.count, varyings.carry_uniforms ? 1 : 4};
    const char *water = source_water(scope, program), *defines = defines_of(scope, program);
    /* Varyings are few, so none goes to a uniform that is only read while preparing. */
    struct table read = source_tidy(scope, water, defines, "water_shade water_at last_cell").names;
    pass_state(&writer, program->settings);
    for (size_t i = 0; i < COUNT(own_uniforms); i++)
        declare(&writer, &own_uniforms[i], varyings.carry_uniforms);
    vector_each (uniform, &program->uniforms)
        if (is_constant(program, uniform))
            declare_constant(&writer, uniform);
        else
            declare(&writer, uniform,
                    varyings.carry_uniforms &&
                        table_get(&read, glsl_name(uniform->name, strlen(uniform->name))));
    struct text slots = {.scope = scope};
    for (int i = 0; i < divide_up(writer.passed, writer.width); i++)
        text_add(&slots, "flat VARYING %s water_varying%d;\n", uniform_type_name(writer.width), i);

    return template_fill(scope, embedded_find("shaders/targets/tarn.glsl")->data,
                         (struct blank[]){{"defines", defines},
                                          {"uniforms", text_string(&writer.uniforms)},
                                          {"water", water},
                                          {"varyings", text_string(&slots)},
                                          {"load", text_string(&writer.load)},
                                          {"pass", text_string(&writer.pass)},
                                          {0}});
}

struct shader_pair shaders_write(struct scope *scope, const struct program *program,
                                 struct varyings varyings) {
    const char *stages = write_stages(scope, program, varyings);
    return (struct shader_pair){
        scope_format(scope, "#version 300 es\n#define VERTEX_SHADER\n%s", stages),
        scope_format(scope, "#version 300 es\n%s", stages)};
}

const char *shaders_write_compute(struct scope *scope, const struct program *program) {
    return scope_format(scope,
                        "#version 310 es\n#define COMPUTE_SHADER\n#define GROUP_COLUMNS %d\n"
                        "#define GROUP_ROWS %d\n%s",
                        GROUP_COLUMNS, GROUP_ROWS,
                        write_stages(scope, program, (struct varyings){0}));
}
