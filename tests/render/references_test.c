/*
 * The look of every style and effect, against the pictures in references/. `make references` renews
 * them. A failure leaves the reference, the render and their difference in build/references/.
 */
#include "tests/support/frames.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

#define FOLDER "tests/render/references"
#define FROM_THE_TOP "['.T.:.P..', '.~~~=~r.', '~~~~=~~~', '~o~~~~l~', '~~~~~~~.', '.~~~~::.']"
#define FROM_THE_SIDE "['        ', '   ##   ', '.T~~~~=#', '..~~~~~#', '..~~~~~#', '########']"
#define DIVER "{'image': 'tarn:duck', 'path': [[80, 14], [80, 54]], 'speed': 40, 'scale': 0.5}, "

enum {
    WIDTH = 128,
    HEIGHT = 96,
    FRAMES = 2,
    /* Renderers round differently, and now and then a pixel falls on the other side of a step. */
    ROUNDING = 2,
    STRAY_PIXELS = WIDTH * HEIGHT * FRAMES / 1000
};

static void paste(const struct image *target, int left, int top, const struct image *image) {
    rect_each (x, y, image_rect(image))
        *image_at(target, left + x, top + y) = *image_at(image, x, y);
}

/* Two moments, side by side, of a pond in which one duck rests and another swims. From the side,
 * a third dives. */
static struct image *render_pond(const char *rows, const char *water) {
    struct frames frames = test_render(
        "{'tilemap': {'rows': %s, 'tile_size': 16}, 'water': {%s}, 'sky': {'size': 48}, "
        "'sprites': [%s{'image': 'tarn:duck', 'x': 48, 'y': 44, 'scale': 0.5}, "
        "{'image': 'tarn:duck', 'path': [[34, 72], [94, 72]], 'speed': 60, 'scale': 0.5}], "
        "'output': {'frames': %d, 'fps': 1, 'time': 0.7}}",
        rows, water, strcmp(rows, FROM_THE_SIDE) == 0 ? DIVER : "", FRAMES);
    struct image *strip = test_image(FRAMES * WIDTH, HEIGHT, 0);
    for (int i = 0; i < FRAMES; i++)
        paste(strip, i * WIDTH, 0, &frames.images[i]);
    return strip;
}

static const char *write_image(const char *folder, const char *name, const struct image *image) {
    const char *path =
        test_write_text(".", scope_format(test_scope(), "%s/%s.png", folder, name), "");
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = image->width,
                     .height = image->height,
                     .format = PNG_FORMAT_RGBA};
    ck_assert(png_image_write_to_file(&png, path, false, image->pixels, 0, NULL));
    return path;
}

/* Returns how many pixels differ by more than rounding, and marks them white. */
static int mark_changes(const struct image *a, const struct image *b, const struct image *marks) {
    int count = 0;
    rect_each (x, y, image_rect(a)) {
        struct image one = {1, 1, image_at(a, x, y)}, other = {1, 1, image_at(b, x, y)};
        bool changed = test_difference(&one, &other).most > ROUNDING;
        *image_at(marks, x, y) = changed ? PIXEL_WHITE : PIXEL_BLACK;
        count += changed;
    }
    return count;
}

/* Notes a change in `report`, so that one run shows them all. */
static void compare(struct text *report, const char *name, const struct image *actual) {
    if (getenv("RENEW_REFERENCES"))
        write_image(FOLDER, name, actual);
    const struct image *expected =
        test_decode(test_read(scope_format(test_scope(), FOLDER "/%s.png", name))).images;
    struct image *marks = test_image(actual->width, HEIGHT, 0);
    int count = mark_changes(actual, expected, marks);
    if (count <= STRAY_PIXELS)
        return;
    struct image *all = test_image(actual->width, 3 * HEIGHT, 0);
    paste(all, 0, 0, expected);
    paste(all, 0, HEIGHT, actual);
    paste(all, 0, 2 * HEIGHT, marks);
    text_add(report, " %s (%d pixels)", write_image("build/references", name, all), count);
}

static void assert_no_change(const struct text *report) {
    ck_assert_msg(!report->size,
                  "The look has changed. If that is meant, run `make references`. See%s",
                  text_string(report));
}

START_TEST(every_style_looks_as_before) {
    struct text report = {.scope = test_scope()};
    test_each_style (style)
        compare(&report, scope_format(test_scope(), "style-%s", style),
                render_pond(strstr("side underwater", style) ? FROM_THE_SIDE : FROM_THE_TOP,
                            scope_format(test_scope(), "'style': '%s'", style)));
    assert_no_change(&report);
}
END_TEST

/* For effects whose defaults change little in this pond. */
static const struct {
    const char *effect, *parameter, *value;
} nudges[] = {
    {"pixelate", "size", "3"},    {"falls", "where", "{\"rect\": [80, 20, 24, 32]}"},
    {"tint", "color", "#208060"}, {"glints", "amount", "0.9"},
    {"light", "time", "night"},   {"light", "lamps", "[{\"x\": 30, \"y\": 14, \"radius\": 24}]"},
    {"bubbles", "amount", "1"},   {"parallax", "shadow", "1"}};

/* Some effects only move what others draw, so each is added to a plain surface. */
static struct image *render_effect(const struct effect *effect, bool is_on) {
    bool shows_sky = strcmp(effect->name, "sky") == 0;
    test_only_effects(shows_sky ? "noise shading reflection" : "noise shading");
    test_override_effect(effect, "", is_on ? "true" : "false");
    for (size_t i = 0; is_on && i < COUNT(nudges); i++)
        if (strcmp(effect->name, nudges[i].effect) == 0)
            test_override_effect(effect, nudges[i].parameter, nudges[i].value);
    return render_pond(effect->fields & (FIELD_POOLS | FIELD_SCENERY) ? FROM_THE_SIDE
                                                                      : FROM_THE_TOP,
                       "'style': 'pixel'");
}

START_TEST(every_effect_looks_as_before) {
    struct text report = {.scope = test_scope()};
    vector_each (effect, &test_catalog()->compiled)
        compare(&report, effect->name, render_effect(effect, true));
    assert_no_change(&report);
}
END_TEST

START_TEST(every_reference_shows_its_effect) {
    struct image *marks = test_image(FRAMES * WIDTH, HEIGHT, 0);
    vector_each (effect, &test_catalog()->compiled)
        ck_assert_msg(mark_changes(render_effect(effect, true), render_effect(effect, false),
                                   marks) > 4 * STRAY_PIXELS,
                      "%s hardly shows", effect->name);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("references");
    tcase_add_test(tests, every_style_looks_as_before);
    tcase_add_test(tests, every_effect_looks_as_before);
    tcase_add_test(tests, every_reference_shows_its_effect);
    Suite *suite = suite_create("references");
    suite_add_tcase(suite, tests);
    return suite;
}
