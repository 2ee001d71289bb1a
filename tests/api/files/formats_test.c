/* JPEG, GIF and WebP files, written by their libraries' encoders. */
#include "api/files/bytes.h"
#include "api/files/image.h"
#include "render/base/random.h"
#include "tests/support/frames.h"
#include "tests/support/png_file.h"

#include <stdio.h>
#include <stdlib.h>

#include <gif_lib.h>
#include <jpeglib.h>
#include <webp/encode.h>

static const pixel orange = 0xff2080f0;

static const struct image *decode(struct bytes bytes) {
    return image_decode(test_scope(), &(struct file){"named.png", bytes});
}

static void try_decode(struct scope *scope, void *bytes) {
    image_decode(scope, &(struct file){"named.png", *(struct bytes *)bytes});
}

/* 16 by 8 pixels of one sample. */
static struct bytes jpeg_file(J_COLOR_SPACE space, pixel sample, bool progressive) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    uint8_t *data = NULL;
    unsigned long size = 0;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &data, &size);
    jpeg.image_width = 16;
    jpeg.image_height = 8;
    jpeg.in_color_space = space;
    jpeg.input_components = space == JCS_GRAYSCALE ? 1 : 4;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, 100, TRUE);
    if (progressive)
        jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    JSAMPROW row = (JSAMPROW)test_image(16, 1, sample)->pixels;
    while (jpeg.next_scanline < jpeg.image_height)
        jpeg_write_scanlines(&jpeg, &row, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    scope_defer(test_scope(), free, data);
    return (struct bytes){data, size};
}

static const struct {
    J_COLOR_SPACE space;
    pixel sample, expected;
} jpegs[] = {
    {JCS_EXT_RGBX, 0xff2080f0, 0xff2080f0},
    {JCS_GRAYSCALE, 0x40404040, 0xff404040},
    {JCS_CMYK, 0x802080f0, 0xff104078},
};

START_TEST(a_jpeg_of_any_colour_space_is_read) {
    for (int progressive = 0; progressive < 2; progressive++) {
        const struct image *image =
            decode(jpeg_file(jpegs[_i].space, jpegs[_i].sample, progressive));
        ck_assert_int_le(test_difference(image, test_image(16, 8, jpegs[_i].expected)).most, 1);
    }
}
END_TEST

/* On 20 by 20 pixels. The first frame is random and is also put in `expected`; a second follows. */
static struct bytes gif_file(uint32_t seed, struct image *expected) {
    static GifColorType colors[] = {{1, 2, 3}, {200, 0, 0}, {0, 200, 0}, {0, 0, 200}};
    static const pixel shown[] = {0, 0xff0000c8, 0xff00c800, 0xffc80000};
    const char *path = test_write_text(test_folder(), "t.gif", "");
    GifFileType *gif = EGifOpenFileName(path, false, NULL);
    gif->SWidth = gif->SHeight = 20;
    gif->SColorResolution = 8;
    gif->SColorMap = GifMakeMapObject(4, colors);
    struct rect area = {(int)seed % 3, (int)seed % 2, 1 + (int)seed % 17, 1 + (int)seed * 7 % 19};
    for (int index = 0; index < 2; index++) {
        SavedImage *frame = GifMakeSavedImage(gif, NULL);
        frame->ImageDesc = (GifImageDesc){area.x, area.y, area.width, area.height, seed / 2 % 2};
        frame->RasterBits = calloc(rect_area(area), 1);
        EGifGCBToSavedExtension(&(GraphicsControlBlock){.TransparentColor = index}, gif, index);
    }
    rect_each (x, y, area) {
        uint8_t index = random_at(seed, x, y) % 4;
        gif->SavedImages[0].RasterBits[rect_index(area, x, y)] = index;
        *image_at(expected, x, y) = shown[index];
    }
    /* EGifSpew frees the file, but not its frames or the palette that it replaces by a copy. */
    GifFileType parts = *gif;
    ck_assert_int_eq(EGifSpew(gif), GIF_OK);
    GifFreeSavedImages(&parts);
    GifFreeMapObject(parts.SColorMap);
    return test_read(path);
}

