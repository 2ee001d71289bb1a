#include "api/diff/compare.h"
#include "api/files/bytes.h"
#include "render/base/random.h"
#include "tests/support/suite.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <zlib.h>

enum {
    SIDE = 96,
    FRAMES = 6
};

struct apng {
    uint8_t *start, *end;
    uint32_t sequence;
};

static void put_chunk(struct apng *file, const char *type, const void *data, size_t size) {
    uint8_t *start = mempcpy(file->end, &(uint32_t){htonl((uint32_t)size)}, 4);
    uint8_t *end = mempcpy(mempcpy(start, type, 4), data, size);
    file->end = mempcpy(end, &(uint32_t){htonl((uint32_t)crc32(0, start, (uInt)size + 4))}, 4);
}

static struct apng apng_start(int width, int height, int frames) {
    uint8_t *start = NEW(test_scope(), uint8_t, 1 << 20);
    struct apng file = {start, mempcpy(start, "\x89PNG\r\n\x1a\n", 8)};
    put_chunk(&file, "IHDR", (uint32_t[]){htonl(width), htonl(height), htonl(0x08060000), 0}, 13);
    put_chunk(&file, "acTL", (uint32_t[]){htonl(frames), 0}, 8);
    return file;
}

static void put_control(struct apng *file, struct rect area, int disposal, int blend) {
    const uint32_t fields[] = {htonl(file->sequence++),
                               htonl(area.width),
                               htonl(area.height),
                               htonl(area.x),
                               htonl(area.y),
                               htonl(1 << 16 | 10),
                               (uint32_t)(disposal | blend << 8)};
    put_chunk(file, "fcTL", fields, 26);
}

static void put_pixels(struct apng *file, const struct image *image, bool first) {
    size_t line = 1 + image->width * sizeof(pixel), size = line * image->height;
    uint8_t *rows = NEW(test_scope(), uint8_t, size);
    for (int y = 0; y < image->height; y++)
        memcpy(rows + y * line + 1, image_at(image, 0, y), line - 1);
    uLongf packed = compressBound(size);
    uint32_t *data = NEW(test_scope(), uint32_t, packed);
    ck_assert_int_eq(compress2((uint8_t *)(data + 1), &packed, rows, size, 1), Z_OK);
    data[0] = first ? 0 : htonl(file->sequence++);
    put_chunk(file, first ? "IDAT" : "fdAT", data + first, packed + (first ? 0 : 4));
}

static struct file *apng_end(struct apng *apng) {
    put_chunk(apng, "IEND", "", 0);
    struct file file = {"a.png", {apng->start, (size_t)(apng->end - apng->start)}};
    return scope_copy(test_scope(), &file, sizeof file);
}

/* Whether a pixel is made lighter. */
typedef bool change(int x, int y, int frame);

static struct file *animation_of(change *changes, int by, int zoom) {
    struct apng file = apng_start(SIDE, SIDE, FRAMES);
    struct image *image = image_create(test_scope(), SIDE, SIDE);
    for (int frame = 0; frame < FRAMES; frame++) {
        rect_each (x, y, image_rect(image))
            *image_at(image, x, y) =
                rgba(x / zoom, y / zoom, changes(x / zoom, y / zoom, frame) ? by : 0, 255);
        put_control(&file, image_rect(image), 0, 0);
        put_pixels(&file, image, frame == 0);
    }
    return apng_end(&file);
}

static struct comparison compared(change *changes, int by, int zoom, int tolerance) {
    return compare_renders(test_scope(), animation_of(changes, 0, zoom),
                           animation_of(changes, by, zoom), tolerance, &(double){0});
}

static struct rect tile;
static int tile_frame;

static bool in_tile(int x, int y, int frame) {
    return frame == tile_frame && rect_holds(tile, x, y);
}

static bool in_noise(int x, int y, int frame) {
    return (x * 7 + y * 13 + frame * 5) % 199 == 0 || (y == 5 && x < 6);
}

static bool in_tile_or_noise(int x, int y, int frame) {
    return in_tile(x, y, frame) || (y > 60 && in_noise(x, y, frame));
}

static bool in_small_thing(int x, int y, int frame) {
    (void)frame;
    return rect_holds((struct rect){30, 41, 3, 3}, x, y);
}

START_TEST(a_faint_tile_in_one_frame_is_found_anywhere_among_noise) {
    tile = (struct rect){_i * 11 % 89, _i * 5 % 44, 8, 8};
    tile_frame = _i % FRAMES;
    struct comparison found = compared(in_tile_or_noise, 3, 1, 2);
    ck_assert(!comparison_is_same(&found));
    ck_assert_mem_eq(&found.bounds, &tile, sizeof tile);
    ck_assert_uint_eq(found.changed, 64);
    ck_assert_uint_eq(found.worst_changed, 64);
    ck_assert_uint_eq(found.worst_frame, tile_frame);
    ck_assert_uint_gt(found.ignored, 0);
}
END_TEST

START_TEST(lone_pixels_and_short_runs_count_only_when_exact) {
    struct comparison loose = compared(in_noise, 200, _i, 2), exact = compared(in_noise, 1, _i, 0);
    ck_assert(comparison_is_same(&loose));
    ck_assert_uint_gt(exact.changed, 0);
    ck_assert_uint_eq(exact.changed, loose.ignored);
}
END_TEST

static struct line {
    uint32_t seed;
    int length;
    bool winds;
} line;

