#include "render/shader/source.h"

#include "render/base/embedded.h"
#include "render/base/text.h"

static const char *const library[] = {"water", "planes", "swell", "time", "noise", "color"};

const char *source_defines(struct scope *scope, const struct program *program) {
    struct text text = {.scope = scope};
    if (program->tileable)
        text_add(&text, "#define TILEABLE\n");
    if (program->is_air)
        text_add(&text, "#define AIR\n");
    if (program->wraps)
        text_add(&text, "#define WRAPS\n");
    vector_each (setting, program->settings)
        text_add(&text, "#define WITH_%s\n", setting->effect->name);
    for (int i = 0; i < FIELD_COUNT; i++)
        if (settings_fields(program->settings) & 1U << i)
            text_add(&text, "#define FIELD_%s %d\n", field_names[i], program->fields >> i & 1);
    return text_string(&text);
}

static void add_library(struct text *text, const char *folder, const char *name) {
    const char *path = scope_format(text->scope, "shaders/library/%s%s.glsl", folder, name);
    text_add(text, "%s\n", embedded_find(path)->data);
}

static void add_constants(struct text *text, const struct setting *setting) {
    const struct value *value = setting->values;
    vector_each (parameter, &setting->effect->parameters) {
        const char *effect = setting->effect->name, *truth = value->choice ? "true" : "false";
        if (parameter->kind == PARAMETER_SWITCH)
            text_add(text, "const bool %s_%s = %s;\n", effect, parameter->name, truth);
        if (parameter->kind == PARAMETER_CHOICE)
            text_add(text, "const int %s_%s = %d;\n", effect, parameter->name, value->choice);
        if (parameter->kind == PARAMETER_IMAGE)
            text_add(text, "const bool %s_%s_given = %s;\n", effect, parameter->name, truth);
        value++;
    }
}

static void add_code(struct text *text, const struct program *program,
                     const struct setting *setting, const char *code) {
    text_add(text, "#line %d %td\n%s\n#line 1 0\n", setting->effect->line,
             setting - program->settings->items + 1, code);
}

static void add_state(struct text *text, const struct program *program) {
    text_add(text, "// What is the same all over a frame.\nstruct State {\n    vec3 base_color;\n");
    vector_each (setting, program->settings)
        vector_each (member, &setting->effect->state)
            text_add(text, "#line %d %td\n    %s %s;\n", member->line,
                     setting - program->settings->items + 1, member->type, member->name);
    text_add(text, "#line 1 0\n};\n");
}

/* Effects prepare in the order in which they paint, after those that do not. */
static void add_prepare(struct text *text, const struct settings *settings) {
    text_add(text,
             "\nState water_prepare() {\n    State state;\n    state.base_color = own_color;\n");
    for (int order = 0; order <= LAST_ORDER; order++)
        vector_each (setting, settings)
            if (setting->effect->has_state && setting->effect->order[STAGE_PAINT] == order)
                text_add(text, "    %s_prepare(state);\n", setting->effect->name);
    text_add(text, "    return state;\n}\n");
}

static void add_shade(struct text *text, const struct settings *settings) {
    text_add(text, "\nWater water_shade(State state, Water water) {\n");
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        for (int order = 1; order <= LAST_ORDER; order++)
            vector_each (setting, settings)
                if (setting->effect->order[stage] == order)
                    text_add(text, "    %s_%s(%swater);\n", setting->effect->name,
                             stage_names[stage], setting->effect->has_state ? "state, " : "");
    text_add(text, "    return water;\n}\n");
}

const char *source_water(struct scope *scope, const struct program *program) {
    const struct settings *settings = program->settings;
    struct text text = {.scope = scope};
    text_add(&text,
             "// The side of one of the artist's pixels, and 0 for smooth art.\n"
             "const float ART_PIXEL = %d.0;\n\n",
             program->art_pixel);
    for (size_t i = 0; i < COUNT(library); i++)
        add_library(&text, "", library[i]);
    for (int i = 0; i < FIELD_COUNT; i++)
        if (settings_fields(settings) & 1U << i)
            add_library(&text, "fields/", field_names[i]);
    vector_each (setting, settings) {
        add_constants(&text, setting);
        if (setting->effect->types)
            add_code(&text, program, setting, setting->effect->types);
    }
    text_add(&text, "\n");
    add_state(&text, program);
    vector_each (setting, settings) {
        text_add(&text, "\n// ---- %s: %s\n", setting->effect->name, setting->effect->description);
        add_code(&text, program, setting, setting->effect->code);
    }
    add_prepare(&text, settings);
    add_shade(&text, settings);
    return text_string(&text);
}
