/* Sprites and their reflections on still water, with pictures written as rows of letters. */
#include "tests/support/frames.h"

#include <string.h>

enum {
    SIDE = 32
};

static const char letters[] = ".RGYMW";
static const pixel colors[] = {0xffff0000, 0xff0000ff, 0xff00ff00,
                               0xff00ffff, 0xffff00ff, 0xffffffff};

/* Spaces part the rows, and dots are left as they are. */
static struct image *draw(struct image *image, int left, int top, const char *rows) {
    int stride = (int)strcspn(rows, " ") + 1;
    for (int i = 0; rows[i]; i++)
        if (rows[i] != ' ' && rows[i] != '.')
            *image_at(image, left + i % stride, top + i / stride) =
                colors[strchr(letters, rows[i]) - letters];
    return image;
}

static void add_drawing(const char *name, const char *rows) {
    int width = (int)strcspn(rows, " "), height = ((int)strlen(rows) + 1) / (width + 1);
    test_add_image(name, draw(test_image(width, height, 0), 0, 0, rows));
}

static void add_files(void) {
    test_add_image("sea.png", test_image(SIDE, SIDE, colors[0]));
    add_drawing("flag.png", "RG RY M.");
    add_drawing("other.png", "WW GM");
    add_drawing("dot.png", "W");
    add_drawing("pole.png", "G R R R R R R R R R R Y");
    add_drawing("sheet.png", "RG YM");
}

static struct frames render(const char *sprites, const char *output) {
    test_only_effects("reflection");
    return test_render("{'tilemap': 'sea.png', 'sprites': [%s], 'output': {%s}, 'water': "
                       "{'where': {'rect': [0, 0, 32, 32]}, "
                       "'reflection': {'strength': 1, 'distortion': 0}}}",
                       sprites, output);
}

/* Each channel full or empty, since a reflection may be somewhat darker than its sprite. */
static struct image *pure(const struct image *image) {
    struct image *result = test_crop(image, image_rect(image));
    rect_each (x, y, image_rect(result))
        *image_at(result, x, y) = (*image_at(result, x, y) >> 7 & 0x01010101) * 255;
    return result;
}

static struct image *sea_with(int x, int y, const char *rows) {
    return draw(test_image(SIDE, SIDE, colors[0]), x, y, rows);
}

#define FLAG "'image': 'flag.png', 'x': 16, 'y': 16"

static const struct {
    const char *sprites;
    int x, y;
    const char *rows;
} poses[] = {
    {"{" FLAG "}", 15, 13, "RG RY M. M. RY RG"},
    {"{" FLAG ", 'anchor': [0, 1]}", 16, 13, "RG RY M. M. RY RG"},
    {"{" FLAG ", 'anchor': [1, 0]}", 14, 13, "M. RY RG RG RY M."},
    {"{" FLAG ", 'scale': 2}", 14, 10,
     "RRGG RRGG RRYY RRYY MM.. MM.. MM.. MM.. RRYY RRYY RRGG RRGG"},
    {"{" FLAG ", 'flip_x': true}", 15, 13, "GR YR .M .M YR GR"},
    {"{" FLAG ", 'flip_y': true}", 15, 13, "M. RY RG RG RY M."},
    {"{" FLAG ", 'height': 2}", 15, 11, "RG RY M. .. .. .. .. M. RY RG"},
    {"{" FLAG ", 'reflection': false}", 15, 13, "RG RY M."},
    {"{" FLAG ", 'reflection': 'other.png'}", 15, 13, "RG RY M. GM WW"},
    {"{'image': 'other.png', 'x': 16, 'y': 16, 'tint': '#ff0'}", 15, 14, "YY GR GR YY"},
    {"{" FLAG ", 'tint': '#ffffff00'}", 0, 0, "."},
    /* The one that stands further down is in front, in either order. */
    {"{'image': 'other.png', 'x': 16, 'y': 17}, {" FLAG "}", 15, 13, "RG RY WW GM GM WW"},
    {"{" FLAG "}, {'image': 'other.png', 'x': 16, 'y': 17}", 15, 13, "RG RY WW GM GM WW"},
    /* Children are drawn on their parent, and are mirrored about its line. */
    {"{" FLAG ", 'children': [{'image': 'dot.png', 'x': 0, 'y': -2}]}", 15, 13,
     "RW RY M. M. RY RW"},
    {"{" FLAG ", 'flip_x': true, 'children': [{'image': 'dot.png', 'x': 1, 'y': -2}]}", 14, 13,
     "WGR .YR ..M ..M .YR WGR"},
    {"{" FLAG ", 'tint': '#ff0', 'height': 1, 'children': [{'image': 'dot.png', 'y': -3}]}", 15, 11,
     ".Y RG RY R. .. .. R. RY RG .Y"},
    /* A sprite off the map's top edge still has a reflection on it. */
    {"{'image': 'flag.png', 'x': 1, 'y': 0}", 0, 0, "M. RY RG"},
};

