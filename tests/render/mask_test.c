/* Which pixels are water, and that all others stay as the artist drew them. */
#include "tests/support/frames.h"

#include <string.h>

enum {
    TILE = 16,
    COLUMNS = 8,
    ROWS = 6,
    WIDTH = COLUMNS * TILE,
    HEIGHT = ROWS * TILE
};

#define BLUE rgba(50, 110, 200, 255)
#define PALE_BLUE rgba(64, 126, 214, 255)
#define GREEN rgba(70, 160, 60, 255)
#define BROWN rgba(150, 100, 50, 255)

/* The tileset: grass, water, the left and right banks, a roof and a bridge. */
static const char symbols[] = ".~[]R=";
static const char ground[] = "....[~]."
                             ".R..[~]."
                             "....[~]."
                             "....[~]."
                             "....[~]."
                             "....[~].";
static const char things[] = "        "
                             "        "
                             "        "
                             "    === "
                             "        "
                             "        ";

/* What a symbol shows at a pixel: itself for a roof or a bridge, else water, grass or nothing. */
static char matter(char symbol, int x, int y) {
    int bank = 5 + y * 7 % 5;
    switch (symbol) {
    case '[':
        return x >= bank ? '~' : '.';
    case ']':
        return x < bank ? '~' : '.';
    case 'R':
        return y < 12 ? 'R' : '.';
    case '=':
        return y >= 4 && y < 12 ? '=' : ' ';
    default:
        return symbol;
    }
}

static pixel color_of(char shown, int x, int y) {
    if (shown == '~' || shown == 'R')
        return (x + 2 * y) % 8 ? BLUE : PALE_BLUE;
    return shown == '.' ? GREEN : shown == '=' ? BROWN : 0;
}

static char shown_at(int x, int y) {
    int cell = y / TILE * COLUMNS + x / TILE;
    char top = matter(things[cell], x % TILE, y % TILE);
    return top != ' ' ? top : matter(ground[cell], x % TILE, y % TILE);
}

static const char *layer(const char *name, const char *cells, const char *kept) {
    const char *numbers = "";
    for (const char *cell = cells; *cell; cell++) {
        int number = strchr(kept, *cell) ? (int)(strchr(symbols, *cell) - symbols) + 1 : 0;
        numbers = scope_format(test_scope(), "%s%d%s", numbers, number, cell[1] ? "," : "");
    }
    return scope_format(test_scope(),
                        "<layer name='%s' width='%d' height='%d'><data encoding='csv'>%s</data>"
                        "</layer>",
                        name, COLUMNS, ROWS, numbers);
}

static void add_map(bool bridged) {
    struct image *tiles = test_image((int)strlen(symbols) * TILE, TILE, 0);
    rect_each (x, y, image_rect(tiles))
        *image_at(tiles, x, y) = color_of(matter(symbols[x / TILE], x % TILE, y), x, y);
    test_add_image("tiles.png", tiles);
    test_add_text("river.tmx",
                  "<map orientation='orthogonal' width='%d' height='%d' tilewidth='16' "
                  "tileheight='16'><tileset firstgid='1' name='tiles' tilewidth='16' "
                  "tileheight='16' tilecount='6' columns='6'>"
                  "<image source='tiles.png' width='96' height='16'/>"
                  "<terraintypes><terrain name='Grass'/><terrain name='Water'/></terraintypes>"
                  "<tile id='0' terrain='0,0,0,0'/><tile id='1' terrain='1,1,1,1'/>"
                  "<tile id='2' terrain='0,1,0,1'/><tile id='3' terrain='1,0,1,0'/>"
                  "</tileset>%s%s%s</map>",
                  COLUMNS, ROWS, layer("Land", ground, ".R"), layer("River", ground, "[~]"),
                  layer("Things", things, bridged ? "=" : ""));
}

static const struct image *mask_of(const char *where) {
    return test_render_still("{'tilemap': 'river.tmx', 'water': {%s}, 'output': {'show': 'mask'}}",
                             where);
}

static const char *const river_selectors[] = {
    "'where': {'terrain': 'Water'}",
    "'where': {'layer': 'river'}",
    "'where': {'at': [88, 8]}",
    "",
};

START_TEST(the_mask_is_exact_inside_bank_tiles) {
    add_map(true);
    struct image *expected = test_image(WIDTH, HEIGHT, 0);
    rect_each (x, y, image_rect(expected))
        *image_at(expected, x, y) = shown_at(x, y) == '~' ? PIXEL_WHITE : PIXEL_BLACK;
    assert_same_image(mask_of(river_selectors[_i]), expected);
}
END_TEST

