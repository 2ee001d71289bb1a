#include "api/export/shader.h"

#include "api/export/files.h"
#include "api/files/bytes.h"
#include "api/files/path.h"
#include "render/base/embedded.h"
#include "render/shader/glsl.h"
#include "render/shader/narrow.h"
#include "render/shader/source.h"
#include "render/shader/tidy.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

double shortest_float(struct scope *scope, float value) {
    double shortest = 0;
    for (int digits = 1; digits <= FLT_DECIMAL_DIG && (float)shortest != value; digits++)
        shortest = strtod(scope_format(scope, "%.*g", digits, value), NULL);
    return shortest;
}

static const char *float_literal(struct scope *scope, float value) {
    const char *text = scope_format(scope, "%.9g", shortest_float(scope, value));
    return strpbrk(text, ".e") ? text : scope_format(scope, "%s.0", text);
}

/* NOLINTNEXTLINE(misc-no-recursion): a matrix has vectors, which have numbers. */
static const char *literal(struct scope *scope, enum uniform_type type, const float *numbers) {
    if (type == UNIFORM_FLOAT)
        return float_literal(scope, *numbers);
    enum uniform_type part = type == UNIFORM_MAT3 ? UNIFORM_VEC3 : UNIFORM_FLOAT;
    struct text text = {.scope = scope};
    for (int i = 0; i < (int)type; i += (int)part)
        text_add(&text, "%s%s", i ? ", " : "", literal(scope, part, numbers + i));
    return scope_format(scope, "%s(%s)", uniform_type_name(type), text_string(&text));
}

/* The effect's own default, which is the same in every level. Other uniforms have none. */
static const char *initializer(struct scope *scope, const struct uniform *uniform) {
    if (!uniform->parameter || uniform->type == UNIFORM_IMAGE)
        return "";
    return scope_format(scope, " = %s",
                        literal(scope, uniform->type, uniform->parameter->defaults));
}

/* A line of Godot's material, which lists a matrix by rows. */
static void add_value(struct text *text, json_t *spellings, const struct uniform *uniform) {
    struct scope *scope = text->scope;
    bool is_color = uniform->parameter && uniform->parameter->kind == PARAMETER_COLOR;
    const char *spelling = json_string_value(
        json_object_get(spellings, is_color ? "color" : uniform_type_name(uniform->type)));
    if (!spelling)
        return;
    struct text numbers = {.scope = scope};
    for (int i = 0; i < (int)uniform->type; i++)
        text_add(
            &numbers, "%s%s", i ? ", " : "",
            float_literal(scope,
                          uniform->numbers[uniform->type == UNIFORM_MAT3 ? i % 3 * 3 + i / 3 : i]));
    const struct blank blanks[] = {{"name", uniform->name}, {"numbers", numbers.data}, {0}};
    text_add(text, "%s\n", template_fill(scope, spelling, blanks));
}

/* The row of the target's table of spellings, which may leave out all but "plain". */
static const char *spelling_of(json_t *spellings, const struct uniform *uniform) {
    static const char *const kinds[] = {[PARAMETER_NUMBER] = "number",
                                        [PARAMETER_POINT] = "plain",
                                        [PARAMETER_COLOR] = "color",
                                        [PARAMETER_MATRIX] = "plain",
                                        [PARAMETER_IMAGE] = "image"};
    const struct parameter *parameter = uniform->parameter;
    json_t *own =
        !parameter
            ? NULL
            : json_object_get(spellings, parameter->is_whole ? "integer" : kinds[parameter->kind]);
    return json_string_value(own ? own : json_object_get(spellings, "plain"));
}

static void declare(struct text *text, json_t *spellings, const struct uniform *uniform) {
    struct scope *scope = text->scope;
    const struct parameter none = {0}, *parameter = uniform->parameter ? uniform->parameter : &none;
    const struct blank blanks[] = {{"name", uniform->name},
                                   {"type", uniform_type_name(uniform->type)},
                                   {"description", uniform->description},
                                   {"initializer", initializer(scope, uniform)},
                                   {"low", float_literal(scope, (float)parameter->low)},
                                   {"high", float_literal(scope, (float)parameter->high)},
                                   {0}};
    text_add(text, "%s\n", template_fill(scope, spelling_of(spellings, uniform), blanks));
}

static const char *declare_all(struct scope *scope, json_t *spellings,
                               const struct exported_shader *shader) {
    struct text text = {.scope = scope};
    for (size_t i = 0; i < shader->uniforms.count; i++) {
        const struct uniform *uniform = shader->uniforms.items[i];
        const struct blank group[] = {{"name", uniform->effect ? uniform->effect->name : "level"},
                                      {0}};
        if (!i || uniform->effect != shader->uniforms.items[i - 1]->effect)
            text_add(&text, "\n%s\n",
                     template_fill(scope, json_string_value(json_object_get(spellings, "group")),
                                   group));
        declare(&text, spellings, uniform);
    }
    return text_string(&text);
}

struct exported_shader shader_export(struct scope *scope, json_t *target, const char *template,
                                     const struct program *program, const struct pages *pages,
                                     size_t body) {
    struct program own = *program;
    own.fields |= settings_fields(program->settings) & FIELD_REFLECTIONS;
    struct text source = {.scope = scope};
    text_add(&source, "// The planes, by their places in the index.\n");
    for (enum plane plane = 0; plane < PLANE_COUNT; plane++)
        text_add(&source, "const int %s = %d;\n", plane_table[plane].name,
                 pages->numbers[EXPORT_FIRST_PLANE + plane]);
    text_add(&source, "const int WATER_BODY = %zu;\n\n%s\n%s\n%s\n%s", body + 1,
             embedded_find("shaders/targets/shared/pages.glsl")->data,
             embedded_find("shaders/targets/shared/game.glsl")->data, source_water(scope, &own),
             embedded_find("shaders/targets/shared/pixel.glsl")->data);
    struct tidied tidied =
        source_tidy(scope, text_string(&source), source_defines(scope, &own), template);

    struct exported_shader shader = {0};
    vector_each (uniform, &program->uniforms)
        if (uniform->type != UNIFORM_PLANE &&
            (uniform->parameter ||
             table_get(&tidied.names, glsl_name(uniform->name, strlen(uniform->name)))))
            vector_push(scope, &shader.uniforms, uniform);
    const char *uniforms = declare_all(scope, json_object_get(target, "spellings"), &shader);
    const char *built_in =
        json_string_value(json_object_get(json_object_get(target, "narrow"), "built_in"));
    const struct blank blanks[] = {
        {"uniforms", uniforms},
        {"water", built_in ? source_narrow(scope, tidied.text, uniforms, built_in) : tidied.text},
        {0}};
    shader.text = template_fill(scope, template, blanks);
    struct bytes bytes = bytes_of(shader.text);
    shader.file =
        scope_format(scope, "%s%s", export_checksum(scope, (struct pieces){&bytes, 1}),
                     path_extension(json_string_value(json_object_get(target, "shader"))));
    struct text values = {.scope = scope};
    vector_each (uniform, &shader.uniforms)
        if ((*uniform)->type != UNIFORM_IMAGE)
            add_value(&values, json_object_get(target, "values"), *uniform);
    shader.values = text_string(&values);
    return shader;
}
