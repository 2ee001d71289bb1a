#include "api/engine.h"

#include "api/files/bytes.h"
#include "api/inspect.h"
#include "api/output/formats.h"
#include "api/output/produce.h"
#include "api/scene/read.h"
#include "api/scene/tuning.h"
#include "api/still.h"
#include "api/trial.h"
#include "render/base/log.h"

#include <malloc.h>

enum {
    REUSED_BYTES = 64 << 20
};

struct engine {
    struct catalog *catalog;
    struct renderer *renderer;
    struct kept_still kept;
};

void engine_forget(struct engine *engine) {
    still_forget(&engine->kept);
}

static void forget(void *engine) {
    engine_forget(engine);
}

struct engine *engine_create(struct scope *scope, const struct engine_options *options) {
    /* Fresh pages cost as much as painting them, so a small render reuses the last one's. */
    mallopt(M_MMAP_THRESHOLD, REUSED_BYTES / 2);
    mallopt(M_TRIM_THRESHOLD, REUSED_BYTES);
    struct engine *engine = NEW(scope, struct engine, 1);
    engine->catalog = catalog_create_with(scope, options->plugins);
    engine->renderer = renderer_create(scope, options->device);
    scope_defer(scope, forget, engine);
    plugins_try(scope, engine->catalog, engine->renderer->programs);
    return engine;
}

struct attempt {
    const struct catalog *catalog;
    struct engine *engine;
    const struct request *request;
    struct scope *upload; /* holds the request, and may be kept; or NULL */
    struct result result;
};

static const char *name_rules(struct scope *scope, const struct product *product, size_t count) {
    struct text rules = {.scope = scope};
    for (size_t i = 0; i < count; i++)
        text_add(&rules, "%s%s", i ? ", " : "", rule_name(product->rules[i]));
    return rules.size ? text_string(&rules) : "off";
}

static struct result result_of(struct scope *scope, const struct scene *scene,
                               const struct product *product) {
    return (struct result){.media_type = encoder_for(scene->output.format)->media_type,
                           .pieces = product->pieces,
                           .water = name_rules(scope, product, scene->bodies.count),
                           .dry = scene->bodies.count && !product->has_water,
                           .reduced = product->reduced};
}

static void attempt_render(struct scope *scope, void *context) {
    struct attempt *attempt = context;
    struct engine *engine = attempt->engine;
    double start = seconds_now();
    struct cursor root =
        scene_check(attempt->upload ? attempt->upload : scope, engine->catalog, attempt->request);
    struct kept_still still = {.request = *attempt->request,
                               .upload_count = bundle_count(attempt->request->files)};
    if (attempt->upload && still_is_keepable(&root)) {
        still.scope = attempt->upload;
        still.outline = scene_outline(engine->catalog, &root);
    }
    bool is_prepared = still_take(scope, &engine->kept, &still, engine->catalog, &root);
    if (!is_prepared)
        still.scene = scene_build(engine->catalog, root);

    double read = seconds_now();
    const struct encoder *encoder = encoder_for(still.scene->output.format);
    struct product product =
        is_prepared ? produce_again(scope, still.setup, encoder)
                    : produce(scope, still.scope, engine->renderer, still.scene, encoder);
    attempt->result = result_of(scope, still.scene, &product);
    attempt->result.guesses = bundle_guesses(still.request.files);
    if (!is_prepared)
        still.setup = product.setup;
    if (still.setup)
        still_keep(&engine->kept, &still);
    attempt->result.times = (struct stage_times){read - start, product.preparing,
                                                 seconds_now() - read - product.preparing};
}

static void attempt_inspect(struct scope *scope, void *context) {
    struct attempt *attempt = context;
    const char *text = json_write(scope, inspect(scope, attempt->catalog, attempt->request));
    attempt->result = (struct result){"application/json", pieces_of(scope, bytes_of(text))};
}

/* Adds to an error what only the request knows, such as what the scene's file is called. */
static struct result run(struct scope *scope, void (*work)(struct scope *, void *),
                         struct attempt attempt) {
    const struct request *request = attempt.request;
    struct error error;
    if (scope_try(scope, work, &attempt, &error))
        return attempt.result;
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
    fail_with(scope, &error);
}

struct result engine_render(struct scope *scope, struct engine *engine,
                            const struct request *request) {
    return engine_render_keeping(scope, engine, request, NULL);
}

struct result engine_render_keeping(struct scope *scope, struct engine *engine,
                                    const struct request *request, struct scope *upload) {
    return run(scope, attempt_render, (struct attempt){engine->catalog, engine, request, upload});
}

struct result catalog_inspect(struct scope *scope, const struct catalog *catalog,
                              const struct request *request) {
    return run(scope, attempt_inspect, (struct attempt){catalog, .request = request});
}

struct result engine_inspect(struct scope *scope, struct engine *engine,
                             const struct request *request) {
    return catalog_inspect(scope, engine->catalog, request);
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
        /* Something to reflect changes the program, and so does a sprite in the water. */
        warm(scope, engine, style, "[\".~\"]");
        warm(scope, engine, style, "[\"T~\"]");
        warm(scope, engine, style, "[\".~d~\"]");
    }
}

const char *engine_renderer(const struct engine *engine) {
    return engine->renderer->name;
}

struct shader_counts engine_shader_counts(const struct engine *engine) {
    return engine->renderer->programs->counts;
}
