/* Rendering on a service rather than in this process, which then needs no GL. */
#pragma once

#include "api/engine.h"

/*
 * A text that changes whenever the service at `url` may answer otherwise: with its program, its
 * plugins, its assets or its renderer.
 */
const char *remote_version(struct scope *scope, const char *url);

/* Declares what the service's plugins do, but draws nothing. */
const struct catalog *remote_catalog(struct scope *scope, const char *url);

/*
 * What `engine_render` gives, or the error that it fails with, from the service at `url`. Reads the
 * scene here to learn which files to send, so `request->files` holds them afterwards. `catalog`
 * need not have the service's plugins. The result lives in `scope`.
 */
struct result remote_render(struct scope *scope, const char *url, const struct request *request,
                            const struct catalog *catalog);