START_TEST(a_reflection_lies_under_its_sprite_and_is_mirrored) {
    add_files();
    for (size_t i = 0; i < COUNT(poses); i++)
        assert_same_image_at(poses[i].sprites, (int)i,
                             pure(render(poses[i].sprites, "'format': 'png'").images),
                             sea_with(poses[i].x, poses[i].y, poses[i].rows));
}
END_TEST

START_TEST(a_sprite_keeps_its_colours_and_hides_the_water) {
    add_files();
    struct rect area = {15, 13, 2, 3};
    assert_same_image(test_crop(render("{" FLAG "}", "'format': 'png'").images, area),
                      test_crop(sea_with(15, 13, "RG RY M."), area));
    struct image *mask = test_image(SIDE, SIDE, PIXEL_WHITE);
    test_fill(mask, area, PIXEL_BLACK);
    *image_at(mask, 16, 15) = PIXEL_WHITE;
    assert_same_image(render("{" FLAG "}", "'format': 'png', 'show': 'mask'").images, mask);
}
END_TEST

START_TEST(land_reflects_nothing) {
    add_files();
    test_override("water.where.rect", "[0, 17, 32, 15]");
    assert_same_image(pure(render("{" FLAG "}", "'format': 'png'").images),
                      sea_with(15, 13, "RG RY M. .. RY RG"));
}
END_TEST

START_TEST(frames_play_in_the_sprite_and_its_reflection) {
    add_files();
    const char *const cels[] = {"R R", "G G", "Y Y", "M M"};
    struct frames frames =
        render("{'image': 'sheet.png', 'x': 16, 'y': 16, 'frames': 4, 'columns': 2, 'fps': 4}",
               "'frames': 16, 'fps': 8");
    ck_assert_int_eq(frames.count, 16);
    for (int i = 0; i < frames.count; i++)
        assert_same_image(pure(&frames.images[i]), sea_with(16, 15, cels[i / 2 % 4]));
}
END_TEST

START_TEST(sway_leans_the_top_and_its_reflection_but_not_the_foot) {
    add_files();
    struct frames frames =
        render("{'image': 'pole.png', 'x': 16, 'y': 16, 'sway': 4}", "'frames': 24, 'fps': 10");
    int leftmost = SIDE, rightmost = 0;
    for (int i = 0; i < frames.count; i++) {
        const struct image *frame = pure(&frames.images[i]);
        struct rect tips = test_bounds_of(frame, colors[2]),
                    foot = test_bounds_of(frame, colors[3]);
        ck_assert(tips.y == 4 && tips.height == 24 && tips.width == 1);
        ck_assert(foot.x == 16 && foot.y == 15 && foot.width == 1 && foot.height == 2);
        leftmost = min_int(leftmost, tips.x);
        rightmost = max_int(rightmost, tips.x);
    }
    ck_assert_int_eq(leftmost, 12);
    ck_assert_int_eq(rightmost, 20);
}
END_TEST

/* Its pictures are large enough to be given back, unless a duck or a smaller attempt needs them. */
START_TEST(a_large_sketch_lasts_while_it_is_needed) {
    static const char *const needs[] = {
        "}", "}, 'sprites': [{'image': 'tarn:duck', 'x': 60, 'y': 60, 'sway': 2}]",
        ", 'max_bytes': 4096}"};
    struct text rows = {.scope = test_scope()};
    for (int cell = 0; cell < 128 * 128; cell++)
        text_add(&rows, "%s~", cell && cell % 128 == 0 ? "','" : "");
    const struct frames frames =
        test_render("{'tilemap': {'rows': ['%s'], 'tile_size': 16}, 'water': {'style': 'toon'},"
                    " 'output': {'frames': 2, 'region': [0, 0, 512, 512]%s}",
                    text_string(&rows), needs[_i]);
    const struct image *last = &frames.images[frames.count - 1];
    ck_assert_int_eq(last->width < 512, _i == 2);
    int holes = 0;
    rect_each (x, y, image_rect(last))
        holes += alpha_of(*image_at(last, x, y)) < 255;
    ck_assert_int_eq(holes, 0);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("sprites");
    tcase_add_test(tests, a_reflection_lies_under_its_sprite_and_is_mirrored);
    tcase_add_test(tests, a_sprite_keeps_its_colours_and_hides_the_water);
    tcase_add_test(tests, land_reflects_nothing);
    tcase_add_test(tests, frames_play_in_the_sprite_and_its_reflection);
    tcase_add_test(tests, sway_leans_the_top_and_its_reflection_but_not_the_foot);
    Suite *suite = suite_create("sprites");
    tcase_add_loop_test(tests, a_large_sketch_lasts_while_it_is_needed, 0, 3);
    suite_add_tcase(suite, tests);
    return suite;
}
