/* Small PNG files for tests to read. */
#pragma once

#include "render/base/image.h"

struct png_recipe {
    int width, height;
    int color_type, depth; /* as libpng names them */
    bool interlaced;
    const void *samples; /* packed rows */
};

/* Has a gamma of 1, which a reader must ignore. Palette entry i is (i, 2i, 3i) with alpha 255 - i.
 */
struct bytes test_png_file(struct png_recipe recipe);

/* The pixel at (x, y) is rgba(x, y, 0, 255), so that a test can tell where one came from. */
struct bytes test_png_of_positions(int width, int height);