/* Across or down, in one frame. One that winds steps aside at random. */
static bool in_line(int x, int y, int frame) {
    int along = (line.seed & 1 ? x : y) - (int)(line.seed % 13), aside = 12;
    if (frame != (int)(line.seed % FRAMES) || along < 0 || along >= line.length)
        return false;
    for (int i = 0; i < along && line.winds; i++)
        aside += (int)(random_mix(line.seed, (uint32_t)i) % 3) - 1;
    return (line.seed & 1 ? y : x) == aside;
}

static int found_of(struct line drawn, int by, int zoom) {
    line = drawn;
    return (int)compared(in_line, by, zoom, 2).changed / (zoom * zoom);
}

START_TEST(a_line_of_eight_pixels_is_a_change_and_one_of_seven_is_not) {
    uint32_t seed = (uint32_t)_i;
    int zoom = 1 + _i / 2 % 3;
    ck_assert_int_eq(found_of((struct line){seed, 8, _i > 11}, 3, zoom), 8);
    ck_assert_int_eq(found_of((struct line){seed, 7, _i > 11}, 200, zoom), 0);
}
END_TEST

START_TEST(a_small_thing_is_found_because_it_stays) {
    ck_assert_uint_eq(compared(in_small_thing, 3, 1, 2).worst_changed, 9);
    ck_assert_uint_eq(compared(in_small_thing, 2, 1, 2).changed, 0);
}
END_TEST

static struct image *flat(int width, pixel color) {
    struct image *image = image_create(test_scope(), width, 1);
    for (int x = 0; x < width; x++)
        image->pixels[x] = color;
    return image;
}

/* Red, then translucent blue on the second pixel, then white on the first. */
static struct file *layers(int disposal, int blend, bool hidden_still) {
    struct apng file = apng_start(2, 1, 3);
    if (hidden_still)
        put_pixels(&file, flat(2, PIXEL_BLACK), true);
    put_control(&file, (struct rect){0, 0, 2, 1}, 0, 0);
    put_pixels(&file, flat(2, rgba(255, 0, 0, 255)), !hidden_still);
    put_control(&file, (struct rect){1, 0, 1, 1}, disposal, blend);
    put_pixels(&file, flat(1, rgba(0, 0, 255, 51)), false);
    put_control(&file, (struct rect){0, 0, 1, 1}, 0, 0);
    put_pixels(&file, flat(1, PIXEL_WHITE), false);
    return apng_end(&file);
}

START_TEST(every_blend_and_disposal_plays) {
    int disposal = _i % 3, blend = _i / 3 % 2;
    pixel red = rgba(255, 0, 0, 255), second = blend ? rgba(204, 0, 51, 255) : rgba(0, 0, 255, 51);
    const pixel left_over = disposal == DISPOSAL_KEEP    ? second
                            : disposal == DISPOSAL_CLEAR ? 0
                                                         : red;
    const pixel expected[3][2] = {{red, red}, {red, second}, {PIXEL_WHITE, left_over}};
    struct player player =
        player_create(test_scope(), clip_read(test_scope(), layers(disposal, blend, _i / 6)));
    for (int frame = 0; frame < 3; frame++) {
        players_advance(test_scope(), &player, 1);
        for (int x = 0; x < 2; x++)
            ck_assert_uint_eq(player.canvas->pixels[x], expected[frame][x]);
    }
    ck_assert_double_eq_tol(clip_duration(player.clip), 0.3, 1e-9);
}
END_TEST

static void compare_with_sound(struct scope *scope, void *file) {
    compare_renders(scope, layers(2, 1, false), file, 0, &(double){0});
}

START_TEST(a_file_cut_anywhere_is_refused) {
    struct file *file = layers(2, 1, false);
    while (file->bytes.size--)
        ck_assert_int_eq(test_failure(compare_with_sound, file).code, ERROR_BAD_IMAGE);
}
END_TEST

START_TEST(frames_keep_to_the_canvas_and_the_limits) {
    static const struct {
        int side, frames, x;
        enum error_code code;
    } cases[] = {{2, 1, 2, ERROR_BAD_IMAGE},
                 {2, 1, -1, ERROR_BAD_IMAGE},
                 {40000, 1, 0, ERROR_TOO_LARGE},
                 {2, 3601, 0, ERROR_TOO_LARGE},
                 {10000, 100, 0, ERROR_TOO_LARGE}};
    struct apng file = apng_start(cases[_i].side, cases[_i].side, cases[_i].frames);
    for (int frame = 0; frame < cases[_i].frames; frame++) {
        put_control(&file, (struct rect){cases[_i].x, 0, 1, 1}, 0, 0);
        put_pixels(&file, flat(1, PIXEL_WHITE), frame == 0);
    }
    ck_assert_int_eq(test_failure(compare_with_sound, apng_end(&file)).code, cases[_i].code);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("compare");
    tcase_add_loop_test(tests, a_faint_tile_in_one_frame_is_found_anywhere_among_noise, 0, 16);
    tcase_add_loop_test(tests, lone_pixels_and_short_runs_count_only_when_exact, 1, 5);
    tcase_add_loop_test(tests, a_line_of_eight_pixels_is_a_change_and_one_of_seven_is_not, 0, 24);
    tcase_add_test(tests, a_small_thing_is_found_because_it_stays);
    tcase_add_loop_test(tests, every_blend_and_disposal_plays, 0, 12);
    tcase_add_test(tests, a_file_cut_anywhere_is_refused);
    tcase_add_loop_test(tests, frames_keep_to_the_canvas_and_the_limits, 0, 5);
    Suite *suite = suite_create("compare");
    suite_add_tcase(suite, tests);
    return suite;
}
