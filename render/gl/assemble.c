/*
 * Both shaders have the same body. Parameters, and the globals that a file marks `steady`, are the
 * same for a whole frame: the vertex shader works them out and hands them over as flat varyings.
 * That is for llvmpipe, which would otherwise redo the sums for every pixel, and which in Mesa 22
 * takes some thirty instructions to read one uniform. The fragment shader works them out too, but
 * the compiler drops that work for all that fitted into the varyings. A GPU reads uniforms for
 * free, so it is handed only the sums.
 */
#include "render/gl/assemble.h"

#include "render/base/embedded.h"
#include "render/base/text.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

static const char *const library[] = {
    "shaders/library/water.glsl", "shaders/library/fields.glsl", "shaders/library/time.glsl",
    "shaders/library/noise.glsl", "shaders/library/color.glsl",
};

struct assembly {
    struct text source;
    struct text prepare;  /* the statements that set the parameters */
    struct names scalars; /* each steady number that is handed over, as GLSL */
    struct handing handing;
};

const char *uniform_name(struct scope *scope, const struct effect *effect,
                         const struct parameter *parameter) {
    const char *prefix = parameter->kind == PARAMETER_IMAGE ? "" : "given_";
    return scope_format(scope, "%s%s_%s", prefix, effect->name, parameter->name);
}

static void note_steady(struct assembly *assembly, const char *type, const char *name) {
    struct scope *scope = assembly->source.scope;
    if (strcmp(type, "float") == 0)
        vector_push(scope, &assembly->scalars, scope_format(scope, "%s", name));
    for (int i = 0; strncmp(type, "vec", 3) == 0 && i < type[3] - '0'; i++)
        vector_push(scope, &assembly->scalars, scope_format(scope, "%s[%d]", name, i));
    for (int i = 0; strcmp(type, "mat3") == 0 && i < 9; i++)
        vector_push(scope, &assembly->scalars,
                    scope_format(scope, "%s[%d][%d]", name, i / 3, i % 3));
}

static void add_file(struct assembly *assembly, const char *text, size_t number) {
    text_add(&assembly->source, "#line 1 %zu\n%s\n", number, text);
    if (!number && !assembly->handing.uniforms) /* the library's are little more than uniforms */
        return;
    for (const char *line = text; (line = strstr(line, "\nsteady ")); line++) {
        char type[8], name[64];
        if (sscanf(line, " steady %7s %63[A-Za-z0-9_]", type, name) == 2)
            note_steady(assembly, type, name);
    }
}

/* Where an effect's NAME_prepare begins, or NULL. */
static const char *prepare_of(struct scope *scope, const struct effect *effect) {
    return strstr(effect->source, scope_format(scope, "void %s_prepare(", effect->name));
}

/* Varyings are few, so none goes to a parameter that only NAME_prepare reads. */
static bool is_read_later(struct scope *scope, const struct effect *effect, const char *name) {
    const char *start = prepare_of(scope, effect), *end = start ? strstr(start, "\n}") : NULL;
    return !end || strstr(end, name) || strstr(effect->source, name) < start;
}

static void declare(struct assembly *assembly, const char *name, enum parameter_kind kind,
                    int choice, bool is_handed) {
    static const char *const types[] = {[PARAMETER_NUMBER] = "float",
                                        [PARAMETER_POINT] = "vec2",
                                        [PARAMETER_COLOR] = "vec4",
                                        [PARAMETER_MATRIX] = "mat3"};
    struct text *source = &assembly->source;
    const char *truth = choice ? "true" : "false";
    if (kind == PARAMETER_SWITCH) {
        text_add(source, "const bool %s = %s;\n", name, truth);
    } else if (kind == PARAMETER_CHOICE) {
        text_add(source, "const int %s = %d;\n", name, choice);
    } else if (kind == PARAMETER_IMAGE) {
        text_add(source, "const bool %s_given = %s;\nuniform sampler2D %s;\n", name, truth, name);
    } else {
        text_add(source, "uniform %s given_%s;\n%s %s;\n", types[kind], name, types[kind], name);
        text_add(&assembly->prepare, "    %s = given_%s;\n", name, name);
        if (is_handed)
            note_steady(assembly, types[kind], name);
    }
}

