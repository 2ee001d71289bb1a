/* The current, read back as a flow map, and the motion that it gives to frames. */
#include "render/base/random.h"
#include "render/flow/flow.h"
#include "render/flow/network.h"
#include "tests/support/frames.h"

#define GRASS rgba(60, 140, 60, 255)

enum {
    WIDTH = 384,
    HEIGHT = 160,
    SEARCH = 6,
    BREEZE = 3, /* pixels a second, at most, by which the style moves still water */
};

static const struct rect whole = {0, 0, WIDTH, HEIGHT};
static const struct rect island = {144, 64, 96, 32};
static struct image *mask;

/* Starts a map with this much water. `test_fill` on `mask` adds more, or land. */
static void dig(struct rect water) {
    mask = test_image(WIDTH, HEIGHT, PIXEL_BLACK);
    test_fill(mask, water, PIXEL_WHITE);
}

static void dig_river(void) {
    dig((struct rect){0, 16, WIDTH, 128});
    test_fill(mask, island, PIXEL_BLACK);
}

static const char *scene_of(const char *flow, const char *output) {
    test_add_image("land.png", test_image(WIDTH, HEIGHT, GRASS));
    test_add_image("mask.png", mask);
    return scope_format(test_scope(),
                        "{'tilemap': 'land.png', 'output': {%s}, 'water': "
                        "{'style': 'river', 'where': {'mask': 'mask.png'}, 'flow': {%s}}}",
                        output, flow);
}

static const struct image *flow_map(const char *flow) {
    return test_render_still("%s", scene_of(flow, "'show': 'flow'"));
}

static struct point current(const struct image *map, int x, int y) {
    pixel color = *image_at(map, x, y);
    return (struct point){(channel_of(color, 0) - 128) / 127.0,
                          (channel_of(color, 1) - 128) / 127.0};
}

static double speed(const struct image *map, int x, int y) {
    return hypot(current(map, x, y).x, current(map, x, y).y);
}

#define assert_near(actual, expected_x, expected_y, tolerance)                                     \
    do {                                                                                           \
        struct point got = actual;                                                                 \
        ck_assert_msg(hypot(got.x - (expected_x), got.y - (expected_y)) <= (tolerance),            \
                      "got (%g, %g), not (%g, %g)", got.x, got.y, (double)(expected_x),            \
                      (double)(expected_y));                                                       \
    } while (0)

START_TEST(a_direction_is_steady_and_at_most_full_strength) {
    dig_river();
    const struct image *map = flow_map("'direction': [30, -40]");
    assert_near(current(map, 5, 20), 0.6, -0.8, 0.01);
    assert_near(current(map, 300, 140), 0.6, -0.8, 0.01);
    ck_assert_uint_eq(*image_at(map, 5, 5), STILL_WATER);
    assert_near(current(flow_map("'direction': [0, 0.25]"), 5, 20), 0, 0.25, 0.01);
}
END_TEST

START_TEST(a_map_is_stretched_with_either_sign_of_y) {
    dig(whole);
    struct image *image = test_image(4, 1, rgba(255, 128, 0, 255));
    test_fill(image, (struct rect){2, 0, 2, 1}, rgba(128, 255, 0, 255));
    test_add_image("flow.png", image);
    const struct image *map = flow_map("'map': 'flow.png'");
    assert_near(current(map, 100, 80), 1, 0, 0);
    assert_near(current(map, WIDTH / 2, 80), 0.5, 0.5, 0.02);
    assert_near(current(map, 300, 80), 0, 1, 0);
    assert_near(current(flow_map("'map': 'flow.png', 'y_up': true"), 300, 80), 0, -1, 0);
}
END_TEST

