#include "api/output/attempt.h"

#include "api/output/indexer.h"
#include "render/base/limits.h"

enum {
    SAMPLED_FRAMES = 3,
    CHECKED_EVERY = 8, /* frames */
};

/* How far over the budget an estimate must be for an attempt to stop. */
#define CLEARLY_OVER 1.15

/* A copy of the backdrop, transparent wherever the frames cover it. */
static pixel *uncovered_backdrop(struct scope *scope, const struct sequence *sequence) {
    struct rect whole = {0, 0, sequence->width, sequence->height};
    pixel *copy = scope_reserve(scope, rect_area(whole), sizeof *copy);
    for (int y = 0; y < sequence->height; y++)
        sequence_row(sequence, NULL, whole, y, copy + rect_index(whole, 0, y));
    return copy;
}

struct attempt {
    struct scope *scope;
    const struct attempt_options *options;
    struct sequence sequence;
    struct indexer indexer;
    pixel *backdrop; /* the sequence's, if it is a copy */
    void *encoding;
    double first_size, size, estimate;
};

static size_t backdrop_size(const struct sequence *sequence) {
    return (size_t)sequence->width * (size_t)sequence->height;
}

/* The first frame decides whether to index, so that most sequences that cannot be lose no time. */
static void begin(struct attempt *attempt) {
    struct indexer *indexer = &attempt->indexer;
    indexer_convert(indexer);
    if (indexer->palette || indexer->recoloring) {
        attempt->backdrop = uncovered_backdrop(attempt->scope, &attempt->sequence);
        indexer_add(indexer, attempt->backdrop, backdrop_size(&attempt->sequence));
        indexer_convert(indexer);
        scope_forget_zeros(attempt->backdrop, backdrop_size(&attempt->sequence) * sizeof(pixel));
        attempt->sequence.backdrop = attempt->backdrop;
        attempt->sequence.stride = (size_t)attempt->sequence.width;
    }
    attempt->sequence.palette = indexer->palette;
    attempt->encoding = attempt->options->encoder->begin(attempt->scope, &attempt->sequence);
}

/* Goes on in full colour. All that is indexed is turned back, so no frame is shaded twice. */
static void drop_palette(struct attempt *attempt, struct frame_batch batch) {
    const struct palette *palette = attempt->sequence.palette;
    attempt->sequence.palette = NULL;
    if (batch.first) { /* or else these were in the indexer's group */
        palette_expand(palette, attempt->backdrop, backdrop_size(&attempt->sequence));
        palette_expand(palette, batch.frames[-1], attempt->sequence.frame_size);
    }
    attempt->first_size = (double)attempt->options->encoder->expand(attempt->encoding, palette);
}

/* An attempt that misses a lower budget is dropped anyway, and another one is made. */
static bool is_past_limit(const struct attempt_options *options, double size) {
    size_t most = (size_t)limit_value(LIMIT_RESULT);
    return size > (double)most && (!options->budget || options->budget > most);
}

static bool encode_frames(struct attempt *attempt, struct frame_batch batch) {
    struct indexer *indexer = &attempt->indexer;
    indexer_begin(indexer, attempt->scope);
    for (int i = 0; i < batch.count; i++) {
        if (indexer->recoloring || attempt->options->encoder->indexing != INDEXING_NEVER)
            indexer_add(indexer, batch.frames[i], attempt->sequence.frame_size);
        if (batch.first + i == 0)
            begin(attempt);
    }
    attempt->sequence.opaque = indexer_end(indexer);
    if (attempt->sequence.palette && !indexer->palette)
        drop_palette(attempt, batch);
    attempt->size = (double)attempt->options->encoder->add(attempt->encoding, batch);
    return !is_past_limit(attempt->options, attempt->size);
}

/* The first frame is whole, so the later ones say what the rest will cost. */
static bool keeps_budget(struct attempt *attempt, int done) {
    double size = attempt->size, budget = (double)attempt->options->budget;
    if (done == 1) {
        attempt->first_size = size;
        return true;
    }
    double each = (size - attempt->first_size) / (done - 1);
    attempt->estimate = size + each * (attempt->sequence.frame_count - done);
    return size <= budget && attempt->estimate <= budget * CLEARLY_OVER;
}

/* A budget is checked at fixed frames, since the size of a batch depends on the cores. */
static bool encode_batch(void *context, struct frame_batch batch) {
    struct attempt *attempt = context;
    if (!attempt->options->budget)
        return encode_frames(attempt, batch);
    for (int at = batch.first, end = at + batch.count; at < end;) {
        int checkpoint = at ? (at / CHECKED_EVERY + 1) * CHECKED_EVERY : 1,
            stop = min_int(checkpoint, end);
        if (!encode_frames(
                attempt, (struct frame_batch){at, stop - at, batch.frames + (at - batch.first)}) ||
            (stop == checkpoint && !keeps_budget(attempt, stop)))
            return false;
        at = stop;
    }
    return true;
}

struct attempt_result attempt_encode(struct scope *scope, struct frame_source *source,
                                     const struct attempt_options *options) {
    struct sequence sequence = *frame_source_sequence(source);
    sequence.small = options->small;
    sequence.quality = options->quality ? options->quality : sequence.quality;
    if (options->encoder->check)
        options->encoder->check(scope, &sequence);
    struct attempt attempt = {scope_create_child(scope), options, sequence, {options->recoloring}};
    if (options->encoder->indexing != INDEXING_NEVER)
        attempt.indexer.palette =
            scope_copy(attempt.scope, &(struct palette){.count = 1}, sizeof(struct palette));
    bool whole = frame_source_run(scope, source, 1, encode_batch, &attempt);
    struct attempt_result result = {.size = attempt.estimate, .first_size = attempt.first_size};
    if (whole) {
        result.pieces = options->encoder->finish(attempt.encoding);
        result.size = attempt.size = (double)pieces_size(result.pieces);
    }
    if (is_past_limit(options, attempt.size))
        limit_check(scope, LIMIT_RESULT, attempt.size, (struct place){.pointer = "/output"});
    if (whole && (!options->budget || result.size <= (double)options->budget))
        return result;
    scope_destroy(attempt.scope);
    result.pieces = (struct pieces){0};
    return result;
}

struct sampling {
    struct histogram histogram;
    struct recoloring *recoloring;
    size_t frame_size;
};

static void count_pixels(struct sampling *sampling, pixel *pixels, size_t count, double weight) {
    if (sampling->recoloring)
        recoloring_apply(sampling->recoloring, pixels, count);
    histogram_add(&sampling->histogram, pixels, count, weight);
}

static bool count_batch(void *context, struct frame_batch batch) {
    struct sampling *sampling = context;
    for (int i = 0; i < batch.count; i++)
        count_pixels(sampling, batch.frames[i], sampling->frame_size, 1);
    return true;
}

struct histogram sample_colors(struct scope *scope, struct frame_source *source,
                               struct recoloring *recoloring) {
    const struct sequence *sequence = frame_source_sequence(source);
    struct sampling sampling = {{.indices = {.scope = scope}}, recoloring, sequence->frame_size};
    struct rect whole = {0, 0, sequence->width, sequence->height};
    pixel *row = NEW(scope, pixel, sequence->width);
    for (int y = 0; y < sequence->height; y++) {
        sequence_row(sequence, NULL, whole, y, row);
        count_pixels(&sampling, row, (size_t)sequence->width, SAMPLED_FRAMES);
    }
    frame_source_run(scope, source, divide_up(sequence->frame_count, SAMPLED_FRAMES), count_batch,
                     &sampling);
    return sampling.histogram;
}
