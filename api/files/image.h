/* Pictures from files, in whatever format their content shows. */
#pragma once

#include "api/files/bundle.h"

/* True also for the formats that are known but not read. */
bool is_image(struct bytes bytes);
/* Such as "PNG"; NULL for what is no image. */
const char *image_format_name(struct bytes bytes);

/* Fails, naming the format, if the file is a picture of a kind that is not read. */
void image_check_format(struct scope *scope, const struct file *file);

const struct image *image_decode(struct scope *scope, const struct file *file);
/* The same for a request that has decoded `art` pixels already. */
const struct image *image_decode_after(struct scope *scope, const struct file *file, double art);
