/* Indexed colour and locked palettes. */
#include "api/output/colors.h"
#include "tests/support/decoders.h"

#include <stdlib.h>

/* With more colours than a palette holds. */
#define LAKE                                                                                       \
    "'tilemap': {'rows': ['.T.P.', '.~~~~', '~~d=~', '.~~~:'], 'tile_size': 32}, 'water': "        \
    "{'ramps': false}"

static bool is_indexed(struct frames frames) {
    return frames.file.data[25] == 3;
}

static struct histogram colors_of(struct frames frames) {
    struct histogram histogram = {.indices = {.scope = test_scope()}};
    for (int i = 0; i < frames.count; i++)
        histogram_add(&histogram, frames.images[i].pixels, rect_area(image_rect(frames.images)), 1);
    return histogram;
}

static void assert_drawn_from(struct frames frames, struct image *palette) {
    struct histogram used = colors_of(frames), allowed = colors_of((struct frames){palette, 1});
    ck_assert_uint_gt(used.entries.count, 1);
    vector_each (entry, &used.entries)
        ck_assert_msg(table_get(&allowed.indices, entry->color), "%08x is not allowed",
                      entry->color);
}

/* The last of 40 frames brings 16 x `rows` colours; the others have one. */
START_TEST(png_is_indexed_just_when_all_frames_fit) {
    int rows = _i ? 16 : 15;
    struct image *strip = test_image(16 * 40, 16, PIXEL_BLACK);
    rect_each (x, y, ((struct rect){0, 0, 16, rows}))
        *image_at(strip, 16 * 39 + x, y) = rgba(x, y, 9, 255);
    test_add_image("strip.png", strip);
    test_add_image("ground.png", test_image(16, 16, PIXEL_WHITE));
    struct frames frames = test_render(
        "{'tilemap': 'ground.png', 'water': false, 'output': {'frames': 40, 'fps': 10}, "
        "'sprites': [{'image': 'strip.png', 'frames': 40, 'fps': 10, 'x': 8, 'y': 16}]}");
    ck_assert_int_eq(is_indexed(frames), rows == 15);
    ck_assert_int_eq(frames.count, 40);
    for (int i = 0; i < 40; i++)
        assert_same_image(&frames.images[i], test_crop(strip, (struct rect){16 * i, 0, 16, 16}));
}
END_TEST

enum {
    SIDE = 12,
    FRAMES = 40
};

/* Random pixels, some clear, whose colours grow to `most` in the frame `full`. */
static struct image *growing_strip(unsigned seed, int most, int full) {
    struct image *strip = test_image(SIDE * FRAMES, SIDE, 0);
    rect_each (x, y, image_rect(strip)) {
        int count = most * (min_int(x / SIDE, full) + 1) / (full + 1), n = rand_r(&seed) % count;
        *image_at(strip, x, y) = n % 9 ? rgba(n % 256, n / 256, 7, 255) : 0;
    }
    return strip;
}

