/* A still that is made from the last one must have the bytes of a fresh one. */
#include "api/files/bytes.h"
#include "render/base/random.h"
#include "tests/support/frames.h"
#include "tests/support/png_file.h"

/* Two bodies, a sprite that floats and one with a wake, so that C consults all that it can. */
#define LAKE                                                                                       \
    "{'tilemap': {'rows': ['.T.P', '~~~~', '~~~~', '.~~~'], 'tile_size': 32}, 'sprites': ["        \
    "{'image': 'tarn:duck', 'x': 30, 'y': 70}, {'image': 'art.png', 'x': 100, 'y': 50}, "          \
    "{'image': 'tarn:duck', 'path': [[50, 90], [110, 90]]}], "                                     \
    "'water': [{}, {'where': {'rect': [0, 0, 128, 20]}}], "                                        \
    "'output': {'format': 'png', 'time': 0.7}}"

#define FORMAT(...) scope_format(test_scope(), __VA_ARGS__)

struct step {
    const char *scene, *change;
    struct bytes art;
    bool keeping;
    struct bytes file; /* empty if it failed */
    bool reused;
};

static VECTOR(struct step) steps;
static json_t *scene;
static struct bytes art;
static uint32_t seed, draws;

static double chance(void) {
    return random_unit(seed, draws++);
}

static void render_step(struct scope *scope, void *context) {
    struct step *step = context;
    struct scope *upload = scope_create_child(scope);
    struct request request = {bundle_create(upload)};
    request.scene = bundle_add(request.files, "scene.json", bytes_of(step->scene));
    bundle_add(request.files, "art.png", step->art);
    struct result result =
        engine_render_keeping(scope, test_engine(), &request, step->keeping ? upload : NULL);
    size_t size = pieces_size(result.pieces);
    uint8_t *data = scope_reserve(test_scope(), size, 1), *end = data;
    for (size_t i = 0; i < result.pieces.count; i++)
        end = mempcpy(end, result.pieces.items[i].data, result.pieces.items[i].size);
    step->file = (struct bytes){data, size};
    step->reused = result.times.prepare == 0;
}

static struct step tried(struct step step) {
    struct scope *scope = scope_create();
    struct error error;
    scope_try(scope, render_step, &step, &error);
    scope_destroy(scope);
    return step;
}

/* Renders the scene as it now stands. */
static struct step show(const char *change) {
    struct step step = tried((struct step){json_write(test_scope(), scene), change, art, true});
    vector_push(test_scope(), &steps, step);
    return step;
}

static void assert_all_were_as_fresh(void) {
    vector_each (step, &steps) {
        struct step fresh = tried((struct step){step->scene, step->change, step->art});
        ck_assert(!fresh.reused);
        ck_assert_msg(bytes_equal(step->file, fresh.file), "after %s, with the seed %u",
                      step->change, seed);
    }
}

