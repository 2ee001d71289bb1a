/* The assembled shaders, and the cache of them. */
#include "api/scene/read.h"
#include "render/gl/renderer.h"
#include "render/prepare/prepare.h"
#include "render/shader/glsl.h"
#include "tests/support/frames.h"

#include <GLES3/gl3.h>

#define POND "{'tilemap': {'rows': ['.~'], 'tile_size': 8}, 'output': {'frames': 2}}"

static const char *write_shader(const char *name, const char *source) {
    ck_assert_mem_eq(source, "#version 300 es\n", 16);
    return test_write_text(test_folder(), name, source);
}

/* The pond's shaders, under the overrides so far. Returns the number of effects. */
static size_t validate_pond(const char *what) {
    struct request request = test_request(POND);
    const struct scene *scene = scene_read(test_scope(), test_catalog(), &request);
    const struct settings *settings = &scene->bodies.items->settings;
    const struct program *program = scene_prepare(test_scope(), scene)->programs;
    struct shader_pair sources =
        shaders_write(test_scope(), program, (struct varyings){LEAST_VARYINGS, true});
    struct test_outcome outcome =
        TEST_RUN("glslangValidator", "-l", write_shader("a.vert", sources.vertex),
                 write_shader("a.frag", sources.fragment));
    ck_assert_msg(outcome.status == 0, "%s: %.2000s", what, outcome.out);
    const char *compute = shaders_write_compute(test_scope(), program);
    outcome = TEST_RUN("glslangValidator", test_write_text(test_folder(), "a.comp", compute));
    ck_assert_msg(outcome.status == 0, "%s: %.2000s", what, outcome.out);
    return settings->count;
}

START_TEST(every_style_is_valid_es_300) {
    test_each_style (style) {
        test_override("water.style", style);
        ck_assert_uint_gt(validate_pond(style), 0);
    }
}
END_TEST

START_TEST(every_effect_is_valid_alone) {
    test_only_effects("");
    ck_assert_uint_eq(validate_pond("no effect"), 0);
    vector_each (effect, &test_catalog()->compiled) {
        test_only_effects(effect->name);
        test_override_effect(effect, "", "true");
        ck_assert_uint_eq(validate_pond(effect->name), 1);
    }
}
END_TEST

START_TEST(no_built_in_effect_has_a_global_variable) {
    vector_each (effect, &test_catalog()->compiled) {
        struct glsl glsl = glsl_scan(test_scope(), effect->code, effect->line);
        vector_each (declaration, &glsl.declarations)
            ck_assert_msg(declaration->kind != DECLARATION_VARIABLE, "%s:%d", effect->file,
                          declaration->first->line);
    }
}
END_TEST

static void turn_on_everything(bool with_images) {
    test_add_image("grey.png", test_image(4, 4, rgba(128, 128, 128, 255)));
    vector_each (effect, &test_catalog()->compiled) {
        test_override_effect(effect, "", "true");
        vector_each (parameter, &effect->parameters)
            if (with_images && parameter->kind == PARAMETER_IMAGE)
                test_override_effect(effect, parameter->name, "grey.png");
    }
}

START_TEST(all_effects_are_valid_together_and_render) {
    for (int with_images = 0; with_images < 2; with_images++) {
        turn_on_everything(with_images);
        ck_assert_uint_eq(validate_pond("all effects"), test_catalog()->compiled.count);
        turn_on_everything(with_images);
        ck_assert_int_eq(test_render(POND).count, 2);
    }
}
END_TEST

START_TEST(every_parameter_that_c_reads_exists) {
    turn_on_everything(false);
    test_override("sky.backdrop", "true");
    struct request request = test_request(POND);
    const struct scene *scene = scene_read(test_scope(), test_catalog(), &request);
    for (enum known_parameter known = 0; known < KNOWN_PARAMETER_COUNT; known++)
        ck_assert_float_ne(settings_number(&scene->bodies.items->settings, known), 0);
}
END_TEST

static long misses_of_a_render(void) {
    struct shader_counts before = engine_shader_counts(test_engine());
    test_render_file(POND);
    struct shader_counts after = engine_shader_counts(test_engine());
    ck_assert_int_eq(after.hits + after.misses, before.hits + before.misses + 1);
    return after.misses - before.misses;
}

START_TEST(only_a_new_set_of_effects_compiles) {
    ck_assert_int_eq(misses_of_a_render(), 1);
    ck_assert_int_eq(misses_of_a_render(), 0);
    for (int misses = 1; misses >= 0; misses--) {
        test_only_effects("tint");
        ck_assert_int_eq(misses_of_a_render(), misses);
    }
    ck_assert_int_eq(misses_of_a_render(), 0);
}
END_TEST