/* Wherever the palette overflows, if it does, each lossless format keeps every pixel. */
START_TEST(new_colours_in_any_frame_are_kept) {
    static const int growths[][2] = {{250, 39}, {900, 3}, {600, 30}, {340, 39}};
    const int *growth = growths[_i % 4];
    int zoom = 1 + _i / 4;
    struct image *strip = growing_strip((unsigned)_i, growth[0], growth[1]);
    test_add_image("strip.png", strip);
    test_add_image("ground.png", test_image(5 * SIDE, SIDE, rgba(1, 2, 3, 255)));
    struct bytes files[4];
    const char *formats[] = {"apng", "frames", "sheet", "webp"};
    for (size_t i = 0; i < COUNT(formats); i++)
        files[i] = test_render_file(
            "{'tilemap': 'ground.png', 'water': false, 'output': {'frames': 40, 'fps': 10, "
            "'format': '%s', 'scale': %d, 'compression': '%s'}, "
            "'sprites': [{'image': 'strip.png', 'frames': 40, 'fps': 10, 'x': 6, 'y': 12}]}",
            formats[i], zoom, _i % 3 ? "fast" : "small");
    struct frames apng = test_decode(files[0]),
                  never_indexed = test_decode_with_pillow(files[3], NULL);
    ck_assert_int_eq(is_indexed(apng), growth[0] < 256);
    const struct image *sheet = test_decode(test_unzip(files[2], "water.png")).images;
    for (int i = 0; i < FRAMES; i++) {
        const struct image *expected = &never_indexed.images[i];
        int width = expected->width, height = expected->height, columns = sheet->width / width;
        assert_same_image(&apng.images[i], expected);
        assert_same_image(test_crop(sheet, (struct rect){i % columns * width, i / columns * height,
                                                         width, height}),
                          expected);
        const char *name = scope_format(test_scope(), "water-%04d.png", i + 1);
        if (i % 13 == 0)
            assert_same_image(test_decode(test_unzip(files[1], name)).images, expected);
    }
}
END_TEST

START_TEST(a_palette_is_an_image_or_a_gimp_file) {
    struct image palette = {
        3, 1, (pixel[]){rgba(9, 20, 60, 255), rgba(58, 127, 184, 255), rgba(90, 170, 70, 255)}};
    test_add_image("p.png", &palette);
    test_add_text("p.gpl", "\xef\xbb\xbfGIMP Palette\r\nName: Three\r\nColumns: 3\r\n# note\r\n"
                           "  9  20  60\tnight\r\n\r\n58 127 184\r\n90 170 70 grass: wet");
    struct frames image = test_render("{" LAKE ", 'output': {'frames': 3, 'palette': 'p.png'}}");
    assert_drawn_from(image, &palette);
    ck_assert(is_indexed(image));
    ck_assert(test_same_bytes(
        image.file, test_render_file("{" LAKE ", 'output': {'frames': 3, 'palette': 'p.gpl'}}")));
    assert_drawn_from(
        test_decode_gif(test_render_file(
            "{" LAKE ", 'output': {'frames': 3, 'palette': 'p.gpl', 'format': 'gif'}}")),
        &palette);
}
END_TEST

START_TEST(a_bad_palette_names_its_line) {
    test_add_text("p.gpl", "GIMP Palette\n1 2 3\n1 2 300\n");
    struct error error = test_render_error("{" LAKE ", 'output': {'palette': 'p.gpl'}}");
    ck_assert_str_eq(error.file, "p.gpl");
    ck_assert_int_eq(error.line, 3);
    test_add_text("p.gpl", "GIMP Palette\n");
    assert_contains(test_render_error("{" LAKE ", 'output': {'palette': 'p.gpl'}}").detail,
                    "has 0");
}
END_TEST

START_TEST(the_maps_palette_adds_no_colour_and_keeps_the_land) {
    struct image *map = test_gradient(48, 48);
    test_add_image("map.png", map);
    struct frames frames =
        test_render("{'tilemap': 'map.png', 'water': {'where': {'rect': [0, 24, 48, 24]}}, "
                    "'output': {'frames': 3, 'palette': 'map'}}");
    assert_drawn_from(frames, map);
    struct rect land = {0, 0, 48, 16};
    assert_same_image(test_crop(frames.images, land), test_crop(map, land));
    ck_assert_int_gt(test_difference(frames.images, map).count, 0);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("colors");
    tcase_add_loop_test(tests, png_is_indexed_just_when_all_frames_fit, 0, 2);
    tcase_add_loop_test(tests, new_colours_in_any_frame_are_kept, 0, 8);
    tcase_add_test(tests, a_palette_is_an_image_or_a_gimp_file);
    tcase_add_test(tests, a_bad_palette_names_its_line);
    tcase_add_test(tests, the_maps_palette_adds_no_colour_and_keeps_the_land);
    Suite *suite = suite_create("colors");
    suite_add_tcase(suite, tests);
    return suite;
}
