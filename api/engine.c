#include "api/engine.h"

#include "api/export/export.h"
#include "api/inspect.h"
#include "api/output/encode.h"
#include "api/plugin_check.h"
#include "api/scene/read.h"
#include "render/base/log.h"
#include "render/base/memory.h"

enum {
    MOST_KEPT_BYTES = 128 << 20
};

/*
 * The last still, with all that was prepared for it. While a slider moves, the next request differs
 * only in a uniform, and needs nothing but shading and encoding.
 */
struct kept_still {
    struct scope *scope; /* owns the rest; NULL if there is no still to keep */
    struct request request;
    size_t upload_count; /* the files that came with the request */
    const char *key;
    const struct scene *scene;
    struct render_setup *setup;
    size_t size; /* in bytes; 0 until it is first kept */
};

struct engine {
    struct catalog *catalog;
    struct renderer *renderer;
    struct kept_still kept;
};

void engine_forget(struct engine *engine) {
    scope_destroy(engine->kept.scope);
    engine->kept = (struct kept_still){0};
}

void engine_rest(struct scope *scope, struct engine *engine) {
    renderer_release_textures(scope, engine->renderer);
}

static void forget(void *engine) {
    engine_forget(engine);
}

/*
 * Moves the kept still to `wanted` with the uniforms of `root`, if it has the same files and key.
 * It then ends with `scope`, unless it is kept again. Either way, the engine is left with none.
 */
static bool take_kept(struct scope *scope, struct engine *engine, struct kept_still *wanted,
                      const struct cursor *root) {
    struct kept_still last = engine->kept;
    if (!last.scope)
        return false;
    engine->kept = (struct kept_still){0};
    scope_move(last.scope, scope);
    bool fits = wanted->scope &&
                strcmp(last.key, scene_reuse_key(engine->catalog, root, last.scene)) == 0 &&
                last.upload_count == wanted->upload_count &&
                bundle_repeats(wanted->request.files, last.request.files, last.request.scene) &&
                scene_update_uniforms(last.scene, engine->catalog, root);
    if (fits)
        *wanted = last;
    else
        scope_destroy(last.scope);
    return fits;
}

struct engine *engine_create(struct scope *scope, const struct engine_options *options) {
    memory_keep_freed();
    struct engine *engine = NEW(scope, struct engine, 1);
    engine->catalog = catalog_create_with(scope, options->plugins);
    engine->renderer = renderer_create_idle(scope, options->device);
    /* A device that was asked for by name, and is not there, is an error whatever the scene. */
    if (options->device != DEVICE_AUTO && options->device != DEVICE_CPU)
        renderer_start(scope, engine->renderer);
    scope_defer(scope, forget, engine);
    plugins_check(scope, engine->catalog, engine->renderer);
    return engine;
}

struct engine_call {
    const struct catalog *catalog;
    struct engine *engine;
    const struct request *request;
    struct scope *upload; /* holds the request, and may be kept; or NULL */
    struct result result;
    struct error *error;
};

static void call_render(struct scope *scope, void *context) {
    struct engine_call *call = context;
    struct engine *engine = call->engine;
    double start = seconds_now();
    struct cursor root =
        scene_check(call->upload ? call->upload : scope, engine->catalog, call->request);
    struct kept_still still = {.request = *call->request,
                               .upload_count = bundle_count(call->request->files)};
    struct cursor output = cursor_key(&root, "output");
    if (call->upload && cursor_choice(&output, "format") == FORMAT_PNG &&
        cursor_number(&output, "max_bytes") == 0)
        still.scope = call->upload;
    bool is_prepared = take_kept(scope, engine, &still, &root);
    if (!is_prepared)
        still.scene = scene_build(engine->catalog, root);

    double read = seconds_now();
    if (still.scope && !is_prepared) {
        still.key = scene_reuse_key(engine->catalog, &root, still.scene);
        still.setup = render_setup_create(still.scope, engine->renderer, still.scene);
    }
    double preparing = still.scope && !is_prepared ? seconds_now() - read : 0;
    struct result result = still.setup ? render_setup_encode(scope, still.setup)
                                       : scene_encode(scope, engine->renderer, still.scene);
    preparing += result.times.prepare;
    result.guesses = bundle_guesses(still.request.files);
    if (still.scope && !is_prepared)
        still.size = scope_size(still.scope);
    if (still.scope && still.size <= MOST_KEPT_BYTES) {
        scope_move(still.scope, NULL);
        engine->kept = still;
    }
    result.times = (struct stage_times){read - start, preparing, seconds_now() - read - preparing};
    call->result = result;
}