START_TEST(a_grid_runs_from_corner_to_corner) {
    dig(whole);
    const struct image *map = flow_map("'grid': [['#ff8000', '#008000'], ['#80ff00', '#808000']]");
    assert_near(current(map, 0, 0), 1, 0, 0.02);
    assert_near(current(map, WIDTH / 4, 0), 0.5, 0, 0.02);
    assert_near(current(map, 0, HEIGHT - 1), 0, 1, 0.02);
    assert_near(current(map, WIDTH / 2, HEIGHT / 2), 0, 0.25, 0.02);
}
END_TEST

START_TEST(strokes_paint_in_order_within_their_radius) {
    dig(whole);
    const struct image *map =
        flow_map("'strokes': [{'path': [[40, 80], [200, 80], [200, 0]], 'radius': 20},"
                 "{'path': [[100, 0], [100, 160]], 'radius': 10, 'strength': 0.5}]");
    assert_near(current(map, 60, 80), 1, 0, 0.01);
    assert_near(current(map, 60, 94), 0.55, 0, 0.1);
    assert_near(current(map, 60, 103), 0, 0, 0);
    assert_near(current(map, 100, 80), 0, 0.5, 0.01);
    assert_near(current(map, 200, 80), 0.707, -0.707, 0.06);
}
END_TEST

START_TEST(strokes_erase_and_smooth_what_is_under_them) {
    dig(whole);
    const struct image *map = flow_map(
        "'direction': [1, 0], 'strokes': [{'path': [[0, 80], [384, 80]], 'radius': 8, 'mode': "
        "'erase'}, {'path': [[60, 30]], 'mode': 'erase', 'strength': 0.75},"
        "{'path': [[200, 80]], 'radius': 48, 'mode': 'smooth'}]");
    assert_near(current(map, 60, 80), 0, 0, 0);
    assert_near(current(map, 60, 30), 0.25, 0, 0.01);
    assert_near(current(map, 200, 80), 0.75, 0, 0.03);
    assert_near(current(map, 200, 95), 0.75, 0, 0.03);
    assert_near(current(map, 300, 95), 1, 0, 0);
}
END_TEST

static const struct {
    const char *flow;
    double way;
} rivers[] = {
    {"", 1},
    {"'found': true, 'strokes': [{'path': [[0, 0]], 'radius': 1, 'mode': 'erase'}]", 1},
    {"'sources': [[0, 30]], 'sinks': [[384, 130]]", 1},
    {"'sources': [[390, 5]], 'sinks': [[8, 80]]", -1},
    {"'sources': [[384, 80]]", -1},
    {"'sinks': [[0, 80]]", -1},
};

START_TEST(a_river_fills_its_openings_and_splits_around_an_island) {
    dig_river();
    const struct image *map = flow_map(rivers[_i].flow);
    double way = rivers[_i].way;
    for (int y = 16; y < 144; y += 9) {
        assert_near(current(map, 0, y), 0.55 * way, 0, 0.06);
        assert_near(current(map, WIDTH - 1, y), 0.55 * way, 0, 0.06);
    }
    assert_near(current(map, 192, 40), 0.7 * way, 0, 0.06);
    assert_near(current(map, 192, 120), 0.7 * way, 0, 0.06);
    ck_assert_double_lt(current(map, 138, 66).y * way, -0.15);
    ck_assert_double_gt(current(map, 138, 94).y * way, 0.15);
    ck_assert_double_lt(speed(map, 142, 80), 0.25);
}
END_TEST

START_TEST(narrows_reach_full_strength) {
    dig((struct rect){0, 64, WIDTH, 32});
    test_fill(mask, (struct rect){0, 32, 176, 96}, PIXEL_WHITE);
    test_fill(mask, (struct rect){208, 32, 176, 96}, PIXEL_WHITE);
    const struct image *map = flow_map("");
    assert_near(current(map, 60, 80), 0.55, 0, 0.08);
    assert_near(current(map, 192, 80), 1, 0, 0.02);
}
END_TEST

