/* The whole pipeline, from a request to bytes. A process has at most one engine, on one thread. */
#pragma once

#include "api/output/result.h"
#include "api/scene/catalog.h"
#include "api/scene/request.h"
#include "render/gl/device.h"

struct engine;

struct engine_options {
    int device;
    struct bundle *plugins; /* as in api/scene/plugins.h, or NULL; must outlive the engine */
};

/*
 * Lives as long as the scope. Fails with ERROR_NO_DEVICE if a GPU or a numbered device cannot be
 * had, and with ERROR_BAD_EFFECT if a plugin is broken. Otherwise GL starts with the first water.
 */
struct engine *engine_create(struct scope *scope, const struct engine_options *options);

/* Draws with every style, so that no request waits for a style's own shaders. */
void engine_warm(struct scope *scope, struct engine *engine);

/*
 * An export if the request has a target. The result lives in `scope`, which is the request's own.
 * A failure leaves the engine usable.
 */
struct result engine_render(struct scope *scope, struct engine *engine,
                            const struct request *request);

/*
 * The same bytes, but sooner if the last request was this still with other uniforms. `upload` is a
 * child of `scope` that holds the request and its files. The engine may take it, to keep it until
 * the next render or engine_forget.
 */
struct result engine_render_keeping(struct scope *scope, struct engine *engine,
                                    const struct request *request, struct scope *upload);
/* Frees what that has kept. */
void engine_forget(struct engine *engine);
/* Frees what the renderer still holds of the last render. */
void engine_rest(struct scope *scope, struct engine *engine);

/* The report of api/inspect.h as a body. It needs no renderer. */
struct result catalog_inspect(struct scope *scope, const struct catalog *catalog,
                              const struct request *request);
struct result engine_inspect(struct scope *scope, struct engine *engine,
                             const struct request *request);

/* As GL names it, such as "llvmpipe (LLVM 15.0.6, 256 bits)". NULL until GL has started. */
const char *engine_renderer(const struct engine *engine);
struct shader_counts engine_shader_counts(const struct engine *engine);