static void call_export(struct scope *scope, void *context) {
    struct engine_call *call = context;
    export_check_target(scope, call->request->target);
    double start = seconds_now();
    struct cursor root = scene_check(scope, call->catalog, call->request);
    struct scene *scene = scene_build(call->catalog, root);
    double read = seconds_now();
    struct result result = scene_export(scope, call->engine->renderer, call->request, &root, scene);
    result.guesses = bundle_guesses(call->request->files);
    result.times.read = read - start;
    result.times.render = seconds_now() - read - result.times.prepare;
    call->result = result;
}

static void call_inspect(struct scope *scope, void *context) {
    struct engine_call *call = context;
    const char *text = json_write(scope, inspect(scope, call->catalog, call->request));
    call->result = result_of_text(scope, "application/json", text);
}

static void locate_in_project(struct scope *scope, void *context) {
    struct engine_call *call = context;
    project_locate(scope, request_project(scope, call->request), call->error);
}

/* Adds to an error what only the request knows, such as what the scene's file is called. */
static struct result run(struct scope *scope, void (*work)(struct scope *, void *),
                         struct engine_call call) {
    const struct request *request = call.request;
    struct error error;
    if (scope_try(scope, work, &call, &error))
        return call.result;
    bool lacks_map = error.code == ERROR_MISSING_KEY &&
                     (!*error.pointer || strcmp(error.pointer, "/tilemap") == 0);
    if (lacks_map && request->scenes.count)
        fail_at(scope, error.code, (struct place){.pointer = "/tilemap"},
                "There are %zu scenes: %s. Call one scene.json, or send it as the part \"scene\". "
                "For a map without them, give ?tilemap=PATH or --set tilemap=PATH.",
                request->scenes.count, names_join(scope, &request->scenes));
    if (lacks_map && request->maps.count > 1)
        fail_at(scope, error.code, (struct place){.pointer = "/tilemap"},
                "There are %zu maps: %s. Pick one, as in ?tilemap=%s or --set tilemap=%s.",
                request->maps.count, names_join(scope, &request->maps), request->maps.items[0],
                request->maps.items[0]);
    if (!*error.file && *error.pointer && request->scene)
        error_set_file(&error, request->scene->path);
    call.error = &error;
    if (strcmp(path_name(error.file), PROJECT_NAME) == 0)
        scope_try(scope, locate_in_project, &call, &(struct error){0});
    fail_with(scope, &error);
}

struct result engine_render(struct scope *scope, struct engine *engine,
                            const struct request *request) {
    return engine_render_keeping(scope, engine, request, NULL);
}

struct result engine_render_keeping(struct scope *scope, struct engine *engine,
                                    const struct request *request, struct scope *upload) {
    return run(scope, request->target ? call_export : call_render,
               (struct engine_call){engine->catalog, engine, request, upload});
}

struct result catalog_inspect(struct scope *scope, const struct catalog *catalog,
                              const struct request *request) {
    return run(scope, call_inspect, (struct engine_call){catalog, .request = request});
}

struct result engine_inspect(struct scope *scope, struct engine *engine,
                             const struct request *request) {
    return catalog_inspect(scope, engine->catalog, request);
}

/* llvmpipe makes a program's machine code at its first draw, so compiling is not enough. */
static void warm(struct scope *scope, struct engine *engine, const char *style, const char *rows) {
    struct scope *scratch = scope_create_child(scope);
    struct override overrides[] = {{"tilemap.rows", rows},
                                   {"output.format", "png"},
                                   {"water.style", scope_format(scratch, "\"%s\"", style)}};
    engine_render(
        scratch, engine,
        &(struct request){bundle_create(scratch), .overrides = {overrides, COUNT(overrides)}});
    scope_destroy(scratch);
}

/* The default style goes last, so that the cache drops it last. */
void engine_warm(struct scope *scope, struct engine *engine) {
    /* Something to reflect changes the program, and so does a sprite in the water. */
    static const char *const sketches[] = {"[\"T~\"]", "[\".~\"]", "[\".~d~\"]"};
    size_t room = CACHED_PROGRAMS / 2 - COUNT(sketches), count = 0;
    json_each_key (style, preset, engine->catalog->styles)
        if (count++ < room)
            warm(scope, engine, style, sketches[0]);
    for (size_t i = 0; i < COUNT(sketches); i++)
        warm(scope, engine, catalog_built_in_style(engine->catalog, "auto"), sketches[i]);
}

const char *engine_renderer(const struct engine *engine) {
    return engine->renderer->name;
}

struct shader_counts engine_shader_counts(const struct engine *engine) {
    return engine->renderer->name ? engine->renderer->programs->counts : (struct shader_counts){0};
}