static struct bytes webp_file(const struct image *image) {
    uint8_t *data = NULL;
    size_t size = WebPEncodeLosslessRGBA((const uint8_t *)image->pixels, image->width,
                                         image->height, image->width * 4, &data);
    scope_defer(test_scope(), WebPFree, data);
    return (struct bytes){data, size};
}

START_TEST(random_gifs_and_webps_come_back) {
    for (uint32_t seed = 0; seed < 24; seed++) {
        struct image *expected = test_image(20, 20, 0);
        assert_same_image(decode(gif_file(seed, expected)), expected);
        assert_same_image(decode(webp_file(expected)), expected);
    }
}
END_TEST

START_TEST(an_animated_webp_gives_its_first_frame) {
    const char *folder = test_folder(), *path = scope_format(test_scope(), "%s/a.webp", folder);
    test_write(folder, "1.png", test_png_of_positions(6, 4));
    pixel later[6 * 4] = {orange};
    test_write(folder, "2.png", test_png_file((struct png_recipe){6, 4, 6, 8, false, later}));
    ck_assert_int_eq(TEST_RUN("ffmpeg", "-i", scope_format(test_scope(), "%s/%%d.png", folder),
                              "-c:v", "libwebp_anim", "-lossless", "1", "-pix_fmt", "bgra", path)
                         .status,
                     0);
    struct bytes file = test_read(path);
    ck_assert_ptr_nonnull(memmem(file.data, file.size, "ANMF", 4));
    assert_same_image(decode(file), decode(test_png_of_positions(6, 4)));
}
END_TEST

START_TEST(a_cut_is_refused) {
    struct image *image = test_image(20, 20, 0);
    struct bytes files[] = {gif_file(50, image), webp_file(image),
                            jpeg_file(JCS_EXT_RGBX, orange, false)};
    size_t needed[] = {files[0].size / 2, files[1].size - 1, files[2].size - 2};
    for (size_t size = 0; size < needed[_i]; size++)
        ck_assert_int_eq(test_failure(try_decode, &(struct bytes){files[_i].data, size}).code,
                         ERROR_BAD_IMAGE);
}
END_TEST

static void decode_late(struct scope *scope, void *bytes) {
    image_decode_after(scope, &(struct file){"t", *(struct bytes *)bytes}, (512 << 20) - 100);
}

START_TEST(all_images_share_one_limit) {
    struct image *image = test_image(20, 20, 0);
    struct bytes files[] = {gif_file(1, image), webp_file(image),
                            jpeg_file(JCS_EXT_RGBX, orange, false), test_png_of_positions(20, 20)};
    assert_contains(test_failure(decode_late, &files[_i]).detail, "\"art\"");
}
END_TEST

static void decode_file(struct scope *scope, void *file) {
    image_decode(scope, file);
}

START_TEST(formats_that_are_not_read_are_named) {
    assert_contains(test_failure(decode_file, &(struct file){"a.png", bytes_of("BM6")}).detail,
                    "BMP");
    assert_contains(test_failure(decode_file, &(struct file){"a.Tga", BYTES("\0\0\2")}).detail,
                    "TGA");
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("formats");
    tcase_add_loop_test(tests, a_jpeg_of_any_colour_space_is_read, 0, COUNT(jpegs));
    tcase_add_test(tests, random_gifs_and_webps_come_back);
    tcase_add_test(tests, an_animated_webp_gives_its_first_frame);
    tcase_add_loop_test(tests, a_cut_is_refused, 0, 3);
    tcase_add_loop_test(tests, all_images_share_one_limit, 0, 4);
    tcase_add_test(tests, formats_that_are_not_read_are_named);
    Suite *suite = suite_create("formats");
    suite_add_tcase(suite, tests);
    return suite;
}
