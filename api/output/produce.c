#include "api/output/produce.h"

#include "api/output/attempt.h"
#include "render/base/log.h"
#include "render/base/text.h"
#include "render/find/inventory.h"

enum {
    MOST_COLORS = PALETTE_SIZE - 1,
    FEWEST_COLORS = 32,
    LOWEST_FPS = 10,
    SMALLEST_SIDE = 48, /* the longer one */
    HOPELESS = 4,       /* times the budget, which no smaller palette alone can make up */
};

/* What an attempt has given up so far. */
struct concessions {
    bool small;
    size_t colors; /* 0: none */
    int step;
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

static void add_tile(struct histogram *histogram, const struct tile *tile) {
    for (const struct cel *cel = tile->cels; cel < tile->cels + tile->cel_count; cel++)
        for (int y = 0; y < cel->source.height; y++)
            histogram_add(histogram, image_at(cel->image, cel->source.x, cel->source.y + y),
                          (size_t)cel->source.width, 1);
}

/* Those of the art, and of the land as it is painted, since layers may be tinted. */
static struct colors own_colors(struct scope *scope, const struct prepared_scene *prepared) {
    struct histogram histogram = {.places = {.scope = scope}};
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

static struct render_setup *setup_create(struct scope *parent, struct renderer *renderer,
                                         const struct scene *scene, double scale) {
    struct scope *scope = scope_create_child(parent);
    struct render_setup *setup = NEW(scope, struct render_setup, 1);
    *setup =
        (struct render_setup){.scope = scope, .scene = *scene, .allowed = scene->output.palette};
    setup->scene.output.scale = scale;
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
    if (!setup->histogram.places.scope)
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

/* The most colours that the last attempt can have had. */
static size_t colors_used(const struct render_setup *setup, const struct encoder *encoder,
                          size_t reduced) {
    size_t most = encoder->indexing == INDEXING_ALWAYS ? MOST_COLORS : SIZE_MAX;
    most = setup->allowed.count && setup->allowed.count < most ? setup->allowed.count : most;
    return reduced ? reduced : most;
}

/* Takes the next step down, the least harmful first. False if there is none. */
static bool concede(struct concessions *made, const struct output *output, size_t colors,
                    double excess) {
    double smallest = (double)SMALLEST_SIDE / max_int(output->region.width, output->region.height);
    if (!made->small) {
        made->small = true;
    } else if (colors > FEWEST_COLORS) {
        size_t fewer = colors > MOST_COLORS ? MOST_COLORS : (colors + 1) / 2;
        made->colors = excess > HOPELESS || fewer < FEWEST_COLORS ? FEWEST_COLORS : fewer;
    } else if (next_step(output, made->step)) {
        made->step = next_step(output, made->step);
    } else if (made->scale > smallest) {
        double fitting = made->scale * 0.95 / sqrt(fmax(excess, 1));
        made->scale = fitting > 1       ? floor(fitting)
                      : made->scale > 1 ? 1
                                        : fmax(floor(fitting * 1000) / 1000, smallest);
    } else {
        return false;
    }
    return true;
}

static const char *describe(struct scope *scope, struct concessions made,
                            const struct output *output) {
    struct text text = {.scope = scope};
    if (made.colors)
        text_add(&text, ", colors=%zu", made.colors);
    if (made.step > 1)
        text_add(&text, ", fps=%g", output->fps / made.step);
    if (made.scale != output->scale)
        text_add(&text, ", scale=%.3g", made.scale);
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

static struct product product_of(const struct render_setup *setup, struct pieces pieces) {
    struct product product = {pieces, .has_water = setup->prepared->waters.any};
    for (size_t i = 0; i < setup->scene.bodies.count; i++)
        product.rules[i] = setup->prepared->waters.findings[i].rule;
    return product;
}

struct product produce(struct scope *scope, struct scope *keeper, struct renderer *renderer,
                       const struct scene *scene, const struct encoder *encoder) {
    scene = playable(scope, scene, encoder->most_fps);
    const struct output *output = &scene->output;
    struct concessions made = {output->small, 0, 1, output->scale};
    struct render_setup *setup = NULL;
    struct attempt_result take = {0};
    double preparing = 0;
    do {
        if (!setup || setup->scene.output.scale != made.scale) {
            scope_destroy(setup ? setup->scope : NULL);
            double start = seconds_now();
            setup = setup_create(keeper ? keeper : scope, renderer, scene, made.scale);
            preparing += seconds_now() - start;
        }
        take = attempt_encode(
            scope, setup->source,
            &(struct attempt_options){encoder, made.step, made.small,
                                      recoloring_for(setup->scope, setup, encoder, made.colors),
                                      output->max_bytes});
    } while (!take.pieces.count && concede(&made, output, colors_used(setup, encoder, made.colors),
                                           take.size / (double)output->max_bytes));

    struct product product = product_of(setup, take.pieces);
    product.reduced = describe(scope, made, output);
    product.preparing = preparing;
    if (!take.pieces.count)
        fail_at(scope, ERROR_OUT_OF_RANGE, (struct place){.pointer = "/output/max_bytes"},
                "This cannot be made to fit %zu bytes: even with %s it takes at least %.0f. Raise "
                "output.max_bytes, or ask for fewer frames.",
                output->max_bytes, product.reduced, take.size);
    if (keeper)
        product.setup = setup;
    else
        scope_destroy(setup->scope);
    return product;
}

struct product produce_again(struct scope *scope, struct render_setup *setup,
                             const struct encoder *encoder) {
    struct attempt_options options = {encoder, 1, setup->scene.output.small,
                                      recoloring_for(scope, setup, encoder, 0)};
    return product_of(setup, attempt_encode(scope, setup->source, &options).pieces);
}
