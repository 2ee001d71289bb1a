/* The pictures that this process decoded last, by their files' content. For one thread. */
#pragma once

#include "api/files/image.h"

/* As `image_decode_after`. The picture is shared, and lasts at least as long as `scope`. */
const struct image *image_cache_decode(struct scope *scope, const struct file *file, double art);
