#include "api/output/encode.h"

#include "api/output/budget.h"
#include "api/output/formats.h"
#include "render/base/log.h"
#include "render/base/text.h"
#include "render/find/inventory.h"

/* A prepared scene and the source of its frames, at one scale. */
struct render_setup {
    struct scope *scope;
    struct scene scene;
    struct prepared_scene *prepared;
    struct frame_source *source;
    struct colors allowed; /* none: any */
    /* Counted when they are first needed: all together, and land apart from water. */
    struct histogram histogram;
    struct scene_colors *colors;
};

static const struct encoder *encoder_for(enum format format) {
    static const struct encoder *const encoders[] = {
        [FORMAT_APNG] = &png_encoder,    [FORMAT_PNG] = &png_encoder,
        [FORMAT_GIF] = &gif_encoder,     [FORMAT_WEBP] = &webp_encoder,
        [FORMAT_SHEET] = &sheet_encoder, [FORMAT_FRAMES] = &frames_encoder,
        [FORMAT_WEBM] = &webm_encoder,
    };
    return encoders[format];
}

const char *rule_name(enum rule rule) {
    static const char *const names[] = {
        [RULE_GIVEN] = "given", [RULE_MARKS] = "marks", [RULE_LOOK] = "look", [RULE_NONE] = "none"};
    return names[rule];
}

static void add_tile(struct histogram *histogram, const struct tile *tile) {
    for (const struct cel *cel = tile->cels; cel < tile->cels + tile->cel_count; cel++)
        for (int y = 0; y < cel->source.height; y++)
            histogram_add(histogram, image_at(cel->image, cel->source.x, cel->source.y + y),
                          (size_t)cel->source.width, 1);
}

/* Those of the art, and of the land as it is painted, since layers may be tinted. */
static struct colors own_colors(struct scope *scope, const struct prepared_scene *prepared) {
    struct histogram histogram = {.indices = {.scope = scope}};
    struct inventory inventory = inventory_create(scope, prepared->scene->map);
    struct tile_counts sprites = {.indices = {.scope = scope}};
    vector_each (sample, &inventory.tiles)
        add_tile(&histogram, sample->tile);
    vector_each (sprite, &prepared->scene->sprites)
        if (tile_counts_add(&sprites, sprite->tile)->uses == 1)
            add_tile(&histogram, sprite->tile);
    histogram_add(&histogram, &prepared->scene->map->background, 1, 1);
    histogram_add(&histogram, prepared->still.over, rect_area(prepared->window), 1);
    return histogram_reduce(&histogram, SIZE_MAX);
}

struct render_setup *render_setup_create(struct scope *parent, struct renderer *renderer,
                                         const struct scene *scene) {
    struct scope *scope = scope_create_child(parent);
    struct render_setup *setup = NEW(scope, struct render_setup, 1);
    *setup =
        (struct render_setup){.scope = scope, .scene = *scene, .allowed = scene->output.palette};

    setup->prepared = scene_prepare(scope, &setup->scene);
    if (scene->output.own_palette)
        setup->allowed = own_colors(scope, setup->prepared);
    if (!scene->output.max_bytes) /* which may prepare it again, smaller */
        prepared_release_map(setup->prepared);
    setup->source = frame_source_create(scope, renderer, setup->prepared);
    if (scene->output.show != SHOW_FLOW) /* which shows a plane itself */
        prepared_release_planes(setup->prepared);
    return setup;
}

/* NULL if any colour is allowed. */
static struct recoloring *locking(struct scope *scope, const struct render_setup *setup,
                                  bool cut_out) {
    return setup->allowed.count ? recoloring_create(scope, setup->allowed, cut_out) : NULL;
}

static const struct scene_colors *colors_of(struct render_setup *setup) {
    if (!setup->colors) {
        setup->colors = NEW(setup->scope, struct scene_colors, 1);
        *setup->colors = scene_colors_count(setup->scope, setup->prepared, setup->source,
                                            locking(setup->scope, setup, false));
    }
    return setup->colors;
}