START_TEST(points_within_the_water_make_no_hot_spot) {
    dig((struct rect){16, 48, 352, 64});
    const struct image *map = flow_map("'sources': [[330, 80]], 'sinks': [[50, 30]]");
    assert_near(current(map, 192, 80), -0.63, 0, 0.06);
    rect_each (x, y, whole)
        ck_assert_double_lt(speed(map, x, y), 1.15 * speed(map, 192, 80));
}
END_TEST

START_TEST(water_passes_under_a_bridge) {
    struct image *tiles = test_image(32, 16, rgba(40, 90, 180, 255));
    test_fill(tiles, (struct rect){16, 0, 16, 16}, GRASS);
    test_add_image("tiles.png", tiles);
    const struct image *map = test_render_still(
        "{'tilemap': {'tileset': 'tiles.png', 'tile_size': 16, 'layers': ["
        "{'name': 'Water', 'tiles': [[1, 1, 1, 1, 1, 1, 1], [1, 1, 1, 1, 1, 1, 1]]},"
        "[[2, 2, 2, 2, 2, 2, 2], [0, 0, 0, 2, 0, 0, 0]]]}, 'output': {'show': 'flow'},"
        "'water': {'flow': {'sources': [[112, 24]], 'sinks': [[0, 24]]}}}");
    assert_near(current(map, 44, 24), -0.6, 0, 0.03);
    assert_near(current(map, 68, 24), -0.6, 0, 0.03);
}
END_TEST

START_TEST(each_separate_water_finds_its_own_current) {
    dig((struct rect){16, 16, 96, 96});
    test_fill(mask, (struct rect){16, 128, 300, 24}, PIXEL_WHITE);
    test_fill(mask, (struct rect){340, 0, 24, HEIGHT}, PIXEL_WHITE);
    const struct image *map = flow_map("");
    assert_near(current(map, 64, 24), 0.35, 0, 0.1);
    assert_near(current(map, 64, 104), -0.35, 0, 0.1);
    assert_near(current(map, 160, 140), 0.6, 0, 0.05);
    assert_near(current(map, 350, 80), 0, 0.6, 0.02);
}
END_TEST

START_TEST(a_blind_arm_feeds_its_river) {
    dig((struct rect){0, 120, WIDTH, 32});
    test_fill(mask, (struct rect){180, 8, 24, 120}, PIXEL_WHITE);
    ck_assert_double_gt(current(flow_map(""), 192, 80).y, 0.1);
    ck_assert_double_lt(speed(flow_map("'sources': [[0, 130]]"), 192, 40), 0.02);
}
END_TEST

static void dig_at_random(uint32_t seed) {
    dig((struct rect){0, 70, WIDTH, 20});
    for (int i = 0; i < 24; i++)
        test_fill(mask,
                  rect_intersect(whole, (struct rect){(int)(random_at(seed, i, 0) % WIDTH),
                                                      (int)(random_at(seed, i, 1) % HEIGHT),
                                                      (int)(random_at(seed, i, 2) % 70) + 1,
                                                      (int)(random_at(seed, i, 3) % 50) + 1}),
                  PIXEL_WHITE);
}

static const char *const mixtures[] = {
    "",
    "'sources': [[100, 80]], 'sinks': [[300, 80], [0, 80]]",
    ("'sinks': [[200, 80]], 'strokes': [{'path': [[0, 0], [384, 160]]},"
     "{'path': [[0, 80], [384, 80]], 'radius': 200, 'mode': 'smooth'}]"),
};

START_TEST(a_region_has_the_current_of_the_whole) {
    dig_at_random((uint32_t)_i);
    const char *flow = mixtures[_i % COUNT(mixtures)];
    const struct image *part =
        test_render_still("%s", scene_of(flow, "'show': 'flow', 'region': [251, 53, 60, 70]"));
    assert_same_image(part, test_crop(flow_map(flow), (struct rect){251, 53, 60, 70}));
}
END_TEST

