#include "render/gl/assemble.h"

#include "render/base/embedded.h"
#include "render/base/text.h"

#include <limits.h>

static const char *const library[] = {
    "shaders/library/water.glsl",
    "shaders/library/time.glsl",
    "shaders/library/noise.glsl",
    "shaders/library/color.glsl",
};

const char *vertex_source(void) {
    return embedded_find("shaders/library/vertex.glsl")->data;
}

const char *uniform_name(struct scope *scope, const struct effect *effect,
                         const struct parameter *parameter) {
    return scope_format(scope, "%s_%s", effect->name, parameter->name);
}

static void declare(struct text *source, const char *name, enum parameter_kind kind, int choice) {
    static const char *const types[] = {[PARAMETER_NUMBER] = "float",
                                        [PARAMETER_POINT] = "vec2",
                                        [PARAMETER_COLOR] = "vec4",
                                        [PARAMETER_MATRIX] = "mat3"};
    const char *truth = choice ? "true" : "false";
    if (kind == PARAMETER_SWITCH)
        text_add(source, "const bool %s = %s;\n", name, truth);
    else if (kind == PARAMETER_CHOICE)
        text_add(source, "const int %s = %d;\n", name, choice);
    else if (kind == PARAMETER_IMAGE)
        text_add(source, "const bool %s_given = %s;\nuniform sampler2D %s;\n", name, truth, name);
    else
        text_add(source, "uniform %s %s;\n", types[kind], name);
}

static void add_effect(struct text *source, const struct setting *setting, size_t number) {
    const struct effect *effect = setting->effect;
    for (size_t i = 0; i < effect->parameters.count; i++) {
        const struct parameter *parameter = &effect->parameters.items[i];
        declare(source, uniform_name(source->scope, effect, parameter), parameter->kind,
                setting->values[i].choice);
    }
    text_add(source, "#line 1 %zu\n%s\n", number, effect->source);
}

static void add_calls(struct text *source, const struct settings *settings, int stage) {
    for (int order = 0, next = 0; next != INT_MAX; order = next) {
        next = INT_MAX;
        vector_each (setting, settings) {
            int own = setting->effect->order[stage];
            if (order && own == order)
                text_add(source, "    %s_%s(water);\n", setting->effect->name, stage_names[stage]);
            else if (own > order && own < next)
                next = own;
        }
    }
}

const char *assemble_source(struct scope *scope, const struct settings *settings) {
    struct text source = {.scope = scope};
    text_add(&source, "#version 300 es\n");
    vector_each (setting, settings)
        text_add(&source, "#define WITH_%s\n", setting->effect->name);
    for (size_t i = 0; i < COUNT(library); i++)
        text_add(&source, "%s\n", embedded_find(library[i])->data);
    for (size_t i = 0; i < settings->count; i++)
        add_effect(&source, &settings->items[i], i + 1);
    text_add(&source, "#line 1 0\nvoid run_effects(inout Water water) {\n");
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        add_calls(&source, settings, stage);
    text_add(&source, "}\n");
    return text_string(&source);
}
