/* The keys of `output`, the seed, and what the same scene must always give. */
#include "tests/support/frames.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* 160x128 pixels, with sprites that stand still and sprites that move. */
#define LAKE                                                                                       \
    "'tilemap': {'rows': ['.T.P.', '.~~~~', '~~d=~', '.~~~:'], 'tile_size': 32}, "                 \
    "'sprites': [{'image': 'tarn:reeds', 'x': 50, 'y': 90, 'sway': 3}]"

static struct frames lake(const char *output) {
    return test_render("{" LAKE ", 'output': {%s}}", output);
}

START_TEST(a_still_is_a_frame_of_the_loop) {
    struct frames loop = lake("'frames': 12, 'fps': 8");
    ck_assert_int_eq(loop.count, 12);
    ck_assert_double_eq_tol(loop.seconds, 1.5, 1e-6);
    const int frames[] = {0, 5, 11, 12, 12007};
    for (size_t i = 0; i < COUNT(frames); i++) {
        struct frames still = lake(scope_format(
            test_scope(), "'frames': 12, 'fps': 8, 'format': 'png', 'time': %f", frames[i] / 8.0));
        ck_assert_int_eq(still.count, 1);
        assert_same_image(still.images, &loop.images[frames[i] % 12]);
    }
}
END_TEST

START_TEST(time_turns_the_loop) {
    struct frames loop = lake("'frames': 6, 'fps': 10");
    struct frames later = lake("'frames': 6, 'fps': 10, 'time': 0.2");
    ck_assert_int_gt(test_difference(later.images, loop.images).count, 0);
    for (int i = 0; i < 6; i++)
        assert_same_image(&later.images[i], &loop.images[(i + 2) % 6]);
}
END_TEST

START_TEST(a_whole_scale_repeats_pixels) {
    struct frames plain = lake("'frames': 3");
    for (int scale = 2; scale <= 3; scale++) {
        struct frames large = lake(scope_format(test_scope(), "'frames': 3, 'scale': %d", scale));
        struct image *expected = test_image(160 * scale, 128 * scale, 0);
        for (int i = 0; i < 3; i++) {
            rect_each (x, y, image_rect(expected))
                *image_at(expected, x, y) = *image_at(&plain.images[i], x / scale, y / scale);
            assert_same_image(&large.images[i], expected);
        }
    }
}
END_TEST

START_TEST(any_scale_sets_the_size) {
    const struct image *small = lake("'format': 'png', 'scale': 0.5").images;
    const struct image *large = lake("'format': 'png', 'scale': 1.25").images;
    ck_assert(small->width == 80 && small->height == 64);
    ck_assert(large->width == 200 && large->height == 160);
}
END_TEST

static void check_regions(const char *scene, const struct rect *regions, size_t count) {
    struct frames full = test_render("{%s, 'output': {'frames': 2, 'fps': 2}}", scene);
    for (const struct rect *at = regions; at < regions + count; at++) {
        struct frames part =
            test_render("{%s, 'output': {'frames': 2, 'fps': 2, 'region': [%d, %d, %d, %d]}}",
                        scene, at->x, at->y, at->width, at->height);
        for (int i = 0; i < 2; i++)
            assert_same_image_at(scene, (int)(at - regions), &part.images[i],
                                 test_crop(&full.images[i], *at));
    }
}

START_TEST(a_region_is_that_part_of_the_whole) {
    const struct rect regions[] = {
        {0, 0, 160, 128}, {37, 41, 51, 33}, {80, 70, 1, 1}, {0, 0, 9, 9}, {131, 67, 29, 61}};
    test_each_style (style)
        check_regions(scope_format(test_scope(),
                                   LAKE ", 'water': {'style': '%s', 'rain': {'rate': 300}}", style),
                      regions, COUNT(regions));
}
END_TEST

START_TEST(a_region_is_that_part_of_a_map_of_several_pages) {
    struct image *map = test_image(1150, 1100, 0);
    rect_each (x, y, image_rect(map))
        *image_at(map, x, y) = rgba(30 + x / 40, 90 + y / 40, 190, 255);
    test_add_image("sea.png", map);
    const struct rect regions[] = {
        {990, 985, 90, 80}, {1100, 1060, 50, 40}, {1000, 3, 60, 40}, {5, 1000, 40, 60}};
    check_regions("'tilemap': 'sea.png', 'water': {'where': [{'rect': [0, 0, 1150, 970]}, "
                  "{'rect': [0, 970, 970, 130]}, {'rect': [980, 970, 170, 130]}]}, "
                  "'sprites': [{'image': 'tarn:tree', 'x': 1024, 'y': 1010, 'sway': 3}]",
                  regions, COUNT(regions));
}
END_TEST

