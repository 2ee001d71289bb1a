/* A page that shows a folder's run. It needs no script and no network. */
#pragma once

#include "server/batch/manifest.h"

#define GALLERY_NAME "index.html"

/* Fails if there is a file at `path` that is not a gallery. */
void gallery_check(struct scope *scope, const char *path);

const char *gallery_text(struct scope *scope, const struct manifest *manifest);
