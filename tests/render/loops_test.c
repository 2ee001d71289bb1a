/* Every style in rain, with a sprite that stands and one that swims. */
#include "tests/support/frames.h"

#include <stdlib.h>

enum {
    FPS = 20
};

/* In a perfect loop the last step is as likely as any to be the largest, by a little. */
#define CHANCE 1.15

static const int lengths[] = {FPS / 2, 2 * FPS, 10 * FPS};

static struct frames lake(const char *style, int frames) {
    return test_render(
        "{'tilemap': {'rows': ['.~~~~~~~~~~~~', '~~~~~~~~~~~~~', '~~~~~~~~~~~~~', "
        "'~~~~~~~~~~~~~', '~~~~~~~~~~~~~'], 'tile_size': 32}, 'sprites': ["
        "{'image': 'tarn:reeds', 'x': 150, 'y': 40, 'sway': 2}, {'image': 'tarn:duck', "
        "'path': [[60, 70], [90, 70]], 'speed': 30, 'floats': true}], 'water': {'style': '%s', "
        "'rain': {'rate': 100}, 'ripples': true}, 'output': {'frames': %d, 'fps': %d}}",
        style, frames, FPS);
}

static double step_to(struct frames frames, int i) {
    return test_difference(&frames.images[(i + frames.count - 1) % frames.count], &frames.images[i])
        .mean;
}

static double largest_step(struct frames frames) {
    double largest = 0;
    for (int i = 1; i < frames.count; i++)
        largest = fmax(largest, step_to(frames, i));
    return largest;
}

/* Between near pixels, so that it is the patterns' contrast and not that of land and water. */
static double contrast_of(const struct image *image) {
    struct rect area = {32, 8, image->width - 35, image->height - 11};
    struct rect beside = {area.x + 3, area.y + 3, area.width, area.height};
    return test_difference(test_crop(image, area), test_crop(image, beside)).mean;
}

START_TEST(a_loop_has_no_seam_and_no_pulse) {
    test_each_style (style) {
        struct frames frames = lake(style, lengths[_i]);
        double seam = step_to(frames, 0) / largest_step(frames), least = INFINITY, most = 0;
        ck_assert_msg(seam <= CHANCE, "%s: the seam is %.2f of the largest step", style, seam);
        for (int i = 0; i < frames.count; i++) {
            double contrast = contrast_of(&frames.images[i]);
            least = fmin(least, contrast);
            most = fmax(most, contrast);
        }
        /* A plain cross-fade would lose 0.29 of it. */
        ck_assert_msg(least > 0.78 * most, "%s: contrast from %.1f to %.1f", style, least, most);
    }
}
END_TEST

START_TEST(free_time_does_not_loop_and_stays_smooth) {
    test_each_style (style) {
        test_override("output.loop", "false");
        struct frames early = lake(style, FPS);
        double usual = largest_step(early);
        ck_assert_msg(step_to(early, 0) > CHANCE * usual, "%s loops", style);
        /* The shaders' own time starts again at the second of these. */
        const char *const times[] = {"100000", "100799.5"};
        for (size_t i = 0; i < COUNT(times); i++) {
            test_override("output.loop", "false");
            test_override("output.time", times[i]);
            struct frames late = lake(style, FPS);
            for (int frame = 1; frame < late.count; frame++) {
                double step = step_to(late, frame) / usual;
                ck_assert_msg(step > 0.4 && step < 1.4, "%s at %s: step %d is %.2f of the usual",
                              style, times[i], frame, step);
            }
        }
    }
}
END_TEST

