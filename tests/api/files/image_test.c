#include "api/files/image.h"

#include "api/files/bytes.h"
#include "api/files/image_cache.h"
#include "render/base/limits.h"
#include "render/base/random.h"
#include "tests/support/png_file.h"
#include "tests/support/suite.h"

#include <png.h>

static const struct image *decode(struct bytes bytes) {
    return image_decode(test_scope(), &(struct file){"t.png", bytes});
}

static void try_decode(struct scope *scope, void *bytes) {
    (void)scope;
    decode(*(struct bytes *)bytes);
}

static const struct {
    int color_type, depth;
    uint8_t samples[8];
    pixel expected;
} kinds[] = {
    {PNG_COLOR_TYPE_GRAY, 1, {0x80}, 0xffffffff},
    {PNG_COLOR_TYPE_GRAY, 4, {0x50}, 0xff555555},
    {PNG_COLOR_TYPE_GRAY_ALPHA, 8, {0x40, 0x80}, 0x80404040},
    {PNG_COLOR_TYPE_PALETTE, 2, {0xc0}, 0xfc090603},
    {PNG_COLOR_TYPE_RGB, 8, {0x10, 0x40, 0x80}, 0xff804010},
    {PNG_COLOR_TYPE_RGB, 16, {0x10, 0x10, 0x40, 0x40, 0x80, 0x80}, 0xff804010},
    {PNG_COLOR_TYPE_RGBA, 16, {1, 1, 2, 2, 3, 3, 4, 4}, 0x04030201},
};

START_TEST(samples_are_taken_as_stored) {
    struct png_recipe recipe = {
        1, 1, kinds[_i].color_type, kinds[_i].depth, false, kinds[_i].samples};
    ck_assert_uint_eq(decode(test_png_file(recipe))->pixels[0], kinds[_i].expected);
}
END_TEST

START_TEST(random_pictures_come_back) {
    for (uint32_t seed = 0; seed < 40; seed++) {
        pixel pixels[19 * 19];
        for (uint32_t i = 0; i < COUNT(pixels); i++)
            pixels[i] = random_mix(seed, i);
        int width = 1 + (int)(pixels[0] % 19), height = 1 + (int)(pixels[1] % 19);
        const struct image *image = decode(test_png_file(
            (struct png_recipe){width, height, PNG_COLOR_TYPE_RGBA, 8, seed % 2, pixels}));
        ck_assert(image->width == width && image->height == height);
        ck_assert_mem_eq(image->pixels, pixels, sizeof(pixel) * width * height);
    }
}
END_TEST

START_TEST(a_cut_in_the_pixels_or_before_is_refused) {
    const size_t end_chunk = 12;
    struct bytes whole = test_png_of_positions(5, 5);
    for (size_t size = 0; size < whole.size - end_chunk; size++)
        ck_assert_int_eq(test_failure(try_decode, &(struct bytes){whole.data, size}).code,
                         ERROR_BAD_IMAGE);
}
END_TEST

START_TEST(a_picture_past_the_limit_is_refused) {
    struct bytes bytes = test_png_of_positions(40000, 1);
    ck_assert_int_eq(test_failure(try_decode, &bytes).code, ERROR_TOO_LARGE);
}
END_TEST

START_TEST(a_picture_of_many_blocks_comes_back) {
    for (int height = 256; height < 516; height += height == 258 ? 256 : 1) {
        uint8_t *samples = NEW(test_scope(), uint8_t, 254 * (size_t)height);
        for (int i = 0; i < 254 * height; i++)
            samples[i] = (uint8_t)random_mix(1, (uint32_t)i % 999);
        const struct image *image = decode(test_png_file(
            (struct png_recipe){254, height, PNG_COLOR_TYPE_GRAY, 8, false, samples}));
        int wrong = 0;
        for (int i = 0; i < 254 * height; i++)
            wrong += channel_of(image->pixels[i], 0) != samples[i];
        ck_assert_int_eq(wrong, 0);
    }
}
END_TEST

START_TEST(a_changed_byte_in_the_pixels_is_refused) {
    struct bytes bytes = test_png_of_positions(5, 5);
    uint8_t *end = (uint8_t *)memmem(bytes.data, bytes.size, "IEND", 4) - 4;
    for (uint8_t *at = (uint8_t *)memmem(bytes.data, bytes.size, "IDAT", 4) + 4; at < end; at++) {
        *at ^= 1;
        assert_contains(test_failure(try_decode, &bytes).detail, "damaged PNG");
        *at ^= 1;
    }
}
END_TEST

static const struct image *cached(struct scope *scope, struct bytes bytes) {
    bytes.data = scope_copy(scope, bytes.data, bytes.size);
    return image_cache_decode(scope, &(struct file){"t.png", bytes}, 0);
}

START_TEST(a_cached_picture_outlasts_its_request_and_its_eviction) {
    struct bytes png = test_png_of_positions(5, 5);
    struct scope *request = scope_create();
    const struct image *first = cached(request, png);
    scope_destroy(request);
    ck_assert_ptr_eq(cached(test_scope(), png), first);
    /* Evicted once by the number of pictures, and once by their size. */
    int count = _i ? 9 : 300, height = _i ? 1024 : 1, width = _i ? 1024 : 1;
    for (int i = 0; i < count; i++)
        ck_assert_int_eq(cached(test_scope(), test_png_of_positions(width + i, height))->width,
                         width + i);
    const struct image *again = cached(test_scope(), png);
    ck_assert_ptr_ne(again, first);
    ck_assert_mem_eq(again->pixels, first->pixels, 25 * sizeof(pixel));
}
END_TEST

static void decode_past_the_limit(struct scope *scope, void *bytes) {
    image_cache_decode(scope, &(struct file){"t.png", *(struct bytes *)bytes},
                       (double)limit_value(LIMIT_ART));
}

START_TEST(a_cached_picture_counts_as_art) {
    struct bytes png = test_png_of_positions(5, 5);
    cached(test_scope(), png);
    ck_assert_int_eq(test_failure(decode_past_the_limit, &png).code, ERROR_TOO_LARGE);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("image");
    tcase_add_loop_test(tests, samples_are_taken_as_stored, 0, COUNT(kinds));
    tcase_add_test(tests, random_pictures_come_back);
    tcase_add_test(tests, a_cut_in_the_pixels_or_before_is_refused);
    tcase_add_test(tests, a_picture_past_the_limit_is_refused);
    tcase_add_test(tests, a_picture_of_many_blocks_comes_back);
    tcase_add_test(tests, a_changed_byte_in_the_pixels_is_refused);
    tcase_add_loop_test(tests, a_cached_picture_outlasts_its_request_and_its_eviction, 0, 2);
    tcase_add_test(tests, a_cached_picture_counts_as_art);
    Suite *suite = suite_create("image");
    suite_add_tcase(suite, tests);
    return suite;
}
