/* A page that shows a folder's run. It needs no script and no network. */
#pragma once

#include "server/batch/manifest.h"

#define GALLERY_NAME "index.html"

const char *gallery_text(struct scope *scope, const struct manifest *manifest);
