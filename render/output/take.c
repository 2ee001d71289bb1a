#include "render/output/take.h"

#include "render/base/limits.h"
#include "render/base/parallel.h"

enum {
    CHUNK_PIXELS = 64 << 10,
    SAMPLED_FRAMES = 3,
    JUDGED_EVERY = 8, /* frames */
};

/* How far over the budget a guess must be for an attempt to stop. */
#define CLEARLY_OVER 1.15

struct chunk {
    pixel *pixels;
    size_t count;
    struct palette *found; /* the palette, with this chunk's colours too; NULL if they overflow */
};

/* Work on many pixels, cut up for the cores. */
struct chunks {
    struct scope *scope;
    VECTOR(struct chunk) list;
    struct recoloring *recoloring;
    struct palette *palette;
};

static void add_chunks(struct chunks *chunks, pixel *pixels, size_t count) {
    for (size_t at = 0; at < count; at += CHUNK_PIXELS)
        vector_push(chunks->scope, &chunks->list,
                    {pixels + at, count - at < CHUNK_PIXELS ? count - at : CHUNK_PIXELS});
}

static void survey_chunk(void *context, int index) {
    const struct chunks *chunks = context;
    struct chunk *chunk = &chunks->list.items[index];
    if (chunks->recoloring)
        recoloring_apply(chunks->recoloring, chunk->pixels, chunk->count);
    if (!chunks->palette)
        return;
    struct palette *found = scope_copy(chunks->scope, chunks->palette, sizeof *found);
    chunk->found = palette_take(found, chunk->pixels, chunk->count) ? found : NULL;
}

static void index_chunk(void *context, int index) {
    const struct chunks *chunks = context;
    palette_index(chunks->palette, chunks->list.items[index].pixels,
                  chunks->list.items[index].count);
}

/* Recolours the chunks from `first` on, and says whether the palette has room for them. */
static bool survey(const struct chunks *chunks, size_t first) {
    struct chunks rest = *chunks;
    rest.list.items = first ? rest.list.items + first : rest.list.items;
    rest.list.count -= first;
    parallel_for((int)rest.list.count, survey_chunk, &rest);
    /* In order, so that the numbers do not depend on the cores. */
    vector_each (chunk, &rest.list)
        if (!chunk->found ||
            !palette_take(chunks->palette, chunk->found->colors, (size_t)chunk->found->count))
            return false;
    return chunks->palette;
}

/* A copy of the backdrop, transparent wherever the frames cover it. */
static pixel *bare_backdrop(struct scope *scope, const struct film *film) {
    struct rect whole = {0, 0, film->width, film->height};
    pixel *copy = scope_reserve(scope, rect_area(whole), sizeof *copy);
    for (int y = 0; y < film->height; y++)
        film_row(film, NULL, whole, y, copy + rect_index(whole, 0, y));
    return copy;
}

struct taking {
    struct scope *scope;
    const struct take_options *options;
    struct film film;
    struct palette *palette; /* NULL once the colours are known not to fit */
    bool overflowed;
    void *encoding;
    double first_size, size, guess;
};

/* The first frame decides whether to index, so that most films that cannot be lose no time. */
static void begin(struct taking *taking, struct chunks *chunks) {
    bool fits = survey(chunks, 0);
    chunks->palette = fits ? chunks->palette : NULL;
    if (fits || chunks->recoloring) {
        size_t frames_end = chunks->list.count;
        pixel *backdrop = bare_backdrop(taking->scope, &taking->film);
        add_chunks(chunks, backdrop, (size_t)taking->film.width * (size_t)taking->film.height);
        fits = survey(chunks, frames_end);
        taking->film.backdrop = backdrop;
        taking->film.stride = (size_t)taking->film.width;
    }
    taking->film.palette = taking->palette = chunks->palette = fits ? chunks->palette : NULL;
    taking->encoding = taking->options->encoder->begin(taking->scope, &taking->film);
}

/* An attempt that misses a lower budget is dropped anyway, and another one is made. */
static bool is_past_limit(const struct take_options *options, double size) {
    size_t most = (size_t)limit_value(LIMIT_RESULT);
    return size > (double)most && (!options->budget || options->budget > most);
}