START_TEST(show_gives_the_water_alone_or_its_mask) {
    struct frames all = lake("'frames': 3"), water = lake("'frames': 3, 'show': 'water'");
    struct frames mask = lake("'frames': 3, 'show': 'mask'");
    for (int i = 0; i < 3; i++) {
        struct image *expected = test_image(160, 128, 0);
        rect_each (x, y, image_rect(expected)) {
            int visible = alpha_of(*image_at(&water.images[i], x, y));
            if (*image_at(&mask.images[i], x, y) != (visible ? PIXEL_WHITE : PIXEL_BLACK))
                ck_abort_msg("the mask is wrong at %d, %d", x, y);
            const struct frames *colors = visible == 255 ? &all : &water;
            *image_at(expected, x, y) = with_alpha(*image_at(&colors->images[i], x, y), visible);
        }
        assert_same_image(&water.images[i], expected);
    }
    ck_assert_uint_eq(*image_at(mask.images, 2, 2), PIXEL_BLACK);
    ck_assert_uint_eq(*image_at(mask.images, 80, 112), PIXEL_WHITE);
}
END_TEST

static struct bytes seeded(int seed) {
    test_add_image("sea.png", test_image(64, 64, rgba(40, 90, 180, 255)));
    return test_render_file("{'tilemap': 'sea.png', 'water': {'where': {'rect': [0, 0, 64, 64]}}, "
                            "'seed': %d, 'output': {'format': 'png'}}",
                            seed);
}

START_TEST(the_seed_picks_the_noise) {
    ck_assert(test_same_bytes(seeded(7), seeded(7)));
    ck_assert_int_gt(
        test_difference(test_decode(seeded(7)).images, test_decode(seeded(8)).images).count, 400);
}
END_TEST

START_TEST(earlier_renders_leave_no_trace) {
    struct bytes first = lake("'frames': 5").file;
    seeded(3);
    test_override("sky.image", "sea.png");
    test_override("water.noise.size", "40");
    lake("'frames': 7, 'scale': 1.5, 'show': 'water'");
    test_render_error("{" LAKE ", 'water': {'where': {'layer': 'Lava'}}}");
    ck_assert(test_same_bytes(lake("'frames': 5").file, first));
}
END_TEST

static void keep_to_one_core(void) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ck_assert_int_eq(sched_setaffinity(0, sizeof one, &one), 0);
    setenv("LP_NUM_THREADS", "1", true);
}

static const char *const long_outputs[] = {
    "'frames': 20, 'scale': 2.5",
    "'format': 'png', 'scale': 8",
    "'frames': 5, 'compression': 'small'",
    "'frames': 20, 'scale': 2.5, 'max_bytes': 150000",
};

START_TEST(one_core_gives_the_same_bytes) {
    const char *folder = test_folder();
    pid_t child = fork(); /* before this process has an engine or threads */
    ck_assert_int_ge(child, 0);
    if (!child) {
        keep_to_one_core();
        test_write(folder, "lake.png", lake(long_outputs[_i]).file);
        _exit(0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    ck_assert_int_eq(status, 0);
    ck_assert(test_same_bytes(lake(long_outputs[_i]).file,
                              test_read(scope_format(test_scope(), "%s/lake.png", folder))));
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("output");
    tcase_add_test(tests, a_still_is_a_frame_of_the_loop);
    tcase_add_test(tests, time_turns_the_loop);
    tcase_add_test(tests, a_whole_scale_repeats_pixels);
    tcase_add_test(tests, any_scale_sets_the_size);
    tcase_add_test(tests, a_region_is_that_part_of_the_whole);
    tcase_add_test(tests, a_region_is_that_part_of_a_map_of_several_pages);
    tcase_add_test(tests, show_gives_the_water_alone_or_its_mask);
    tcase_add_test(tests, the_seed_picks_the_noise);
    tcase_add_test(tests, earlier_renders_leave_no_trace);
    tcase_add_loop_test(tests, one_core_gives_the_same_bytes, 0, COUNT(long_outputs));
    Suite *suite = suite_create("output");
    suite_add_tcase(suite, tests);
    return suite;
}
