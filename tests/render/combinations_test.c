/* Every effect on every style. Each mix is a program to compile, so they join a few at a time. */
#include "tests/support/frames.h"

#include <string.h>

#define POND                                                                                       \
    "{'tilemap': {'rows': ['.T..', '.~~~', '.~~.'], 'tile_size': 16}, "                            \
    "'sprites': [{'image': 'tarn:reeds', 'x': 34, 'y': 34}], 'output': {'format': 'png'}}"

enum {
    GROUPS = 5
};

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
        for (size_t group = 0; group <= GROUPS; group++) {
            /* A glow is for the land, so it goes alone. A tint's rim makes water of some land. */
            const bool lights_land = group == GROUPS;
            bool refracts = strcmp(style, "underwater") == 0;
            const char *names = "";
            test_override("water.style", style);
            for (size_t i = group; !lights_land && i < test_catalog()->compiled.count;
                 i += GROUPS) {
                const struct effect *effect = &test_catalog()->compiled.items[i];
                test_override_effect(effect, "", "{}");
                refracts |= strcmp(effect->name, "refraction") == 0;
                names = scope_format(test_scope(), "%s %s", names, effect->name);
            }
            test_override("water.glow", lights_land ? "true" : "false");
            test_override("water.tint.rim", "0");
            const struct image *wet = test_render(POND).images;
            int on_land = 0, on_water = 0;
            rect_each (x, y, image_rect(wet))
                if (*image_at(wet, x, y) != *image_at(dry, x, y))
                    ++*(*image_at(refracts ? bare : mask, x, y) == PIXEL_BLACK ? &on_land
                                                                               : &on_water);
            ck_assert_msg((on_land > 0) == lights_land && on_water,
                          "%s on %s changes %d pixels of land and %d of water",
                          lights_land ? "glow" : names, style, on_land, on_water);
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