static json_t *parsed(const char *text) {
    char *copy = FORMAT("%s", text);
    for (char *quote = copy; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_t *json = json_peek(test_scope(), bytes_of(copy));
    ck_assert_msg(json, "%s", text);
    return json;
}

static void begin(void) {
    scene = parsed(LAKE);
    art = test_png_of_positions(8, 8);
}

static json_t *body(size_t index) {
    return json_array_get(json_object_get(scene, "water"), index);
}

static json_t *holder_of(const struct effect *effect, size_t index) {
    return catalog_is_scene_wide(test_catalog(), effect) ? scene : body(index);
}

static const char *random_value(const struct effect *effect, const struct parameter *parameter) {
    json_t *header = json_object_get(test_catalog()->effects, effect->name);
    json_t *declaration = json_object_get(json_object_get(header, "parameters"), parameter->name);
    double low = 0, high = 0, share = chance();
    if (parameter->kind == PARAMETER_COLOR)
        return FORMAT("'#%06x'", (unsigned)(share * 0xffffff));
    if (parameter->kind == PARAMETER_POINT)
        return FORMAT("[%f, %f]", share * 20, 5 - share * 10);
    if (parameter->kind == PARAMETER_MATRIX)
        return FORMAT("[[1, %f, 0], [0, 1, 0], [0, 0, 1]]", share);
    ck_assert_int_eq(json_unpack(declaration, "{s[FF]}", "range", &low, &high), 0);
    bool is_whole = strcmp(json_string_value(json_object_get(declaration, "type")), "integer") == 0;
    return FORMAT(is_whole ? "%.0f" : "%f", low + share * (high - low));
}

/* Shows the scene with this value, or with NULL without one. */
static struct step set(json_t *holder, const char *effect, const char *key, const char *value) {
    if (!json_is_object(json_object_get(holder, effect)))
        json_object_set_new(holder, effect, json_object());
    json_t *parameters = json_object_get(holder, effect);
    if (value)
        json_object_set(parameters, key, parsed(value));
    else
        json_object_del(parameters, key);
    return show(FORMAT("%s.%s=%s", effect, key, value ? value : "its default"));
}

static bool is_on(const json_t *effect) {
    return effect && !json_is_false(effect);
}

struct slider {
    const struct effect *effect;
    const struct parameter *parameter;
};

/* Moves every slider of the first body's effects, in a random order, and resets some. */
static void move_sliders(const json_t *effects) {
    VECTOR(struct slider) sliders = {0};
    vector_each (effect, &test_catalog()->compiled)
        vector_each (parameter, &effect->parameters)
            if (is_on(json_object_get(effects, effect->name)) && parameter_is_uniform(parameter))
                vector_push(test_scope(), &sliders, {effect, parameter});
    ck_assert(show("the start").file.size);
    size_t total = sliders.count, reused = 0;
    while (sliders.count) {
        struct slider *drawn = &sliders.items[(size_t)(chance() * (double)sliders.count)],
                      slider = *drawn;
        *drawn = sliders.items[--sliders.count];
        json_t *holder = holder_of(slider.effect, 0);
        const char *name = slider.effect->name, *key = slider.parameter->name;
        struct step step = set(holder, name, key, random_value(slider.effect, slider.parameter));
        ck_assert_msg(step.file.size, "%s failed", step.change);
        /* C paints the banks by these two colours. */
        bool paints_banks =
            !strcmp(key, "color") && (!strcmp(name, "glow") || !strcmp(name, "tint"));
        ck_assert_msg(step.reused || slider.parameter->kind == PARAMETER_NUMBER || paints_banks,
                      "%s", step.change);
        reused += step.reused;
        if (chance() < 0.3)
            set(holder, name, key, NULL);
    }
    ck_assert_uint_ge(reused, total * 2 / 3);
}

START_TEST(any_sliders_give_fresh_bytes) {
    const char *style = test_style_after(NULL);
    for (int i = 0; i < _i; i++)
        style = test_style_after(style);
    seed = (uint32_t)_i + 1;
    json_object_set_new(body(0), "style", json_string(style));
    move_sliders(json_object_get(json_object_get(test_catalog()->styles, style), "effects"));
    vector_each (effect, &test_catalog()->compiled)
        if (!json_object_get(holder_of(effect, 0), effect->name))
            json_object_set_new(holder_of(effect, 0), effect->name, json_true());
    move_sliders(test_catalog()->effects);
    assert_all_were_as_fresh();
}
END_TEST

START_TEST(keys_may_come_and_go) {
    ck_assert(!show("the start").reused);
    ck_assert(set(body(1), "tint", "detail", "0.1").reused);
    ck_assert(set(scene, "sky", "clouds", "0.9").reused);
    json_object_del(body(1), "tint");
    json_object_del(scene, "sky");
    ck_assert(show("both are gone").reused);
    json_object_del(scene, "water");
    ck_assert(!show("one body").reused);
    ck_assert(set(scene, "water", "tint", "{'detail': 0.2}").reused);
    /* The first colour adds the rim to the water, and others change only a uniform. */
    ck_assert(!set(scene, "water", "tint", "{'color': '#0f0'}").reused);
    ck_assert(set(scene, "water", "tint", "{'color': '#f00'}").reused);
    assert_all_were_as_fresh();
}
END_TEST

START_TEST(all_else_is_prepared_again) {
    show("the start");
    ck_assert(!set(body(0), "flow", "direction", "[1, 0]").reused);
    ck_assert(!set(body(0), "flow", "direction", "[0, 1]").reused);
    ck_assert(!set(body(0), "noise", "image", "'art.png'").reused);
    ck_assert(!set(body(1), "where", "rect", "[0, 0, 64, 20]").reused);
    ck_assert(!set(scene, "output", "time", "0.2").reused);
    json_object_set_new(body(0), "glints", json_false());
    ck_assert(!show("an effect is off").reused);
    art = test_png_of_positions(8, 9);
    ck_assert(!show("other art").reused);
    ck_assert(set(scene, "sky", "clouds", "0.5").reused);
    engine_forget(test_engine());
    ck_assert(!show("forgetting").reused);
    assert_all_were_as_fresh();
}
END_TEST

static const char *const outputs[][3] = {
    {"palette", "'map'", "kept"}, {"compression", "'small'", "kept"}, {"show", "'water'", "kept"},
    {"scale", "1.5", "kept"},     {"pan", "[16, 0]", "kept"},         {"max_bytes", "3000"},
    {"format", "'apng'"},
};

START_TEST(so_it_is_with_any_output) {
    set(scene, "output", "frames", "2");
    set(scene, "output", "region", "[0, 0, 96, 128]");
    ck_assert(set(scene, "output", outputs[_i][0], outputs[_i][1]).file.size);
    for (int i = 1; i <= 3; i++)
        ck_assert_int_eq(set(scene, "sky", "clouds", FORMAT("0.%d", 3 * i)).reused,
                         outputs[_i][2] != NULL);
    assert_all_were_as_fresh();
}
END_TEST

START_TEST(errors_leave_the_engine_usable) {
    show("the start");
    ck_assert(!set(scene, "sky", "clouds", "7").file.size);
    ck_assert(set(scene, "sky", "clouds", "0.7").reused);
    ck_assert(!set(scene, "output", "show", "'flow'").file.size);
    ck_assert(set(scene, "output", "show", NULL).file.size);
    ck_assert(set(scene, "sky", "clouds", "0.1").reused);
    assert_all_were_as_fresh();
}
END_TEST

Suite *test_suite(void) {
    struct scope *scratch = scope_create();
    int style_count = (int)json_object_size(catalog_create(scratch)->styles);
    scope_destroy(scratch);
    TCase *tests = tcase_create("still");
    tcase_add_checked_fixture(tests, begin, NULL);
    tcase_add_loop_test(tests, any_sliders_give_fresh_bytes, 0, style_count);
    tcase_add_test(tests, keys_may_come_and_go);
    tcase_add_test(tests, all_else_is_prepared_again);
    tcase_add_loop_test(tests, so_it_is_with_any_output, 0, COUNT(outputs));
    tcase_add_test(tests, errors_leave_the_engine_usable);
    Suite *suite = suite_create("still");
    suite_add_tcase(suite, tests);
    return suite;
}