START_TEST(warming_compiles_every_style) {
    engine_warm(test_scope(), test_engine());
    ck_assert_int_eq(misses_of_a_render(), 0);
    test_each_style (style) {
        /* Like most maps, this has something to reflect and no sprite in the water. */
        test_override("tilemap.rows", "[\".T..\", \"~~~.\"]");
        test_override("water.style", style);
        ck_assert_int_eq(misses_of_a_render(), 0);
    }
}
END_TEST

/* Puts every number at one end of its range, and changes every colour. */
static void set_numbers(const struct effect *effect, size_t end) {
    json_t *header = json_object_get(test_catalog()->effects, effect->name);
    vector_each (parameter, &effect->parameters) {
        json_t *own = json_object_get(json_object_get(header, "parameters"), parameter->name);
        double bound = json_number_value(json_array_get(json_object_get(own, "range"), end));
        if (parameter->kind == PARAMETER_NUMBER)
            test_override_effect(effect, parameter->name,
                                 scope_format(test_scope(), "%.17g", bound));
        if (parameter->kind == PARAMETER_COLOR)
            test_override_effect(effect, parameter->name, end ? "#123" : "#abcdef80");
    }
}

START_TEST(numbers_and_colours_never_compile) {
    turn_on_everything(false);
    ck_assert_int_eq(misses_of_a_render(), 1);
    for (size_t end = 0; end < 2; end++) {
        turn_on_everything(false);
        vector_each (effect, &test_catalog()->compiled)
            set_numbers(effect, end);
        test_override("seed", end ? "5" : "6");
        test_override("output.scale", end ? "1.5" : "2");
        ck_assert_int_eq(misses_of_a_render(), 0);
    }
}
END_TEST

/* A different shader for each number. */
static unsigned held_program(struct scope *scope, struct programs *programs, int number) {
    struct parameter parameter = {"number", PARAMETER_CHOICE};
    struct effect effect = {.name = "idle", .code = "", .parameters = {&parameter, 1, 1}};
    struct setting setting = {&effect, &(struct value){.choice = number}};
    struct program program = {&(struct settings){&setting, 1, 1}};
    program_list_uniforms(scope, &program, &(struct common_values){0});
    return programs_get(scope, programs, &program);
}

static unsigned numbered_program(struct programs *programs, int number) {
    struct scope *scope = scope_create_child(test_scope());
    unsigned program = held_program(scope, programs, number);
    scope_destroy(scope);
    return program;
}

START_TEST(a_program_outlives_the_cache_while_a_render_uses_it) {
    struct programs *programs = renderer_create(test_scope(), DEVICE_CPU)->programs;
    struct scope *render = scope_create_child(test_scope());
    unsigned held = held_program(render, programs, 0);
    for (int i = 1; i <= CACHED_PROGRAMS; i++)
        numbered_program(programs, i);
    ck_assert(glIsProgram(held));
    scope_destroy(render);
    ck_assert(!glIsProgram(held));
}
END_TEST

START_TEST(a_full_cache_drops_the_least_recently_used) {
    struct programs *programs = renderer_create(test_scope(), DEVICE_CPU)->programs;
    unsigned kept[CACHED_PROGRAMS];
    for (int i = 0; i < CACHED_PROGRAMS; i++)
        kept[i] = numbered_program(programs, i);
    ck_assert_uint_eq(numbered_program(programs, 0), kept[0]);
    numbered_program(programs, CACHED_PROGRAMS);
    for (int i = 0; i < CACHED_PROGRAMS; i++)
        ck_assert_int_eq(glIsProgram(kept[i]), i != 1);
    numbered_program(programs, 1);
    ck_assert_int_eq(programs->counts.hits, 1);
    ck_assert_int_eq(programs->counts.misses, CACHED_PROGRAMS + 2);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("shaders");
    tcase_add_test(tests, every_style_is_valid_es_300);
    tcase_add_test(tests, every_effect_is_valid_alone);
    tcase_add_test(tests, all_effects_are_valid_together_and_render);
    tcase_add_test(tests, only_a_new_set_of_effects_compiles);
    tcase_add_test(tests, warming_compiles_every_style);
    tcase_add_test(tests, numbers_and_colours_never_compile);
    tcase_add_test(tests, a_full_cache_drops_the_least_recently_used);
    tcase_add_test(tests, a_program_outlives_the_cache_while_a_render_uses_it);
    tcase_add_test(tests, no_built_in_effect_has_a_global_variable);
    tcase_add_test(tests, every_parameter_that_c_reads_exists);
    Suite *suite = suite_create("shaders");
    suite_add_tcase(suite, tests);
    return suite;
}