START_TEST(land_equals_the_map_and_water_moves) {
    add_map(true);
    struct image *map = test_image(WIDTH, HEIGHT, 0);
    rect_each (x, y, image_rect(map))
        *image_at(map, x, y) = color_of(shown_at(x, y), x, y);
    assert_same_image(test_render_still("{'tilemap': 'river.tmx', 'water': false}"), map);

    struct frames frames =
        test_render("{'tilemap': 'river.tmx', 'output': {'frames': 8, 'fps': 4}}");
    ck_assert_int_eq(frames.count, 8);
    for (int i = 0; i < frames.count; i++) {
        struct image *dried = test_crop(&frames.images[i], image_rect(map));
        rect_each (x, y, image_rect(map))
            if (shown_at(x, y) == '~')
                *image_at(dried, x, y) = *image_at(map, x, y);
        assert_same_image(dried, map);
        ck_assert_int_gt(test_difference(&frames.images[i], &frames.images[(i + 1) % 8]).count,
                         100);
    }
}
END_TEST

START_TEST(a_bridge_casts_no_shore) {
    const struct image *pictures[2];
    for (int bridged = 0; bridged < 2; bridged++) {
        add_map(bridged);
        test_only_effects("shore depth");
        pictures[bridged] = test_render_still(
            "{'tilemap': 'river.tmx', 'water': {%s%s 'shore': {'strength': 1, 'color': '#fff'}, "
            "'depth': {'distance': 16, 'shallows': 0.5, 'steps': 0}}}",
            river_selectors[_i], *river_selectors[_i] ? "," : "");
    }
    struct image *expected = test_crop(pictures[0], image_rect(pictures[0]));
    rect_each (x, y, image_rect(expected))
        if (shown_at(x, y) == '=')
            *image_at(expected, x, y) = BROWN;
    assert_same_image(pictures[1], expected);
}
END_TEST

START_TEST(rectangles_are_water_whatever_lies_there) {
    add_map(true);
    struct image *expected = test_image(WIDTH, HEIGHT, PIXEL_BLACK);
    test_fill(expected, (struct rect){3, 5, 21, 9}, PIXEL_WHITE);
    assert_same_image(mask_of("'where': {'rect': [3, 5, 21, 9]}"), expected);
    test_fill(expected, (struct rect){100, 70, 500, 500}, PIXEL_WHITE);
    assert_same_image(mask_of("'where': [{'rect': [3, 5, 21, 9]}, {'rect': [100, 70, 500, 500]}]"),
                      expected);
}
END_TEST

START_TEST(a_mask_is_stretched_over_the_map) {
    add_map(true);
    for (int shrink = 1; shrink <= 4; shrink *= 2) {
        struct image *mask = test_image(WIDTH / shrink, HEIGHT / shrink, PIXEL_BLACK);
        struct image *expected = test_image(WIDTH, HEIGHT, 0);
        const pixel kinds[] = {PIXEL_WHITE, PIXEL_BLACK, with_alpha(PIXEL_WHITE, 0)};
        rect_each (x, y, image_rect(mask))
            *image_at(mask, x, y) = kinds[(x * x + y / 2) % 3];
        rect_each (x, y, image_rect(expected))
            *image_at(expected, x, y) =
                *image_at(mask, x / shrink, y / shrink) == PIXEL_WHITE ? PIXEL_WHITE : PIXEL_BLACK;
        test_add_image("mask.png", mask);
        assert_same_image(mask_of("'where': {'mask': 'mask.png'}"), expected);
    }
}
END_TEST

START_TEST(each_body_has_its_own_effects) {
    add_map(true);
    test_only_effects("tint");
    const struct image *picture = test_render_still(
        "{'tilemap': 'river.tmx', 'water': ["
        "{'where': {'rect': [0, 0, 9, 7]}, 'tint': {'color': '#f00', 'detail': 0}}, "
        "{'where': {'rect': [9, 0, 4, 7]}, 'tint': {'color': '#ff0', 'detail': 0}}]}");
    struct image *expected = test_image(16, 16, GREEN);
    test_fill(expected, (struct rect){0, 0, 9, 7}, rgba(255, 0, 0, 255));
    test_fill(expected, (struct rect){9, 0, 4, 7}, rgba(255, 255, 0, 255));
    assert_same_image(test_crop(picture, image_rect(expected)), expected);
}
END_TEST

START_TEST(a_wrong_name_lists_the_right_ones) {
    add_map(true);
    struct error error =
        test_render_error("{'tilemap': 'river.tmx', 'water': {'where': {'terrain': 'Watr'}}}");
    ck_assert_int_eq(error.code, ERROR_NO_WATER);
    ck_assert_str_eq(error.pointer, "/water/where/terrain");
    assert_contains(error.detail, "Did you mean \"Water\"?");
    assert_contains(error.detail, "\"Grass\"");
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("mask");
    tcase_add_loop_test(tests, the_mask_is_exact_inside_bank_tiles, 0, COUNT(river_selectors));
    tcase_add_test(tests, land_equals_the_map_and_water_moves);
    tcase_add_loop_test(tests, a_bridge_casts_no_shore, 0, COUNT(river_selectors));
    tcase_add_test(tests, rectangles_are_water_whatever_lies_there);
    tcase_add_test(tests, a_mask_is_stretched_over_the_map);
    tcase_add_test(tests, each_body_has_its_own_effects);
    tcase_add_test(tests, a_wrong_name_lists_the_right_ones);
    Suite *suite = suite_create("mask");
    suite_add_tcase(suite, tests);
    return suite;
}
