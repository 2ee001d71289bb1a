#include "api/sketch/sketch.h"
#include "render/base/random.h"
#include "tests/support/suite.h"

#include <string.h>

#define ROWS(...)                                                                                  \
    (&(struct names){.items = (const char *[]){__VA_ARGS__},                                       \
                     .count = COUNT(((const char *[]){__VA_ARGS__}))})

enum {
    GROUND,
    WATER,
    OVERLAY,
    BRIDGES
};

static const int tile_sizes[] = {8, 11, 16, 23, 24, 32, 55, 57, 64, 100, 128};

static struct sketch draw(const struct names *rows, int tile_size, uint32_t seed) {
    return sketch_draw(test_scope(), rows, tile_size, seed);
}

static const struct image *layer_image(struct sketch sketch, int layer) {
    return sketch.map->layers.items[layer].items.items[0].tile->cels[0].image;
}

static pixel color_at(struct sketch sketch, int layer, double x, double y) {
    double zoom = sketch.map->layers.items[layer].items.items[0].to_map.xx;
    return *image_at(layer_image(sketch, layer), (int)(x / zoom), (int)(y / zoom));
}

static bool same_pixels(const struct image *a, const struct image *b) {
    return memcmp(a->pixels, b->pixels, rect_area(image_rect(a)) * sizeof(pixel)) == 0;
}

static struct names random_rows(uint32_t seed, const char *symbols) {
    int width = 1 + (int)(random_mix(seed, 0) % 6), height = 1 + (int)(random_mix(seed, 1) % 5);
    struct names rows = {NEW(test_scope(), const char *, height), .count = (size_t)height};
    for (int y = 0; y < height; y++) {
        char *row = NEW(test_scope(), char, width + 1);
        for (int x = 0; x < width; x++)
            row[x] = symbols[random_at(seed, x, y) % strlen(symbols)];
        rows.items[y] = row;
    }
    return rows;
}

START_TEST(layers_are_named_and_ordered) {
    const struct map *map = draw(ROWS("..~~", ".~~~"), 32, 1).map;
    ck_assert_int_eq(map->width, 128);
    ck_assert_int_eq(map->height, 64);
    ck_assert_int_eq(map->tile_width, 32);
    ck_assert_uint_eq(map->layers.count, 3);
    ck_assert_str_eq(map->layers.items[WATER].name, "Water");
    ck_assert_int_eq(map->layers.items[GROUND].role, ROLE_GROUND);
    ck_assert_int_eq(map->layers.items[OVERLAY].role, ROLE_FLAT);
}
END_TEST

START_TEST(each_pixel_is_either_ground_or_flat_water) {
    int size = tile_sizes[_i % COUNT(tile_sizes)], wrong = 0;
    struct names rows = random_rows((uint32_t)_i, "~~~..:#=TMPb*orldB");
    struct sketch sketch = draw(&rows, size, (uint32_t)_i);
    for (int y = 0; y < sketch.map->height; y++)
        for (int x = 0; x < sketch.map->width; x++) {
            pixel ground = color_at(sketch, GROUND, x, y), water = color_at(sketch, WATER, x, y);
            wrong +=
                water ? ground || water != rgba(0x3a, 0x7f, 0xb8, 255) : alpha_of(ground) != 255;
        }
    ck_assert_int_eq(wrong, 0);
}
END_TEST

START_TEST(every_cell_keeps_its_centre) {
    int size = tile_sizes[_i % COUNT(tile_sizes)];
    for (uint32_t seed = (uint32_t)_i * 8; seed < (uint32_t)_i * 8 + 8; seed++) {
        struct names rows = random_rows(seed, "~~~.:#");
        struct sketch sketch = draw(&rows, size, seed);
        for (int y = 0; y < (int)rows.count; y++)
            for (int x = 0; rows.items[y][x]; x++) {
                bool wet = color_at(sketch, WATER, (x + 0.5) * size, (y + 0.5) * size);
                ck_assert_msg(wet == (rows.items[y][x] == '~'), "seed %u, cell %d, %d", seed, x, y);
            }
    }
}
END_TEST

START_TEST(a_narrow_channel_is_unbroken) {
    int size = tile_sizes[_i];
    struct sketch across = draw(ROWS("......", "~~~~~~", "......"), size, (uint32_t)_i);
    struct sketch down = draw(ROWS(".~.", ".~.", ".~.", ".~.", ".~.", ".~."), size, (uint32_t)_i);
    for (int along = 0; along < 6 * size; along++) {
        ck_assert(color_at(across, WATER, along, 1.5 * size));
        ck_assert(color_at(down, WATER, 1.5 * size, along));
    }
}
END_TEST

START_TEST(the_seed_alone_decides_the_picture) {
    const struct names *rows = ROWS(".T*:", ".l=#", "~~~.");
    struct sketch first = draw(rows, 32, 5), again = draw(rows, 32, 5), other = draw(rows, 32, 6);
    for (int layer = GROUND; layer <= OVERLAY; layer++) {
        ck_assert(same_pixels(layer_image(first, layer), layer_image(again, layer)));
        ck_assert(!same_pixels(layer_image(first, layer), layer_image(other, layer)));
    }
}
END_TEST

