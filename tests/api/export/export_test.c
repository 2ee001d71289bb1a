/* Exports for the live targets: names, refusals and shaders. */
#include "api/files/archive.h"
#include "api/files/bytes.h"
#include "api/files/json.h"
#include "tests/support/frames.h"

#define FORMAT(...) scope_format(test_scope(), __VA_ARGS__)
#define POND "{'tilemap': {'rows': ['T~d'], 'tile_size': 8}, 'output': {'frames': 2}}"

static const char *const targets[] = {"godot", "love", "web"};

static struct result export(struct engine *engine, const char *target, struct request request) {
    request.target = target;
    return engine_render(test_scope(), engine, &request);
}

static struct bytes zip_of(struct result result) {
    struct text zip = {.scope = test_scope()};
    vector_each (piece, &result.pieces)
        text_add_bytes(&zip, piece->data, piece->size);
    return (struct bytes){(uint8_t *)zip.data, zip.size};
}

static struct unpacked files_of(struct result result) {
    struct unpacked unpacked = {0};
    unpack_archive(test_scope(), &(struct file){"zip", zip_of(result)}, &unpacked);
    return unpacked;
}

static const char *text_in(struct result result, const char *part_of_path) {
    struct unpacked unpacked = files_of(result);
    vector_each (file, &unpacked.files)
        if (strstr(file->path, part_of_path))
            return FORMAT("%.*s", (int)file->bytes.size, (const char *)file->bytes.data);
    ck_abort_msg("no %s", part_of_path);
    return NULL;
}

static const char *const refusals[][3] = {
    {"output", "{\"region\": [0, 0, 16, 8], \"pan\": [4, 0]}", "output.pan"},
    {"output.palette", "map", "output.palette"},
    {"output.max_bytes", "100000", "output.max_bytes"},
    {"output.show", "water", "output.show"},
    {"water", "false", "no water"},
    {"tilemap.rows", "[\"..\"]", "no water"},
};

static void try_export(struct scope *scope, void *target) {
    (void)scope;
    export(test_engine(), target, test_request(POND));
}

START_TEST(what_a_target_cannot_do_is_refused_by_name) {
    for (size_t i = 0; i < COUNT(refusals); i++) {
        test_override(refusals[i][0], refusals[i][1]);
        struct error error = test_failure(try_export, (void *)targets[_i]);
        assert_contains(error.detail, refusals[i][2]);
        ck_assert_int_eq(error_blame(error.code), BLAME_INPUT);
    }
    assert_contains(test_failure(try_export, "").detail, FORMAT("\"%s\"", targets[_i]));
    assert_contains(test_failure(try_export, "godto").detail, "Did you mean \"godot\"?");
}
END_TEST

START_TEST(the_format_is_ignored) {
    struct bytes usual = zip_of(export(test_engine(), targets[_i], test_request(POND)));
    test_override("output.format", "png");
    ck_assert(
        test_same_bytes(zip_of(export(test_engine(), targets[_i], test_request(POND))), usual));
}
END_TEST

START_TEST(a_level_is_named_after_its_file) {
    static const char *const names[][2] = {{"maps/Lake 2.png", "lake_2"},
                                           {"\xc3\x89tang--Nord!.png", "etang_nord"},
                                           {"E\xcc\x81tang.png", "etang"},
                                           {"\xe6\xb9\x96.png", "u6e56"},
                                           {"$(+).png", "water"}};
    for (size_t i = 0; i < COUNT(names); i++) {
        test_add_image(names[i][0], test_image(8, 8, PIXEL_WHITE));
        struct request request = test_request(
            "{'tilemap': '%s', 'water': {'where': {'rect': [0, 0, 4, 4]}}}", names[i][0]);
        struct result result = export(test_engine(), "love", request);
        ck_assert_str_eq(result.level, names[i][1]);
        assert_contains(text_in(result, FORMAT("water/levels/%s/level.lua", names[i][1])),
                        "return");
    }
}
END_TEST

/* Nothing of it is left but its letters, so no file can hold it as code. */
START_TEST(a_hostile_name_gives_the_files_of_a_plain_one) {
    test_override("output.name", "\"\\\"]]) os.exit() --<script>{{pages}} `$x` %s\"");
    struct bytes hostile = zip_of(export(test_engine(), targets[_i], test_request(POND)));
    test_override("output.name", "os_exit_script_pages_x_s");
    ck_assert(
        test_same_bytes(zip_of(export(test_engine(), targets[_i], test_request(POND))), hostile));
}
END_TEST

