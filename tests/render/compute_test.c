/* The compute shaders that a GPU runs, against the fragment shaders. Here llvmpipe runs both. */
#include "api/output/encode.h"
#include "api/scene/read.h"
#include "tests/support/frames.h"

#define LAKE                                                                                       \
    "{'tilemap': {'rows': ['.T..P~~~.', '~~~~~~~||', '~~o~~=~~~', '~~~~~=~d~'], 'tile_size': "     \
    "23}, "                                                                                        \
    "'sprites': [{'image': 'tarn:duck', 'path': [[20, 80], [90, 70]]}], 'water': %s, "             \
    "'output': {'frames': 3, %s}}"

enum {
    /* Compilers round differently, and now and then a pixel falls on the other side of a step. */
    STRAY_PIXELS = 6
};

static struct frames render(const struct catalog *catalog, const char *water, const char *output,
                            bool computes) {
    struct scope *scope = scope_create_child(test_scope());
    struct renderer *renderer = renderer_create(scope, DEVICE_CPU);
    ck_assert(!renderer->programs->prefers_compute);
    renderer->programs->prefers_compute = computes;
    struct request request = test_request(LAKE, water, output);
    struct result result = scene_encode(scope, renderer, scene_read(scope, catalog, &request));
    struct frames frames = test_decode(pieces_join(test_scope(), result.pieces));
    scope_destroy(scope);
    return frames;
}

static void compare(const struct catalog *catalog, const char *water, const char *output) {
    struct frames drawn = render(catalog, water, output, false);
    struct frames computed = render(catalog, water, output, true);
    for (int i = 0; i < 3; i++) {
        struct difference off = test_difference(&drawn.images[i], &computed.images[i]);
        ck_assert_msg(off.count <= STRAY_PIXELS || off.most <= 1, "%d pixels are off in %s",
                      off.count, water);
    }
    ck_assert_int_gt(test_difference(&computed.images[0], &computed.images[1]).count, 100);
}

START_TEST(every_style_looks_the_same) {
    test_each_style (style)
        compare(test_catalog(), scope_format(test_scope(), "{'style': '%s', 'rain': true}", style),
                "'scale': 1");
}
END_TEST

START_TEST(a_frame_may_take_several_strips) {
    compare(test_catalog(), "{}", "'scale': 5.5");
}
END_TEST

START_TEST(a_plugin_may_use_a_keyword_of_es_310_beside_a_body_that_computes) {
    struct bundle *plugins = bundle_create(test_scope());
    bundle_add(plugins, "dim.glsl",
               bytes_of("/*{\"description\": \"a\", \"stages\": {\"paint\": 50}}*/\n"
                        "void dim_paint(inout Water water) {\n"
                        "    float shared = 0.5;\n    water.color *= shared;\n}\n"));
    compare(catalog_create_with(test_scope(), plugins),
            "[{'where': {'rect': [0, 30, 100, 60]}, 'dim': true}, "
            "{'where': {'rect': [100, 30, 100, 60]}}]",
            "'scale': 1");
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("compute");
    tcase_add_test(tests, every_style_looks_the_same);
    tcase_add_test(tests, a_frame_may_take_several_strips);
    tcase_add_test(tests, a_plugin_may_use_a_keyword_of_es_310_beside_a_body_that_computes);
    Suite *suite = suite_create("compute");
    suite_add_tcase(suite, tests);
    return suite;
}