/* NULL if the colours stay as they are. */
static struct recoloring *recoloring_for(struct scope *scope, struct render_setup *setup,
                                         const struct encoder *encoder,
                                         struct color_limits limits) {
    bool cut_out = encoder->indexing == INDEXING_ALWAYS;
    struct recoloring *locked = locking(scope, setup, cut_out);
    if (limits.shades)
        return shades_recoloring(scope, colors_of(setup), limits, locked, cut_out);
    if (!cut_out || (locked && setup->allowed.count <= MOST_COLORS))
        return locked;
    if (!setup->histogram.indices.scope)
        setup->histogram = sample_colors(setup->scope, setup->source, locked);
    return recoloring_create(scope, histogram_reduce(&setup->histogram, MOST_COLORS), cut_out);
}

/* The same loop in fewer frames. */
static void keep_frames(struct output *output, int frames) {
    if (frames >= frames_to_render(output))
        return;
    output->fps *= (double)frames / output->frames;
    output->frames = frames;
}

/* With no more frames than the format can play. */
static struct output playable(struct output output, double most_fps) {
    if (most_fps > 0 && output.fps > most_fps)
        keep_frames(&output, max_int(floor_int(output.frames * most_fps / output.fps), 1));
    return output;
}

const char *describe_rules(struct scope *scope, const struct prepared_scene *prepared) {
    struct text rules = {.scope = scope};
    for (size_t i = 0; i < prepared->scene->bodies.count - (prepared->air.body > 0); i++)
        text_add(&rules, "%s%s", i ? ", " : "", rule_name(prepared->waters.findings[i].rule));
    return rules.size ? rules.data : "off";
}

static struct result result_of(struct scope *scope, const struct render_setup *setup,
                               struct pieces pieces) {
    const struct scene *scene = &setup->scene;
    return (struct result){encoder_for(scene->output.format)->media_type, pieces,
                           .water = describe_rules(scope, setup->prepared),
                           .dry = scene->bodies.count && !setup->prepared->waters.any};
}

struct result scene_encode(struct scope *scope, struct renderer *renderer,
                           const struct scene *scene) {
    const struct encoder *encoder = encoder_for(scene->output.format);
    const struct output asked = playable(scene->output, encoder->most_fps), *output = &asked;
    struct quality quality = budget_start(output);
    struct render_setup *setup = NULL;
    struct attempt_result attempt = {0};
    double preparing = 0;
    do {
        if (!setup || setup->scene.output.scale != quality.scale ||
            frames_to_render(&setup->scene.output) != quality.frames) {
            scope_destroy(setup ? setup->scope : NULL);
            double start = seconds_now();
            struct scene lowered = *scene;
            lowered.output = asked;
            lowered.output.scale = quality.scale;
            keep_frames(&lowered.output, quality.frames);
            setup = render_setup_create(scope, renderer, &lowered);
            preparing += seconds_now() - start;
        }
        struct attempt_options options = {
            encoder, quality.small, recoloring_for(setup->scope, setup, encoder, quality.colors),
            output->max_bytes, quality.lossy};
        attempt = attempt_encode(scope, setup->source, &options);
    } while (!attempt.pieces.count && budget_lower(&quality, output, &attempt, colors_of(setup)));

    struct result result = result_of(scope, setup, attempt.pieces);
    if (quality.colors.shades) {
        quality.colors.indexed |= encoder->indexing == INDEXING_ALWAYS;
        quality.colors = color_limits_needed(quality.colors, colors_of(setup));
    }
    result.reduced = budget_describe(scope, quality, output);
    result.times.prepare = preparing;
    if (!attempt.pieces.count)
        fail_at(scope, ERROR_OUT_OF_RANGE, (struct place){.pointer = "/output/max_bytes"},
                "This cannot be made to fit %zu bytes: even with %s it takes at least %.0f. Raise "
                "output.max_bytes, or ask for fewer frames.",
                output->max_bytes, result.reduced ? result.reduced : "compression=small",
                attempt.size);
    scope_destroy(setup->scope);
    return result;
}

struct result render_setup_encode(struct scope *scope, struct render_setup *setup) {
    const struct encoder *encoder = encoder_for(setup->scene.output.format);
    struct attempt_options options = {
        encoder, setup->scene.output.small,
        recoloring_for(scope, setup, encoder, (struct color_limits){0})};
    return result_of(scope, setup, attempt_encode(scope, setup->source, &options).pieces);
}