static bool encode_frames(struct taking *taking, struct batch batch) {
    struct chunks chunks = {.scope = scope_create_child(taking->scope),
                            .recoloring = taking->options->recoloring,
                            .palette = taking->palette};
    size_t surveyed = 0;
    for (int i = 0; i < batch.count; i++) {
        if (chunks.recoloring || chunks.palette)
            add_chunks(&chunks, batch.frames[i], taking->film.frame_size);
        if (batch.first + i == 0) {
            begin(taking, &chunks);
            surveyed = chunks.list.count;
        }
    }
    taking->overflowed = !survey(&chunks, surveyed) && chunks.palette;
    if (chunks.palette && !taking->overflowed)
        parallel_for((int)chunks.list.count, index_chunk, &chunks);
    scope_destroy(chunks.scope);
    if (!taking->overflowed)
        taking->size = (double)taking->options->encoder->add(taking->encoding, batch);
    return !taking->overflowed && !is_past_limit(taking->options, taking->size);
}

/* The first frame is whole, so the later ones say what the rest will take. */
static bool keeps_budget(struct taking *taking, int done) {
    double size = taking->size, budget = (double)taking->options->budget;
    if (done == 1) {
        taking->first_size = size;
        return true;
    }
    double each = (size - taking->first_size) / (done - 1);
    taking->guess = size + each * (taking->film.frame_count - done);
    return size <= budget && taking->guess <= budget * CLEARLY_OVER;
}

/* A budget is judged at fixed frames, since the size of a batch depends on the cores. */
static bool encode_batch(void *context, struct batch batch) {
    struct taking *taking = context;
    if (!taking->options->budget)
        return encode_frames(taking, batch);
    for (int at = batch.first, end = at + batch.count; at < end;) {
        int judged = at ? (at / JUDGED_EVERY + 1) * JUDGED_EVERY : 1, stop = min_int(judged, end);
        if (!encode_frames(taking,
                           (struct batch){at, stop - at, batch.frames + (at - batch.first)}) ||
            (stop == judged && !keeps_budget(taking, stop)))
            return false;
        at = stop;
    }
    return true;
}

static struct taking start_taking(struct scope *scope, const struct reel *reel,
                                  const struct take_options *options, bool indexed) {
    struct taking taking = {scope_create_child(scope), options, *reel_film(reel)};
    taking.film.frame_count /= options->step;
    taking.film.fps /= options->step;
    taking.film.small = options->small;
    if (options->encoder->check)
        options->encoder->check(scope, &taking.film);
    if (indexed)
        taking.palette =
            scope_copy(taking.scope, &(struct palette){.count = 1}, sizeof(struct palette));
    return taking;
}

struct take take_film(struct scope *scope, struct reel *reel, const struct take_options *options) {
    struct taking taking =
        start_taking(scope, reel, options, options->encoder->indexing != INDEXING_NEVER);
    bool whole = reel_play(scope, reel, options->step, encode_batch, &taking);
    if (taking.overflowed) {
        scope_destroy(taking.scope);
        taking = start_taking(scope, reel, options, false);
        whole = reel_play(scope, reel, options->step, encode_batch, &taking);
    }
    struct take take = {.size = taking.guess};
    if (whole) {
        take.pieces = options->encoder->finish(taking.encoding);
        take.size = taking.size = (double)pieces_size(take.pieces);
    }
    if (is_past_limit(options, taking.size))
        limit_check(scope, LIMIT_RESULT, taking.size, (struct place){.pointer = "/output"});
    if (whole && (!options->budget || take.size <= (double)options->budget))
        return take;
    scope_destroy(taking.scope);
    return (struct take){.size = take.size};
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

static bool count_batch(void *context, struct batch batch) {
    struct sampling *sampling = context;
    for (int i = 0; i < batch.count; i++)
        count_pixels(sampling, batch.frames[i], sampling->frame_size, 1);
    return true;
}

struct histogram take_colors(struct scope *scope, struct reel *reel,
                             struct recoloring *recoloring) {
    const struct film *film = reel_film(reel);
    struct sampling sampling = {{.places = {.scope = scope}}, recoloring, film->frame_size};
    struct rect whole = {0, 0, film->width, film->height};
    pixel *row = NEW(scope, pixel, film->width);
    for (int y = 0; y < film->height; y++) {
        film_row(film, NULL, whole, y, row);
        count_pixels(&sampling, row, (size_t)film->width, SAMPLED_FRAMES);
    }
    reel_play(scope, reel, divide_up(film->frame_count, SAMPLED_FRAMES), count_batch, &sampling);
    return sampling.histogram;
}
