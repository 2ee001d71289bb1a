#include "api/engine.h"

#include "api/scene/read.h"
#include "api/trial.h"
#include "render/encode/png.h"
#include "render/frames/reel.h"

#include <malloc.h>

enum {
    REUSED_BYTES = 32 << 20
};

struct engine {
    struct catalog *catalog;
    struct renderer *renderer;
};

static const struct encoder *const encoders[] = {
    [FORMAT_APNG] = &png_encoder,
    [FORMAT_PNG] = &png_encoder,
};

struct engine *engine_create(struct scope *scope, const struct engine_options *options) {
    /* Fresh pages cost as much as painting them, so a small render reuses the last one's. */
    mallopt(M_MMAP_THRESHOLD, REUSED_BYTES / 2);
    mallopt(M_TRIM_THRESHOLD, REUSED_BYTES);
    struct engine *engine = NEW(scope, struct engine, 1);
    engine->catalog = catalog_create_with(scope, options->plugins);
    engine->renderer = renderer_create(scope, options->device);
    plugins_try(scope, engine->catalog, engine->renderer->programs);
    return engine;
}

static struct result render(struct scope *scope, struct engine *engine,
                            const struct request *request) {
    const struct scene *scene = scene_read(scope, engine->catalog, request);
    const struct encoder *encoder = encoders[scene->output.format];
    struct pieces pieces = reel_run(scope, engine->renderer, stage_prepare(scope, scene), encoder);
    return (struct result){encoder->media_type, pieces.items, pieces.count};
}

struct attempt {
    struct engine *engine;
    const struct request *request;
    struct result result;
};

static void attempt_render(struct scope *scope, void *context) {
    struct attempt *attempt = context;
    attempt->result = render(scope, attempt->engine, attempt->request);
}

/* The renderer and the sketch point into the scene without knowing what its file is called. */
struct result engine_render(struct scope *scope, struct engine *engine,
                            const struct request *request) {
    struct attempt attempt = {engine, .request = request};
    struct error error;
    if (scope_try(scope, attempt_render, &attempt, &error))
        return attempt.result;
    if (*error.file || !*error.pointer || !request->scene)
        fail_with(scope, &error);
    fail_at(scope, error.code, (struct place){request->scene->path, error.line, error.pointer},
            "%s", error.detail);
}

/* llvmpipe makes a program's machine code at its first draw, so compiling is not enough. */
static void warm(struct scope *scope, struct engine *engine, const char *style, const char *rows) {
    struct scope *scratch = scope_create_child(scope);
    struct override overrides[] = {
        {"tilemap.rows", rows},
        {"output.format", "png"},
        {"water.style", scope_format(scratch, "\"%s\"", style)},
    };
    struct request request = {.files = bundle_create(scratch),
                              .overrides = {overrides, COUNT(overrides), COUNT(overrides)}};
    engine_render(scratch, engine, &request);
    scope_destroy(scratch);
}

void engine_warm(struct scope *scope, struct engine *engine) {
    const char *style = NULL;
    json_t *preset = NULL;
    json_object_foreach (engine->catalog->styles, style, preset) {
        warm(scope, engine, style, "[\".~\"]");
        warm(scope, engine, style, "[\".~d~\"]"); /* a sprite in the water changes the program */
    }
}

const char *engine_renderer(const struct engine *engine) {
    return engine->renderer->name;
}

struct shader_counts engine_shader_counts(const struct engine *engine) {
    return engine->renderer->programs->counts;
}