START_TEST(water_under_the_sky_has_a_straight_top) {
    struct sketch sketch = draw(ROWS("     ", "#~d~#", "#####"), 32, 1);
    for (int x = 32; x < 128; x++) {
        ck_assert(!color_at(sketch, WATER, x, 31) && !color_at(sketch, GROUND, x, 31));
        ck_assert(color_at(sketch, WATER, x, 32));
    }
    ck_assert_double_eq(sketch.props.items[0].at.y, 32);
}
END_TEST

START_TEST(a_bridge_runs_from_shore_to_shore) {
    struct sketch across = draw(ROWS(".~.", ".=.", ".~."), 32, 1);
    struct sketch down = draw(ROWS("...", "~=~", "..."), 32, 1);
    ck_assert(color_at(across, BRIDGES, 24, 48) && !color_at(across, BRIDGES, 48, 22));
    ck_assert(!color_at(down, BRIDGES, 24, 48) && color_at(down, BRIDGES, 48, 22));
    ck_assert(color_at(across, WATER, 48, 48));
}
END_TEST

START_TEST(props_stand_on_their_own_element) {
    int size = tile_sizes[_i % COUNT(tile_sizes)];
    struct names rows = random_rows((uint32_t)_i, "TMPborBd");
    struct sketch sketch = draw(&rows, size, (uint32_t)_i);
    size_t columns = (size_t)(sketch.map->width / size);
    ck_assert_uint_eq(sketch.props.count, rows.count * columns);
    for (size_t i = 0; i < sketch.props.count; i++) {
        struct prop prop = sketch.props.items[i];
        bool wet = color_at(sketch, WATER, prop.at.x, prop.at.y);
        ck_assert_int_eq(wet, strchr("orBd", rows.items[i / columns][i % columns]) != NULL);
        ck_assert_double_eq(prop.scale, floor(prop.scale));
        ck_assert_ptr_nonnull(figure_create(test_scope(), prop.figure));
    }
}
END_TEST

START_TEST(every_figure_has_art) {
    struct names names = figure_names(test_scope());
    ck_assert_uint_ge(names.count, 8);
    vector_each (name, &names) {
        const struct tile *tile = figure_create(test_scope(), *name)->tile;
        for (int i = 0; i < tile->cel_count; i++) {
            const struct image *image = tile->cels[i].image;
            ck_assert(image->width == tile->width && image->height == tile->height);
            ck_assert_msg(
                !same_pixels(image, image_create(test_scope(), tile->width, tile->height)),
                "%s is blank", *name);
        }
    }
    const struct tile *duck = figure_create(test_scope(), "duck")->tile;
    ck_assert(!same_pixels(duck->cels[0].image, duck->cels[1].image));
    ck_assert_ptr_null(figure_create(test_scope(), "ducks"));
}
END_TEST

static void draw_rows(struct scope *scope, void *rows) {
    sketch_draw(scope, rows, 128, 1);
}

START_TEST(bad_rows_are_pointed_at) {
    struct error error = test_failure(draw_rows, ROWS("..", ".x"));
    ck_assert_str_eq(error.pointer, "/tilemap/rows/1");
    assert_contains(error.detail, "Character 2 of this row, \"x\",");
    assert_contains(error.detail, "\"~\" water");
    assert_contains(test_failure(draw_rows, ROWS(".≈")).detail, "Character 2 of this row is");

    error = test_failure(draw_rows, ROWS("..", "..", "..."));
    ck_assert_str_eq(error.pointer, "/tilemap/rows/2");
    assert_contains(error.detail, "same length");
    ck_assert_str_eq(test_failure(draw_rows, ROWS("")).pointer, "/tilemap/rows/0");
    ck_assert_str_eq(test_failure(draw_rows, &(struct names){0}).pointer, "/tilemap/rows");
}
END_TEST

START_TEST(a_huge_sketch_is_refused) {
    const char *row = scope_format(test_scope(), "%300s", "~");
    ck_assert_int_eq(test_failure(draw_rows, ROWS(row)).code, ERROR_TOO_LARGE);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("sketch");
    TCase *tests = tcase_create("sketch");
    tcase_add_test(tests, layers_are_named_and_ordered);
    tcase_add_loop_test(tests, each_pixel_is_either_ground_or_flat_water, 0, 22);
    tcase_add_loop_test(tests, every_cell_keeps_its_centre, 0, 22);
    tcase_add_loop_test(tests, a_narrow_channel_is_unbroken, 0, COUNT(tile_sizes));
    tcase_add_test(tests, the_seed_alone_decides_the_picture);
    tcase_add_test(tests, water_under_the_sky_has_a_straight_top);
    tcase_add_test(tests, a_bridge_runs_from_shore_to_shore);
    tcase_add_loop_test(tests, props_stand_on_their_own_element, 0, 22);
    tcase_add_test(tests, every_figure_has_art);
    tcase_add_test(tests, bad_rows_are_pointed_at);
    tcase_add_test(tests, a_huge_sketch_is_refused);
    suite_add_tcase(suite, tests);
    return suite;
}
