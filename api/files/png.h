#pragma once

#include "api/files/bundle.h"

/* The samples as stored, with no gamma or colour profile applied, as map editors take them. */
const struct image *png_decode(struct scope *scope, const struct file *file);
