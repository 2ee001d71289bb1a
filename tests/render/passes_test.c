/* A long animation's specialized programs, against the general one that draws a still. */
#include "render/base/random.h"
#include "tests/support/frames.h"

#define LAKE                                                                                       \
    "'tilemap': {'rows': ['.T..P~~~~.M.b.', '~~~~~~~~~~||..', '~~~~~~~~~~~~~~', "                  \
    "'~~o~~~~~~~~~~~', '~~~~~~~=~~~~~~', '~~~~~~~=~~~d~~', '~~~~~T~=~~~~~~', '~~~~~~~~~~~~~~', "   \
    "'~~~~~~~~~~~~~~', '~~~~~~~~~~~~~~'], 'tile_size': 24}"

enum {
    FRAMES = 40,
    FPS = 16,
    /* Compilers round differently, and now and then a pixel falls on the other side of a step. */
    STRAY_PIXELS = 6
};

static struct engine *engine;

/* `programs` is how many it drew with. */
static struct frames render(const char *keys, const char *output, long *programs) {
    struct request request = test_request("{" LAKE ", %s, 'output': {'frames': %d, 'fps': %d, %s}}",
                                          keys, FRAMES, FPS, output);
    struct shader_counts before = engine_shader_counts(engine);
    struct result result = engine_render(test_scope(), engine, &request);
    struct shader_counts after = engine_shader_counts(engine);
    *programs = after.hits + after.misses - before.hits - before.misses;
    return test_decode(pieces_join(test_scope(), result.pieces));
}

/* Returns how many more programs the animation has than a still. */
static long compare_with_stills(const char *keys, const char *output) {
    long general = 0, specialized = 0;
    struct frames frames = render(keys, output, &specialized);
    for (int frame = 3; frame < FRAMES; frame += 17) {
        const char *moment = scope_format(test_scope(), "%s, 'format': 'png', 'time': %.9g", output,
                                          (double)frame / FPS);
        struct difference off =
            test_difference(&frames.images[frame], render(keys, moment, &general).images);
        ck_assert_msg(off.count <= STRAY_PIXELS || off.most <= 1,
                      "%d pixels of frame %d are off: %s", off.count, frame, keys);
    }
    return specialized - general;
}

static void start_engine(struct bundle *plugins) {
    engine = engine_create(test_scope(), &(struct engine_options){DEVICE_CPU, plugins});
}

START_TEST(every_style_looks_as_its_stills_do) {
    start_engine(NULL);
    test_each_style (style)
        ck_assert_int_ge(
            compare_with_stills(scope_format(test_scope(), "'water': {'style': '%s'}", style),
                                "'scale': 1"),
            1);
}
END_TEST

START_TEST(a_reflection_is_whole_however_far_it_is_pushed) {
    start_engine(NULL);
    for (uint32_t seed = 0; seed < 6; seed++) {
        const char *keys = scope_format(
            test_scope(),
            "'seed': %u, 'sprites': [{'image': 'tarn:boat', 'path': [[40, 200], [150, 190]]}], "
            "'water': {'noise': {'strength': 3}, 'displace': {'amplitude': %g}, "
            "'reflection': {'distortion': %g}}",
            seed, 24 * random_unit(seed, 0) * (seed % 2),
            24 * random_unit(seed, 1) * (seed % 3 > 0));
        const char *output = scope_format(test_scope(), "'region': [%u, %u, 300, 220], 'scale': %s",
                                          random_mix(seed, 2) % 30, random_mix(seed, 3) % 20,
                                          seed < 4 ? "1" : "1.5");
        ck_assert_int_eq(compare_with_stills(keys, output), 1);
    }
}
END_TEST

START_TEST(a_plugin_may_read_a_plane_any_way_off) {
    struct bundle *plugins = bundle_create(test_scope());
    bundle_add(plugins, "echo.glsl",
               bytes_of("/*{\"format\": 1, \"description\": \"a\", \"stages\": {\"paint\": 50}, "
                        "\"fields\": [\"reflections\"]}*/\n"
                        "void echo_paint(inout Water water) {\n"
                        "    water.color = lay_on(water.color, reflection_at(water, vec2(0.0, "
                        "-90.0)), 1.0);\n}\n"));
    start_engine(plugins);
    ck_assert_int_eq(compare_with_stills("'water': {'echo': true}", "'scale': 1"), 0);
}
END_TEST

START_TEST(only_a_parameters_first_change_compiles) {
    start_engine(NULL);
    static const struct {
        double light;
        long misses;
    } steps[] = {{0.2, 2}, {0.6, 2}, {0.9, 0}, {0.2, 0}};
    struct frames frames[COUNT(steps)];
    for (size_t i = 0; i < COUNT(steps); i++) {
        long before = engine_shader_counts(engine).misses, programs = 0;
        frames[i] = render(
            scope_format(test_scope(), "'water': {'shading': {'light': %g}}", steps[i].light),
            "'scale': 1", &programs);
        ck_assert_int_eq(engine_shader_counts(engine).misses - before, steps[i].misses);
        ck_assert(!i || !test_same_bytes(frames[i].file, frames[i - 1].file));
    }
    ck_assert(test_same_bytes(frames[0].file, frames[3].file));
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("passes");
    tcase_add_test(tests, every_style_looks_as_its_stills_do);
    tcase_add_test(tests, a_reflection_is_whole_however_far_it_is_pushed);
    tcase_add_test(tests, a_plugin_may_read_a_plane_any_way_off);
    tcase_add_test(tests, only_a_parameters_first_change_compiles);
    Suite *suite = suite_create("passes");
    suite_add_tcase(suite, tests);
    return suite;
}