/* Each asks for all its patterns to go right at 60 pixels a second. */
static const struct {
    const char *style, *keys;
} drifts[] = {
    {"pixel", "'noise': {'speed': 60, 'direction': 0, 'spread': 0}"},
    {"river", "'flow': {'direction': [1, 0], 'speed': 60}, 'texture': {'velocity': [0, 0]}"},
    {"toon", "'flow': {'direction': [1, 0], 'speed': 60}, 'distortion': {'velocity': [0, 0]}, "
             "'waves': {'height': 0}"},
    {"lava", "'flow': {'direction': [1, 0], 'speed': 60}, 'crust': {'heave': 0}"},
    /* Its silt and its duckweed stay in place. */
    {"swamp", "'noise': {'speed': 60, 'direction': 0, 'spread': 0}, 'murk': false, 'duckweed': "
              "false, 'blisters': false"},
    /* Streaks along the motion would say little about its speed. */
    {"side", "'noise': {'speed': 60, 'direction': 0, 'spread': 0, 'size': 8, 'stretch': 2}, "
             "'parallax': {'speed': 60}, 'perspective': {'amount': 0}, "
             "'texture': {'velocity': [60, 0], 'size': 12, 'stretch': 2}"},
    /* Its light stays in place, and its bubbles rise. */
    {"underwater", "'waterline': {'speed': 60, 'height': 24, 'band': 16}, 'shafts': false, "
                   "'caustics': false, 'bubbles': false"},
    {"shimmer", "'displace': {'velocity': [60, 0]}, 'reflection': {'sheen': 0.5}"},
};

/* To the nearest 10 pixels a second. */
static int speed_of(struct frames frames, int left) {
    const int gap = FPS / 10;
    const struct rect area = {left, 16, 60, 120};
    int best = 0;
    double least = INFINITY;
    for (int shift = -10; shift <= 10; shift++) {
        struct rect moved = {area.x + shift, area.y, area.width, area.height};
        double sum = 0;
        for (int i = 0; i < frames.count; i += frames.count / 10)
            sum += test_difference(test_crop(&frames.images[i], area),
                                   test_crop(&frames.images[(i + gap) % frames.count], moved))
                       .mean;
        if (sum < least) {
            least = sum;
            best = shift;
        }
    }
    return best * FPS / gap;
}

START_TEST(patterns_move_at_the_speed_asked_for_everywhere) {
    test_add_image("sea.png", test_image(256, 160, rgba(40, 90, 180, 255)));
    ck_assert_uint_eq(COUNT(drifts), json_object_size(test_catalog()->styles));
    /* The shortest loop has too few pictures to measure a patch to the pixel. */
    const int slack = lengths[_i] < FPS ? 10 : 0;
    const char *wrong = "";
    for (size_t i = 0; i < COUNT(drifts); i++) {
        if (slack && strcmp(drifts[i].style, "pixel") == 0) /* which would measure in twos */
            test_override("water.dashes", "false");
        struct frames frames = test_render(
            "{'tilemap': 'sea.png', 'sky': {'clouds': 0}, 'sprites': [{'image': 'tarn:duck', "
            "'path': [[40, 155], [70, 155]], 'scale': 0.5}], 'water': {'style': '%s', %s, "
            "'rain': {'rate': 20, 'strength': 0.1}, 'where': {'rect': [0, 0, 256, 160]}}, "
            "'output': {'frames': %d, 'fps': %d}}",
            drifts[i].style, drifts[i].keys, lengths[_i], FPS);
        for (int left = 10; left < 200; left += 85) {
            int speed = speed_of(frames, left);
            if (abs(speed - 60) > slack)
                wrong = scope_format(test_scope(), "%s %s %d at x=%d;", wrong, drifts[i].style,
                                     speed, left);
        }
    }
    ck_assert_msg(!*wrong, "not 60 pixels a second:%s", wrong);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("loops");
    tcase_add_loop_test(tests, a_loop_has_no_seam_and_no_pulse, 0, COUNT(lengths));
    tcase_add_test(tests, free_time_does_not_loop_and_stays_smooth);
    tcase_add_loop_test(tests, patterns_move_at_the_speed_asked_for_everywhere, 0, COUNT(lengths));
    Suite *suite = suite_create("loops");
    suite_add_tcase(suite, tests);
    return suite;
}
