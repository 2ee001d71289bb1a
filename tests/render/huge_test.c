/* A frame of many millions of pixels, which is shaded in bands. */
#include "render/base/random.h"
#include "tests/support/frames.h"

#define SCENE                                                                                      \
    "{'tilemap': 'sea.png', 'water': {'where': {'colors': ['#2860b4']}}, 'sprites': [{'image': "   \
    "'tarn:duck', 'path': [[2000, 3000], [2100, 3060]], 'speed': 100}], "                          \
    "'output': {'frames': 2, 'fps': 1, %s}}"

START_TEST(its_bands_join_up) {
    struct image *map = test_image(4300, 4100, rgba(0x28, 0x60, 0xb4, 255));
    for (uint32_t seed = 0; seed < 400; seed++)
        test_fill(map,
                  (struct rect){(int)(random_mix(seed, 0) % 4250),
                                (int)(random_mix(seed, 1) % 4050), 33, 31},
                  rgba(90, 160, 60, 255));
    test_fill(map, (struct rect){0, 1200, 4300, 15}, rgba(90, 160, 60, 255));
    test_add_image("sea.png", map);
    struct frames whole = test_render(SCENE, "'scale': 1");
    const struct rect column = {1931, 0, 240, 4100};
    struct frames part = test_render(SCENE, "'region': [1931, 0, 240, 4100]");
    for (int i = 0; i < 2; i++) {
        struct difference off =
            test_difference(test_crop(&whole.images[i], column), &part.images[i]);
        ck_assert_int_lt(off.count, 20); /* only the whole is specialized */
    }
    ck_assert_int_gt(test_difference(&part.images[0], &part.images[1]).count, 240 * 4100 / 10);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("huge");
    tcase_add_test(tests, its_bands_join_up);
    Suite *suite = suite_create("huge");
    suite_add_tcase(suite, tests);
    return suite;
}
