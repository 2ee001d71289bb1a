#include "api/output/encode.h"

#include "api/output/attempt.h"
#include "api/output/formats.h"
#include "render/base/log.h"
#include "render/base/text.h"
#include "render/find/inventory.h"

enum {
    MOST_COLORS = PALETTE_SIZE - 1,
    FEWEST_COLORS = 32,
    LOWEST_FPS = 10,
    SMALLEST_SIDE = 48, /* the longer one */
    FAR_OVER = 4,       /* times the budget, which no smaller palette alone can make up */
};

/* The settings that are lowered to meet a budget. */
struct quality {
    bool small;
    size_t colors; /* 0: any number */
    int step;      /* every this many frames */
    double scale;
};

/* A prepared scene and the source of its frames, at one scale. */
struct render_setup {
    struct scope *scope;
    struct scene scene;
    struct prepared_scene *prepared;
    struct frame_source *source;
    struct colors allowed; /* none: any */
    struct histogram histogram;
};

static const struct encoder *encoder_for(enum format format) {
    static const struct encoder *const encoders[] = {
        [FORMAT_APNG] = &png_encoder,    [FORMAT_PNG] = &png_encoder,
        [FORMAT_GIF] = &gif_encoder,     [FORMAT_WEBP] = &webp_encoder,
        [FORMAT_SHEET] = &sheet_encoder, [FORMAT_FRAMES] = &frames_encoder,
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
    setup->source = frame_source_create(scope, renderer, setup->prepared);
    if (scene->output.show != SHOW_FLOW) /* which shows a plane itself */
        prepared_release_planes(setup->prepared);
    return setup;
}

/* NULL if the colours stay as they are. */
static struct recoloring *recoloring_for(struct scope *scope, struct render_setup *setup,
                                         const struct encoder *encoder, size_t most) {
    bool cut_out = encoder->indexing == INDEXING_ALWAYS;
    most = cut_out && !most ? MOST_COLORS : most;
    struct recoloring *locked =
        setup->allowed.count ? recoloring_create(scope, setup->allowed, cut_out) : NULL;
    if (!most || (locked && setup->allowed.count <= most))
        return locked;
    if (!setup->histogram.indices.scope)
        setup->histogram = sample_colors(setup->scope, setup->source, locked);
    return recoloring_create(scope, histogram_reduce(&setup->histogram, most), cut_out);
}

/* Only a step that divides the frames keeps the loop even. 0 if there is none. */
static int next_step(const struct output *output, int step) {
    int frames = frames_to_render(output);
    for (step++; step < frames && output->fps / step >= LOWEST_FPS; step++)
        if (frames % step == 0)
            return step;
    return 0;
}

/* The most colours that an attempt with no reduced palette can have. */
static size_t most_colors(const struct render_setup *setup, const struct encoder *encoder) {
    size_t most = encoder->indexing == INDEXING_ALWAYS ? MOST_COLORS : SIZE_MAX;
    return setup->allowed.count && setup->allowed.count < most ? setup->allowed.count : most;
}

/* Takes the next step down, the least harmful first. False if there is none. */
static bool lower_quality(struct quality *quality, const struct output *output, size_t colors,
                          double excess) {
    colors = quality->colors ? quality->colors : colors;
    double smallest = (double)SMALLEST_SIDE / max_int(output->region.width, output->region.height);
    if (!quality->small) {
        quality->small = true;
    } else if (colors > FEWEST_COLORS) {
        size_t fewer = colors > MOST_COLORS ? MOST_COLORS : (colors + 1) / 2;
        quality->colors = excess > FAR_OVER || fewer < FEWEST_COLORS ? FEWEST_COLORS : fewer;
    } else if (next_step(output, quality->step)) {
        quality->step = next_step(output, quality->step);
    } else if (quality->scale > smallest) {
        double fitting = quality->scale * 0.95 / sqrt(fmax(excess, 1));
        quality->scale = fitting > 1          ? floor(fitting)
                         : quality->scale > 1 ? 1
                                              : fmax(floor(fitting * 1000) / 1000, smallest);
    } else {
        return false;
    }
    return true;
}

static const char *describe(struct scope *scope, struct quality quality,
                            const struct output *output) {
    struct text text = {.scope = scope};
    if (quality.colors)
        text_add(&text, ", colors=%zu", quality.colors);
    if (quality.step > 1)
        text_add(&text, ", fps=%g", output->fps / quality.step);
    if (quality.scale != output->scale)
        text_add(&text, ", scale=%.3g", quality.scale);
    return text.size ? text_string(&text) + 2 : NULL;
}

/* The same loop in fewer frames, if the format cannot play them all. */
static const struct scene *playable(struct scope *scope, const struct scene *scene,
                                    double most_fps) {
    if (most_fps == 0 || scene->output.fps <= most_fps || frames_to_render(&scene->output) == 1)
        return scene;
    struct scene *slower = scope_copy(scope, scene, sizeof *scene);
    struct output *output = &slower->output;
    output->frames = max_int(floor_int(output->frames * most_fps / output->fps), 1);
    output->fps *= (double)output->frames / scene->output.frames;
    return slower;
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
    scene = playable(scope, scene, encoder->most_fps);
    const struct output *output = &scene->output;
    struct quality quality = {output->small, 0, 1, output->scale};
    struct render_setup *setup = NULL;
    struct attempt_result attempt = {0};
    double preparing = 0;
    do {
        if (!setup || setup->scene.output.scale != quality.scale) {
            scope_destroy(setup ? setup->scope : NULL);
            double start = seconds_now();
            struct scene scaled = *scene;
            scaled.output.scale = quality.scale;
            setup = render_setup_create(scope, renderer, &scaled);
            preparing += seconds_now() - start;
        }
        struct attempt_options options = {
            encoder, quality.step, quality.small,
            recoloring_for(setup->scope, setup, encoder, quality.colors), output->max_bytes};
        attempt = attempt_encode(scope, setup->source, &options);
    } while (!attempt.pieces.count && lower_quality(&quality, output, most_colors(setup, encoder),
                                                    attempt.size / (double)output->max_bytes));

    struct result result = result_of(scope, setup, attempt.pieces);
    result.reduced = describe(scope, quality, output);
    result.times.prepare = preparing;
    if (!attempt.pieces.count)
        fail_at(scope, ERROR_OUT_OF_RANGE, (struct place){.pointer = "/output/max_bytes"},
                "This cannot be made to fit %zu bytes: even with %s it takes at least %.0f. Raise "
                "output.max_bytes, or ask for fewer frames.",
                output->max_bytes, result.reduced, attempt.size);
    scope_destroy(setup->scope);
    return result;
}

struct result render_setup_encode(struct scope *scope, struct render_setup *setup) {
    const struct encoder *encoder = encoder_for(setup->scene.output.format);
    struct attempt_options options = {encoder, 1, setup->scene.output.small,
                                      recoloring_for(scope, setup, encoder, 0)};
    return result_of(scope, setup, attempt_encode(scope, setup->source, &options).pieces);
}