START_TEST(a_flow_map_loads_back_to_the_same_picture) {
    static const char *const scales[] = {"1", "2", "1.3", "0.5"};
    dig_at_random((uint32_t)_i);
    const char *flow = mixtures[_i % COUNT(mixtures)];
    const char *output = scope_format(test_scope(), "'time': 0.4, 'scale': %s", scales[_i]);
    const char *shown = scope_format(test_scope(), "%s, 'show': 'flow'", output);
    test_add_image("flow.png", test_render_still("%s", scene_of(flow, shown)));
    const struct image *solved = test_render_still("%s", scene_of(flow, output));
    assert_same_image(test_render_still("%s", scene_of("'map': 'flow.png'", output)), solved);
    const struct image *still = test_render_still("%s", scene_of("'direction': [0, 0]", output));
    ck_assert_int_gt(test_difference(still, solved).count, 100);
}
END_TEST

START_TEST(no_cell_shows_in_the_current) {
    dig_river();
    const struct image *map = flow_map("");
    rect_each (x, y, ((struct rect){0, 16, WIDTH - 1, 127})) {
        if (rect_holds(rect_grow(island, 1), x, y))
            continue;
        struct point here = current(map, x, y);
        assert_near(current(map, x + 1, y + 1), here.x, here.y, 0.12);
    }
}
END_TEST

START_TEST(a_network_carries_off_its_supply) {
    enum {
        SIDE = 40,
        NODES = SIDE * SIDE
    };
    struct network comb = {.count = NODES,
                           .positions = NEW(test_scope(), struct node_position, NODES)};
    double left[NODES] = {[0] = 1, [NODES - 1] = -1};
    for (int i = 0; i < NODES; i++) {
        float width = 0.05F + (float)random_unit((uint32_t)_i, (uint32_t)i);
        comb.positions[i] = (struct node_position){i % SIDE, i / SIDE};
        if (i % SIDE)
            vector_push(test_scope(), &comb.edges, {i - 1, i, width});
        if (i >= SIDE && (i % SIDE == 0 || random_at((uint32_t)_i, i, 0) % 4 == 0))
            vector_push(test_scope(), &comb.edges, {i - SIDE, i, width});
    }
    const double *pressure = network_solve(test_scope(), &comb, left);
    vector_each (edge, &comb.edges) {
        left[edge->from] -= edge->width * (pressure[edge->from] - pressure[edge->to]);
        left[edge->to] += edge->width * (pressure[edge->from] - pressure[edge->to]);
    }
    for (int i = 0; i < NODES; i++)
        ck_assert_double_eq_tol(left[i], 0, 0.02);
}
END_TEST

static const struct {
    const char *flow, *pointer, *words;
} mistakes[] = {
    {"'sources': [[0, 20], [300, 150]]", "/water/flow/sources/1", "no water within 48 pixels"},
    {"'sinks': [[-900000, 0]]", "/water/flow/sinks/0", "sink at [-900000, 0]"},
    {"'direction': [1, 0], 'sinks': [[0, 20]]", "/water/flow/sinks", "both direction and sinks"},
    {"'grid': [['#fff', '#fff'], ['#fff']]", "/water/flow/grid/1", "equally long"},
    {"'strokes': [{'path': [[1, 1]]}]", "/water/flow/strokes/0/path", "second point"},
};

START_TEST(mistakes_are_named) {
    dig((struct rect){0, 0, WIDTH, 40});
    struct error error = test_render_error("%s", scene_of(mistakes[_i].flow, ""));
    ck_assert_str_eq(error.pointer, mistakes[_i].pointer);
    assert_contains(error.detail, mistakes[_i].words);
}
END_TEST

/* How unlike each frame's `area` is to the next frame's, moved by (dx, dy). */
static double mismatch(const struct frames *frames, struct rect area, int dx, int dy) {
    double sum = 0;
    for (int i = 1; i < frames->count; i++)
        rect_each (x, y, area) {
            int gap = channel_of(*image_at(&frames->images[i - 1], x, y), 1) -
                      channel_of(*image_at(&frames->images[i], x + dx, y + dy), 1);
            sum += gap * gap;
        }
    return sum;
}

