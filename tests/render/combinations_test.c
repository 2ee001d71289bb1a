/* Every effect on every style. */
#include "tests/support/frames.h"

#include <string.h>

#define POND                                                                                       \
    "{'tilemap': {'rows': ['.T..', '.~~~', '.~~.'], 'tile_size': 16}, "                            \
    "'sprites': [{'image': 'tarn:reeds', 'x': 34, 'y': 34}], 'output': {'format': 'png'}}"

START_TEST(any_effect_joins_any_style_and_leaves_land_alone) {
    test_override("water", "false");
    const struct image *dry = test_render(POND).images;
    test_override("output.show", "mask");
    const struct image *mask = test_render(POND).images;
    /* With refraction, the sprite is in the water and no longer hides it. */
    test_override("output.show", "mask");
    test_override("sprites", "[]");
    const struct image *bare = test_render(POND).images;
    ck_assert_int_gt(test_bounds_of(mask, PIXEL_BLACK).width, 0);
    test_each_style (style)
        vector_each (effect, &test_catalog()->compiled) {
            test_override("water.style", style);
            /* A glow is for the land, and a tint's rim makes water of some of it. */
            const bool lights_land = strcmp(effect->name, "glow") == 0;
            test_override("water.glow", "false");
            test_override("water.tint.rim", "0");
            if (strcmp(effect->name, "tint") != 0)
                test_override_effect(effect, "", "true");
            const struct image *wet = test_render(POND).images;
            bool refracts =
                strcmp(effect->name, "refraction") == 0 || strcmp(style, "underwater") == 0;
            int on_land = 0, on_water = 0;
            rect_each (x, y, image_rect(wet))
                if (*image_at(wet, x, y) != *image_at(dry, x, y))
                    ++*(*image_at(refracts ? bare : mask, x, y) == PIXEL_BLACK ? &on_land
                                                                               : &on_water);
            ck_assert_msg((on_land > 0) == lights_land && on_water,
                          "%s on %s changes %d pixels of land and %d of water", effect->name, style,
                          on_land, on_water);
        }
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("combinations");
    tcase_add_test(tests, any_effect_joins_any_style_and_leaves_land_alone);
    Suite *suite = suite_create("combinations");
    suite_add_tcase(suite, tests);
    return suite;
}