/* LÖVE puts its own words around a shader, and Godot's language is not GLSL. */
static void validate(struct engine *engine, const char *target, const char *what) {
    const char *shader = text_in(export(engine, target, test_request(POND)), "water/shaders/");
    assert_contains(shader, what);
    if (strcmp(target, "love") == 0)
        shader =
            FORMAT("#version 330 core\n#define Image sampler2D\n"
                   "vec4 gammaCorrectColor(vec4 color) { return color; }\n%s\nvoid main() {}\n",
                   shader);
    struct test_outcome outcome =
        TEST_RUN("glslangValidator", test_write_text(test_folder(), "a.frag", shader));
    ck_assert_msg(outcome.status == 0, "%s: %.2000s", what, outcome.out);
}

START_TEST(every_effect_and_style_gives_a_valid_shader) {
    vector_each (effect, &test_catalog()->compiled) {
        test_only_effects(effect->name);
        test_override_effect(effect, "", "true");
        validate(test_engine(), targets[_i], FORMAT("// ---- %s", effect->name));
    }
    test_each_style (style) {
        test_override("water.style", style);
        validate(test_engine(), targets[_i], "water_shade");
    }
}
END_TEST

START_TEST(a_plugins_description_stays_a_comment) {
    struct bundle *plugins = bundle_create(test_scope());
    bundle_add(
        plugins, "dim.glsl",
        bytes_of("/*{\"format\": 1, \"description\": \"a\\nb *\\/ c \\\\\", \"stages\": {},"
                 "\"parameters\": {\"by\": {\"type\": \"number\", \"default\": 1, \"range\": "
                 "[0, 1], \"description\": \"a\\nb *\\/ escaped \\\\\"}}}*/\n"));
    struct engine *engine =
        engine_create(test_scope(), &(struct engine_options){DEVICE_CPU, plugins});
    test_override("water.dim", "true");
    validate(engine, "love", "dim_by");
    test_override("water.dim", "true");
    const char *shader = text_in(export(engine, "godot", test_request(POND)), "water/shaders/");
    assert_contains(shader, "escaped");
    ck_assert_ptr_null(strstr(shader, "*/ escaped"));
}
END_TEST

START_TEST(godots_shader_has_the_default_and_its_level_the_tuned_value) {
    struct bundle *plugins = bundle_create(test_scope());
    bundle_add(
        plugins, "dim.glsl",
        bytes_of(
            "/*{\"format\": 1, \"description\": \"a\", \"stages\": {}, \"parameters\": {"
            "\"by\": {\"type\": \"number\", \"default\": 0.25, \"range\": [0, 1], \"description\": "
            "\"b\"},"
            "\"to\": {\"type\": \"point\", \"default\": [2, 3], \"description\": \"c\"},"
            "\"ink\": {\"type\": \"color\", \"default\": \"#f00\", \"description\": \"d\"}}}*/\n"));
    struct engine *engine =
        engine_create(test_scope(), &(struct engine_options){DEVICE_CPU, plugins});
    test_override("water.dim.by", "0.75");
    struct result result = export(engine, "godot", test_request(POND));
    const char *shader = text_in(result, "water/shaders/");
    assert_contains(shader, "dim_by : hint_range(0.0, 1.0) = 0.25;");
    assert_contains(shader, "dim_to = vec2(2.0, 3.0);");
    assert_contains(shader, "dim_ink : source_color = vec4(1.0, 0.0, 0.0, 1.0);");
    assert_contains(text_in(result, FORMAT("/%s.tscn", result.level)), "dim_by = 0.75");
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("export");
    tcase_add_loop_test(tests, what_a_target_cannot_do_is_refused_by_name, 0, COUNT(targets));
    tcase_add_loop_test(tests, the_format_is_ignored, 0, COUNT(targets));
    tcase_add_test(tests, a_level_is_named_after_its_file);
    tcase_add_loop_test(tests, a_hostile_name_gives_the_files_of_a_plain_one, 0, COUNT(targets));
    tcase_add_loop_test(tests, every_effect_and_style_gives_a_valid_shader, 1, COUNT(targets));
    tcase_add_test(tests, a_plugins_description_stays_a_comment);
    tcase_add_test(tests, godots_shader_has_the_default_and_its_level_the_tuned_value);
    Suite *suite = suite_create("export");
    suite_add_tcase(suite, tests);
    return suite;
}
