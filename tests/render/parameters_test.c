/* Every parameter of every effect, as the catalog declares them. */
#include "tests/support/frames.h"

#include <string.h>

/* Something for every effect to work on: land, art, a camera that pans, and sprites. */
#define LAKE                                                                                       \
    "{'tilemap': {'rows': ['.T.P', '~~~~', '~~==', '.~~~'], 'tile_size': 32}, 'sprites': ["        \
    "{'image': 'tarn:reeds', 'x': 30, 'y': 60}, "                                                  \
    "{'image': 'tarn:duck', 'path': [[50, 90], [110, 90]]}], "                                     \
    "'output': {'format': 'png', 'time': 0.7, 'region': [0, 0, 112, 128], 'pan': [16, 0]}}"

static const struct {
    const char *type, *values[2]; /* NULL leaves the parameter out */
} samples[] = {
    {"color", {"#f00", "#0f0"}},
    {"boolean", {"false", "true"}},
    {"point", {"[0, 0]", "[17, -9]"}},
    {"matrix", {NULL, "[[1, 0.3, 0], [0, 2, 0], [0, 1, 1]]"}},
    {"image", {"one.png", "other.png"}},
    {"where", {"{\"rect\": [8, 8, 24, 40]}", "{\"rect\": [70, 8, 24, 40]}"}},
    {"lamps", {NULL, "[{\"x\": 60, \"y\": 30}]"}},
    {"flow_direction", {"[1, 0]", "[0, 1]"}},
    {"flow_map", {"one.png", "other.png"}},
    {"flow_switch", {"false", "true"}},
    {"flow_grid", {"[[\"#ff8000\"]]", "[[\"#80ff00\"]]"}},
    {"flow_points", {"[[60, 50]]", "[[90, 110]]"}},
    {"flow_strokes", {NULL, "[{\"path\": [[60, 40], [60, 120]]}]"}},
};

/* Parameters that mean nothing without another. */
static const struct {
    const char *parameter, *path, *value;
} companions[] = {
    {"streaks", "light.time", "night"},
    {"path_width", "light.time", "night"},
    {"path_offset", "light.time", "night"},
    {"rapids", "water.flow.direction", "[1, 0]"},
    {"wakes", "water.flow.direction", "[1, 0]"},
    {"detail", "water.where", "{\"rect\": [0, 0, 128, 128]}"},
    {"rim", "water.tint.color", "#f00"},
    {"rim", "water.where", "{\"polygon\": [[2, 40], [100, 40], [100, 90], [2, 90]]}"},
    {"backdrop", "tilemap.rows", "[\"    \", \"~~~~\", \"~~~~\", \".~~~\"]"},
    {"y_up", "water.flow.map", "one.png"},
    {"found", "water.flow.strokes", "[{\"path\": [[60, 40], [60, 120]]}]"},
    {"sources", "water.flow.sinks", "[[0, 60]]"},
    {"sinks", "water.flow.sources", "[[0, 60]]"},
};

static void add_pattern(const char *name, int step) {
    struct image *image = test_image(16, 16, 0);
    rect_each (x, y, image_rect(image))
        *image_at(image, x, y) = rgba(x * step % 256, y * step % 256, (x + y) * step % 256, 255);
    test_add_image(name, image);
}

static const struct image *lake(const struct effect *effect, const char *key, const char *value) {
    test_override_effect(effect, "", "true");
    test_override("sky.size", "24"); /* so that some clouds are in view */
    if (effect->fields & FIELD_FALLS)
        test_override("water.falls.where", "{\"rect\": [40, 8, 32, 56]}");
    for (size_t i = 0; i < COUNT(companions); i++)
        if (strcmp(companions[i].parameter, key) == 0)
            test_override(companions[i].path, companions[i].value);
    if (strcmp(effect->name, "splash") == 0)
        test_override("sprites.1.path", "[[80, 24], [80, 44]]");
    if (value)
        test_override_effect(effect, key, value);
    return test_render(LAKE).images;
}

/* Numbers give both bounds, and a value between them because angles' bounds are the same. */
static size_t values_for(json_t *declaration, const char *values[3]) {
    const char *type = json_string_value(json_object_get(declaration, "type"));
    json_t *range = json_object_get(declaration, "range");
    json_t *choices = json_object_get(declaration, "values");
    if (range) {
        double low = json_number_value(json_array_get(range, 0));
        double high = json_number_value(json_array_get(range, 1));
        const double numbers[] = {low, high, low + 0.3 * (high - low)};
        for (size_t i = 0; i < COUNT(numbers); i++)
            values[i] =
                scope_format(test_scope(), strcmp(type, "integer") ? "%g" : "%.0f", numbers[i]);
        return COUNT(numbers);
    }
    for (size_t i = 0; i < 2 && choices; i++)
        values[i] = json_string_value(json_array_get(choices, i));
    for (size_t i = 0; i < COUNT(samples); i++)
        if (strcmp(samples[i].type, type) == 0)
            memcpy(values, samples[i].values, sizeof samples[i].values);
    ck_assert_msg(values[1], "there is no sample of the type %s", type);
    return 2;
}

static bool changes_the_picture(const struct effect *effect, const char *key, json_t *declaration) {
    const char *values[3] = {0};
    size_t count = values_for(declaration, values);
    const struct image *first = lake(effect, key, values[0]);
    int changed = 0;
    for (size_t i = 1; i < count; i++)
        changed += test_difference(first, lake(effect, key, values[i])).count;
    return changed > 0;
}

START_TEST(every_parameter_changes_the_picture_and_its_bounds_render) {
    add_pattern("one.png", 16);
    add_pattern("other.png", 53);
    const char *idle = "", *key = NULL;
    vector_each (effect, &test_catalog()->compiled) {
        json_t *header = json_object_get(test_catalog()->effects, effect->name);
        json_t *parameters = json_object_get(header, "parameters"), *declaration = NULL;
        ck_assert_uint_gt(json_object_size(parameters), 0);
        json_object_foreach (parameters, key, declaration)
            if (!changes_the_picture(effect, key, declaration))
                idle = scope_format(test_scope(), "%s %s.%s", idle, effect->name, key);
    }
    ck_assert_msg(!*idle, "these change nothing:%s", idle);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("parameters");
    tcase_add_test(tests, every_parameter_changes_the_picture_and_its_bounds_render);
    Suite *suite = suite_create("parameters");
    suite_add_tcase(suite, tests);
    return suite;
}