static void add_effect(struct assembly *assembly, const struct setting *setting, size_t number) {
    struct scope *scope = assembly->source.scope;
    const struct effect *effect = setting->effect;
    for (size_t i = 0; i < effect->parameters.count; i++) {
        const struct parameter *parameter = &effect->parameters.items[i];
        const char *name = scope_format(scope, "%s_%s", effect->name, parameter->name);
        declare(assembly, name, parameter->kind, setting->values[i].choice,
                assembly->handing.uniforms && is_read_later(scope, effect, name));
    }
    add_file(assembly, effect->source, number);
}

/* Effects prepare in the order in which they paint, after those that do not. */
static void add_calls(struct text *source, const struct settings *settings, int stage,
                      bool preparing) {
    for (int order = 0, next = 0; next != INT_MAX; order = next) {
        next = INT_MAX;
        vector_each (setting, settings) {
            const struct effect *effect = setting->effect;
            int own = effect->order[stage];
            if (own > order)
                next = min_int(next, own);
            else if (own == order && preparing && prepare_of(source->scope, effect))
                text_add(source, "    %s_prepare();\n", effect->name);
            else if (own == order && order && !preparing)
                text_add(source, "    %s_%s(water);\n", effect->name, stage_names[stage]);
        }
    }
}

static void add_main(struct assembly *assembly, const struct settings *settings,
                     enum shader_kind kind) {
    struct text *source = &assembly->source;
    int count = min_int((int)assembly->scalars.count, 4 * assembly->handing.varyings);
    for (int i = 0; i < divide_up(count, 4); i++)
        text_add(source, "flat %s vec4 handed%d;\n", kind == SHADER_VERTEX ? "out" : "in", i);
    text_add(source, "void main() {\n    prepare_frame();\n%s", text_string(&assembly->prepare));
    add_calls(source, settings, STAGE_PAINT, true);
    for (int i = 0; i < count; i++)
        if (kind == SHADER_VERTEX)
            text_add(source, "    handed%d[%d] = %s;\n", i / 4, i % 4, assembly->scalars.items[i]);
        else
            text_add(source, "    %s = handed%d[%d];\n", assembly->scalars.items[i], i / 4, i % 4);
    if (kind == SHADER_VERTEX) {
        text_add(source, "    cover_strip();\n}\n");
        return;
    }
    text_add(source,
             "    Water left = begin_pixel(0.0), right = begin_pixel(1.0), water = left;\n");
    for (int side = 0; side < 2; side++) {
        for (int stage = 0; stage < STAGE_COUNT; stage++)
            add_calls(source, settings, stage, false);
        text_add(source, "    results[%d] = finish_pixel(water);\n    water = right;\n", side);
    }
    text_add(source, "}\n");
}

const char *assemble_source(struct scope *scope, const struct settings *settings,
                            enum shader_kind kind, struct handing handing) {
    struct assembly assembly = {
        .source = {.scope = scope}, .prepare = {.scope = scope}, .handing = handing};
    text_add(&assembly.source, "#version 300 es\n");
    if (settings->tileable)
        text_add(&assembly.source, "#define TILEABLE\n");
    vector_each (setting, settings)
        text_add(&assembly.source, "#define WITH_%s\n", setting->effect->name);
    for (int i = 0; i < FIELD_COUNT; i++)
        if (settings_fields(settings) & 1U << i)
            text_add(&assembly.source, "#define FIELD_%s %d\n", field_names[i],
                     !(settings->empty_fields & 1U << i));
    for (size_t i = 0; i < COUNT(library); i++)
        add_file(&assembly, embedded_find(library[i])->data, 0);
    for (size_t i = 0; i < settings->count; i++)
        add_effect(&assembly, &settings->items[i], i + 1);
    add_file(&assembly, embedded_find("shaders/library/frame.glsl")->data, 0);
    const char *own =
        kind == SHADER_VERTEX ? "shaders/library/vertex.glsl" : "shaders/library/fragment.glsl";
    add_file(&assembly, embedded_find(own)->data, 0);
    add_main(&assembly, settings, kind);
    return text_string(&assembly.source);
}
