#include "tests/support/png_file.h"

#include "tests/support/suite.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>

static void set_palette(png_structp png, png_infop info, int count) {
    png_color colors[256];
    png_byte alphas[256];
    for (int i = 0; i < count; i++) {
        colors[i] = (png_color){(png_byte)i, (png_byte)(2 * i), (png_byte)(3 * i)};
        alphas[i] = (png_byte)(255 - i);
    }
    png_set_PLTE(png, info, colors, count);
    png_set_tRNS(png, info, alphas, count, NULL);
}

struct bytes test_png_file(struct png_recipe recipe) {
    char *data = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&data, &size);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    png_set_IHDR(png, info, recipe.width, recipe.height, recipe.depth, recipe.color_type,
                 recipe.interlaced, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_gAMA(png, info, 1);
    if (recipe.color_type == PNG_COLOR_TYPE_PALETTE)
        set_palette(png, info, 1 << recipe.depth);
    png_write_info(png, info);
    for (int passes = png_set_interlace_handling(png); passes > 0; passes--)
        for (int y = 0; y < recipe.height; y++)
            png_write_row(png, (png_const_bytep)recipe.samples + y * png_get_rowbytes(png, info));
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    fclose(stream);
    scope_defer(test_scope(), free, data);
    return (struct bytes){(const uint8_t *)data, size};
}

struct bytes test_png_of_positions(int width, int height) {
    struct image *image = image_create(test_scope(), width, height);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            *image_at(image, x, y) = rgba(x % 256, y % 256, 0, 255);
    return test_png_file(
        (struct png_recipe){width, height, PNG_COLOR_TYPE_RGBA, 8, false, image->pixels});
}
