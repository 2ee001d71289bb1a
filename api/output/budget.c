/*
 * At each scale, the steps give up frames and the water's shades in turn, and the land's colours
 * last. The size of the last attempt predicts that of each step, so most are never tried.
 */
#include "api/output/budget.h"

#include "render/base/text.h"
#include "render/scene/clock.h"

enum {
    LOWEST_FPS = 4,
    FEWEST_FRAMES = 2,
    SMALLEST_SIDE = 48,    /* the longer one */
    FIRST_SCALED_STEP = 3, /* a lower scale does not start with all frames again */
    MOST_SHADES_THAT_COST = 1024,
};

#define POINTS_TO_HALVE 15.0 /* of output.quality, at the least */

static const struct step {
    double frames; /* the share that is kept */
    struct color_limits colors;
    double quality; /* the share of a lossy format's that is kept */
} steps[] = {
    {1, {0}},        {1, {64}},       {2 / 3.0, {64}},
    {1 / 2.0, {32}}, {1 / 3.0, {32}}, {1 / 3.0, {16}},
    {1 / 5.0, {16}}, {0, {16}},       {0, {16, .indexed = true}},
};

/* Fewer shades would make a lossy format no smaller. */
static const struct step lossy_steps[COUNT(steps)] = {
    {1, .quality = 0.85},      {1, .quality = 0.7},       {1, .quality = 0.55},
    {1, .quality = 0.4},       {2 / 3.0, .quality = 0.3}, {1 / 2.0, .quality = 0.3},
    {1 / 3.0, .quality = 0.2}, {1 / 5.0, .quality = 0.2}, {0, .quality = 0.1},
};

struct quality budget_start(const struct output *output) {
    return (struct quality){output->small, frames_to_render(output), .scale = output->scale,
                            .lossy = output->quality};
}

static int frames_kept(const struct output *output, double share) {
    int all = frames_to_render(output);
    double fewest = fmax(all * LOWEST_FPS / output->fps, FEWEST_FRAMES);
    return (int)lround(fmin(fmax(all * share, fewest), all));
}

/* The next of ... 3, 2, 1, 1/2, 1/3 ..., at which all pixels of the art stay alike in size. */
static double lower_scale(double scale) {
    return scale > 1 ? ceil(scale) - 1 : 1 / (floor(1 / scale + 1e-9) + 1);
}

static bool take_step(struct quality *quality, const struct output *output) {
    if (quality->next_step == COUNT(steps)) {
        double scale = lower_scale(quality->scale);
        if (scale < 1 &&
            scale * max_int(output->region.width, output->region.height) < SMALLEST_SIDE)
            return false;
        quality->scale = scale;
        quality->next_step = FIRST_SCALED_STEP;
    }
    const struct step *step = &(output->quality ? lossy_steps : steps)[quality->next_step++];
    quality->lossy = (int)ceil(output->quality * step->quality);
    quality->small = true;
    quality->frames = frames_kept(output, step->frames);
    quality->colors = step->colors;
    /* Averaged pixels are not the art's any more, and have many more colours. */
    quality->colors.indexed |= !quality->lossy && quality->scale < fmin(output->scale, 1);
    return true;
}

static size_t shades_used(struct quality quality, const struct scene_colors *colors) {
    size_t most = quality.colors.shades ? quality.colors.shades : MOST_SHADES_THAT_COST;
    return colors->water.entries.count < most ? colors->water.entries.count : most;
}

static bool fits_palette(struct quality quality, const struct scene_colors *colors) {
    return quality.colors.indexed ||
           colors->land.entries.count + shades_used(quality, colors) <= MOST_COLORS;
}

/* In proportion to the bytes of a frame. The factors are low, so a step that fits is not missed. */
static double frame_cost(struct quality quality, const struct output *output,
                         const struct scene_colors *colors) {
    bool repeats = quality.scale == floor(quality.scale) && !output->smooth;
    return quality.scale * (repeats ? 1 : quality.scale) * (quality.small ? 0.6 : 1) *
           (fits_palette(quality, colors) ? 0.6 : 1) * exp2(quality.lossy / POINTS_TO_HALVE);
}

static double predict(struct quality next, struct quality last, const struct output *output,
                      const struct attempt_result *missed, const struct scene_colors *colors) {
    double bits =
        log2(2 + (double)shades_used(next, colors)) / log2(2 + (double)shades_used(last, colors));
    /* Frames that are further apart differ more. */
    double frames = last.frames > 1 ? pow((next.frames - 1.0) / (last.frames - 1), 0.85) : 1;
    return (missed->first_size + (missed->size - missed->first_size) * frames) * bits *
           frame_cost(next, output, colors) / frame_cost(last, output, colors);
}

bool budget_lower(struct quality *quality, const struct output *output,
                  const struct attempt_result *missed, const struct scene_colors *colors) {
    const struct quality last = *quality;
    bool lowered = false;
    while (take_step(quality, output)) {
        lowered = true;
        if (predict(*quality, last, output, missed, colors) <= (double)output->max_bytes)
            break;
    }
    return lowered;
}

const char *budget_describe(struct scope *scope, struct quality quality,
                            const struct output *output) {
    struct text text = {.scope = scope};
    int all = frames_to_render(output);
    if (quality.lossy != output->quality)
        text_add(&text, ", quality=%d", quality.lossy);
    if (quality.colors.shades)
        text_add(&text, ", shades=%zu", quality.colors.shades);
    if (quality.frames < all)
        text_add(&text, ", fps=%.3g", output->fps * quality.frames / all);
    if (quality.colors.indexed)
        text_add(&text, ", colors=%d", MOST_COLORS);
    if (quality.scale != output->scale)
        text_add(&text, ", scale=%.3g", quality.scale);
    return text.size ? text_string(&text) + 2 : NULL;
}
