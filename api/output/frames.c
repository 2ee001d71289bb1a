#include "api/output/formats.h"

struct frames {
    struct scope *scope;
    struct sequence still;
    int count;
    void **pngs;
    size_t size;
};

static void *begin(struct scope *scope, const struct sequence *sequence) {
    struct frames *frames = NEW(scope, struct frames, 1);
    *frames = (struct frames){scope, *sequence, sequence->frame_count};
    frames->still.frame_count = 1;
    frames->pngs = NEW(scope, void *, frames->count);
    for (int i = 0; i < frames->count; i++)
        frames->pngs[i] = png_encoder.begin(scope, &frames->still);
    return frames;
}

static size_t add(void *state, struct frame_batch batch) {
    struct frames *frames = state;
    frames->size += png_add_stills(frames->pngs + batch.first, batch);
    return frames->size;
}

static size_t expand(void *state, const struct palette *palette) {
    struct frames *frames = state;
    frames->still.palette = NULL;
    size_t first_size = frames->size = png_encoder.expand(frames->pngs[0], palette);
    for (int i = 1; i < frames->count; i++)
        frames->size += png_encoder.expand(frames->pngs[i], palette);
    return first_size;
}

static struct pieces finish(void *state) {
    const struct frames *frames = state;
    struct zip_entry *entries = NEW(frames->scope, struct zip_entry, frames->count);
    for (int i = 0; i < frames->count; i++)
        entries[i] = (struct zip_entry){
            scope_format(frames->scope, "%s-%04d.png", frames->still.name, i + 1),
            png_encoder.finish(frames->pngs[i])};
    return zip_write(frames->scope, entries, (size_t)frames->count);
}

const struct encoder frames_encoder = {"application/zip", INDEXING_IF_LOSSLESS, begin, add, finish,
                                       .expand = expand};
