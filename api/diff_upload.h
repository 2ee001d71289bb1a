#pragma once

#include "api/engine.h"

/*
 * A diff of the parts `before` and `after`, with the options `tolerance`, `format` and `render`.
 * Scenes may use the folder `assets`, which may be NULL.
 */
struct result diff_upload(struct scope *scope, struct engine *engine, const char *assets,
                          const struct upload *upload);
