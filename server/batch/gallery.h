/* A page that shows a folder's run. It needs no script and no network. */
#pragma once

#include "api/output/result.h"
#include "server/batch/manifest.h"

#define GALLERY_NAME "index.html"

/* Whether it is an APNG too heavy for a page of many. */
bool gallery_needs_video(struct scope *scope, const struct result *result);

const char *gallery_text(struct scope *scope, const struct manifest *manifest);
