#include "render/output/produce.h"

#include "render/base/log.h"
#include "render/base/text.h"
#include "render/find/inventory.h"
#include "render/output/take.h"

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

/* A stage and its reel, for one scale. */
struct set {
    struct scope *scope;
    struct scene scene;
    struct stage *stage;
    struct reel *reel;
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
static struct colors own_colors(struct scope *scope, const struct stage *stage) {
    struct histogram histogram = {.places = {.scope = scope}};
    struct inventory inventory = inventory_take(scope, stage->scene->map);
    struct census sprites = {.indices = {.scope = scope}};
    vector_each (sample, &inventory.tiles)
        add_tile(&histogram, sample->tile);
    vector_each (sprite, &stage->scene->sprites)
        if (census_count(&sprites, sprite->tile)->uses == 1)
            add_tile(&histogram, sprite->tile);
    histogram_add(&histogram, &stage->scene->map->background, 1, 1);
    histogram_add(&histogram, stage->still.over, rect_area(stage->window), 1);
    return histogram_reduce(&histogram, SIZE_MAX);
}

static struct set *set_create(struct scope *parent, struct renderer *renderer,
                              const struct scene *scene, double scale) {
    struct scope *scope = scope_create_child(parent);
    struct set *set = NEW(scope, struct set, 1);
    *set = (struct set){.scope = scope, .scene = *scene, .allowed = scene->output.palette};
    set->scene.output.scale = scale;
    set->stage = stage_prepare(scope, &set->scene);
    if (scene->output.own_palette)
        set->allowed = own_colors(scope, set->stage);
    set->reel = reel_create(scope, renderer, set->stage);
    return set;
}

/* NULL if the colours stay as they are. */
static struct recoloring *recoloring_for(struct scope *scope, struct set *set,
                                         const struct encoder *encoder, size_t most) {
    bool cut_out = encoder->indexing == INDEXING_ALWAYS;
    most = cut_out && !most ? MOST_COLORS : most;
    struct recoloring *locked =
        set->allowed.count ? recoloring_create(scope, set->allowed, cut_out) : NULL;
    if (!most || (locked && set->allowed.count <= most))
        return locked;
    if (!set->histogram.places.scope)
        set->histogram = take_colors(set->scope, set->reel, locked);
    return recoloring_create(scope, histogram_reduce(&set->histogram, most), cut_out);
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
static size_t colors_used(const struct set *set, const struct encoder *encoder, size_t reduced) {
    size_t most = encoder->indexing == INDEXING_ALWAYS ? MOST_COLORS : SIZE_MAX;
    most = set->allowed.count && set->allowed.count < most ? set->allowed.count : most;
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

static struct product product_of(const struct set *set, struct pieces pieces) {
    struct product product = {pieces, .has_water = set->stage->waters.any};
    for (size_t i = 0; i < set->scene.bodies.count; i++)
        product.rules[i] = set->stage->waters.findings[i].rule;
    return product;
}

struct product produce(struct scope *scope, struct scope *keeper, struct renderer *renderer,
                       const struct scene *scene, const struct encoder *encoder) {
    scene = playable(scope, scene, encoder->most_fps);
    const struct output *output = &scene->output;
    struct concessions made = {output->small, 0, 1, output->scale};
    struct set *set = NULL;
    struct take take = {0};
    double preparing = 0;
    do {
        if (!set || set->scene.output.scale != made.scale) {
            scope_destroy(set ? set->scope : NULL);
            double start = seconds_now();
            set = set_create(keeper ? keeper : scope, renderer, scene, made.scale);
            preparing += seconds_now() - start;
        }
        take =
            take_film(scope, set->reel,
                      &(struct take_options){encoder, made.step, made.small,
                                             recoloring_for(set->scope, set, encoder, made.colors),
                                             output->max_bytes});
    } while (!take.pieces.count && concede(&made, output, colors_used(set, encoder, made.colors),
                                           take.size / (double)output->max_bytes));

    struct product product = product_of(set, take.pieces);
    product.reduced = describe(scope, made, output);
    product.preparing = preparing;
    if (!take.pieces.count)
        fail_at(scope, ERROR_OUT_OF_RANGE, (struct place){.pointer = "/output/max_bytes"},
                "This cannot be made to fit %zu bytes: even with %s it takes at least %.0f. Raise "
                "output.max_bytes, or ask for fewer frames.",
                output->max_bytes, product.reduced, take.size);
    if (keeper)
        product.set = set;
    else
        scope_destroy(set->scope);
    return product;
}

struct product produce_again(struct scope *scope, struct set *set, const struct encoder *encoder) {
    struct take_options options = {encoder, 1, set->scene.output.small,
                                   recoloring_for(scope, set, encoder, 0)};
    return product_of(set, take_film(scope, set->reel, &options).pieces);
}