/* Where the parabola through three values, at -1, 0 and 1, is lowest. */
static double lowest(double before, double at, double after) {
    return (before - after) / (2 * (before - 2 * at + after));
}

/* In pixels a frame. */
static struct point motion_at(const struct frames *frames, int column, int row) {
    struct rect area = {column - 16, row - 12, 32, 24};
    double least = INFINITY;
    int x = 0, y = 0;
    rect_each (dx, dy, rect_grow((struct rect){0, 0, 1, 1}, SEARCH)) {
        double gap = mismatch(frames, area, dx, dy);
        if (gap < least) {
            least = gap;
            x = dx;
            y = dy;
        }
    }
    return (struct point){
        x + lowest(mismatch(frames, area, x - 1, y), least, mismatch(frames, area, x + 1, y)),
        y + lowest(mismatch(frames, area, x, y - 1), least, mismatch(frames, area, x, y + 1))};
}

static const struct {
    double speed, fps;
    const char *timing;
} motions[] = {
    {36, 8, "'frames': 48"},
    {72, 16, "'frames': 64"},
    {36, 8, "'frames': 48, 'time': 3600"},
    {36, 8, "'frames': 48, 'time': 3600, 'loop': false"},
};

START_TEST(frames_move_with_the_current_on_both_sides_of_an_island) {
    static const int places[][2] = {{192, 40},  {192, 120}, {120, 44},
                                    {120, 116}, {264, 44},  {264, 116}};
    dig_river();
    const struct image *map = flow_map("");
    test_only_effects("flow bump texture");
    struct frames frames = test_render(
        "%s",
        scene_of(scope_format(test_scope(), "'speed': %g", motions[_i].speed),
                 scope_format(test_scope(), "'fps': %g, %s", motions[_i].fps, motions[_i].timing)));
    double full = motions[_i].speed / motions[_i].fps;
    for (size_t i = 0; i < COUNT(places); i++) {
        int x = places[i][0], y = places[i][1];
        assert_near(motion_at(&frames, x, y), current(map, x, y).x * full,
                    current(map, x, y).y * full,
                    0.2 * speed(map, x, y) * full + BREEZE / motions[_i].fps);
    }
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("flow");
    tcase_add_test(tests, a_direction_is_steady_and_at_most_full_strength);
    tcase_add_test(tests, a_map_is_stretched_with_either_sign_of_y);
    tcase_add_test(tests, a_grid_runs_from_corner_to_corner);
    tcase_add_test(tests, strokes_paint_in_order_within_their_radius);
    tcase_add_test(tests, strokes_erase_and_smooth_what_is_under_them);
    tcase_add_loop_test(tests, a_river_fills_its_openings_and_splits_around_an_island, 0,
                        COUNT(rivers));
    tcase_add_test(tests, narrows_reach_full_strength);
    tcase_add_test(tests, points_within_the_water_make_no_hot_spot);
    tcase_add_test(tests, water_passes_under_a_bridge);
    tcase_add_test(tests, each_separate_water_finds_its_own_current);
    tcase_add_test(tests, a_blind_arm_feeds_its_river);
    tcase_add_loop_test(tests, a_region_has_the_current_of_the_whole, 0, 6);
    tcase_add_loop_test(tests, a_flow_map_loads_back_to_the_same_picture, 0, 4);
    tcase_add_test(tests, no_cell_shows_in_the_current);
    tcase_add_loop_test(tests, a_network_carries_off_its_supply, 0, 4);
    tcase_add_loop_test(tests, mistakes_are_named, 0, COUNT(mistakes));
    tcase_add_loop_test(tests, frames_move_with_the_current_on_both_sides_of_an_island, 0,
                        COUNT(motions));
    Suite *suite = suite_create("flow");
    suite_add_tcase(suite, tests);
    return suite;
}
