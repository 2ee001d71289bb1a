/* Pictures from files, in whatever format their content shows. */
#pragma once

#include "api/files/bundle.h"

/* True also for the formats that are known but not read. */
bool is_image(struct bytes bytes);

const struct image *image_decode(struct scope *scope, const struct file *file);
