#include "api/plugin_check.h"

#include <string.h>

struct test_program {
    struct programs *programs;
    struct settings settings;
};

static void compile(struct scope *scope, void *context) {
    struct test_program *test = context;
    struct program program = {&test->settings, .fields = settings_fields(&test->settings)};
    program_list_uniforms(scope, &program, &(struct common_values){0});
    programs_get(scope, test->programs, &program);
}

/* Tests the last effect. A mistake such as an open brace is reported past the end of its file. */
static void check_settings(struct scope *scope, struct test_program test,
                           const char *circumstance) {
    const struct effect *effect = test.settings.items[test.settings.count - 1].effect;
    struct error error;
    struct scope *scratch = scope_create_child(scope);
    bool compiles = scope_try(scratch, compile, &test, &error);
    scope_destroy(scratch);
    if (compiles)
        return;
    bool is_inside = strcmp(error.file, effect->file) == 0;
    fail_at(
        scope, error.code,
        (struct place){effect->file, .line = is_inside ? error.line : effect->last_line}, "%s%s%s",
        error.detail, circumstance,
        is_inside
            ? ""
            : ". Check the braces, that each stage takes the arguments that docs/plugins.md gives, "
              "and that no name is taken.");
}

static size_t variants_of(const struct catalog *catalog, const struct effect *effect,
                          const struct parameter *parameter) {
    if (parameter->kind != PARAMETER_CHOICE)
        return parameter->kind == PARAMETER_SWITCH || parameter->kind == PARAMETER_IMAGE ? 2 : 1;
    json_t *all = json_object_get(json_object_get(catalog->effects, effect->key), "parameters");
    return json_array_size(json_object_get(json_object_get(all, parameter->name), "values"));
}

static void check_alone(struct scope *scope, const struct catalog *catalog,
                        struct programs *programs, const struct effect *effect) {
    struct value *values = NEW(scope, struct value, effect->parameters.count);
    struct test_program test = {programs, {&(struct setting){effect, values}, 1, 1}};
    check_settings(scope, test, "");
    for (size_t i = 0; i < effect->parameters.count; i++) {
        const struct parameter *parameter = &effect->parameters.items[i];
        for (size_t choice = 1; choice < variants_of(catalog, effect, parameter); choice++) {
            values[i].choice = (int)choice;
            check_settings(scope, test,
                           scope_format(scope, " (when \"%s\" is %zu)", parameter->name, choice));
        }
        values[i].choice = 0;
    }
}

void plugins_check(struct scope *scope, const struct catalog *catalog, struct renderer *renderer) {
    if (catalog->compiled.count == catalog->built_in_count)
        return;
    renderer_start(scope, renderer);
    struct programs *programs = renderer->programs;
    struct scope *scratch = scope_create_child(scope);
    struct test_program together = {.programs = programs};
    vector_each (effect, &catalog->compiled) {
        vector_push(scratch, &together.settings,
                    {effect, NEW(scratch, struct value, effect->parameters.count)});
        if (together.settings.count <= catalog->built_in_count)
            continue;
        check_alone(scratch, catalog, programs, effect);
        check_settings(scratch, together, " (beside the other effects)");
    }
    scope_destroy(scratch);
}
