/* Each chunk is indexed with its own copy of the palette, and the copies are merged in order. */
#include "api/output/indexer.h"

#include "render/base/parallel.h"

enum {
    CHUNK_PIXELS = 64 << 10
};

struct chunk {
    pixel *pixels;
    size_t count, indexed;
    struct palette *own; /* the palette as it was, with this chunk's new colours; or NULL */
    bool opaque;
    bool misnumbered; /* an earlier chunk has given those numbers to other colours */
};

void indexer_begin(struct indexer *indexer, struct scope *scope) {
    *indexer = (struct indexer){indexer->recoloring, indexer->palette, scope_create_child(scope)};
}

void indexer_add(struct indexer *indexer, pixel *pixels, size_t count) {
    for (size_t at = 0; at < count; at += CHUNK_PIXELS)
        vector_push(indexer->scope, &indexer->chunks,
                    {pixels + at, count - at < CHUNK_PIXELS ? count - at : CHUNK_PIXELS});
}

/* As indexing does, so that the bytes do not depend on the batch in which the palette overflows. */
static void clear_invisible(pixel *pixels, size_t count) {
    for (size_t i = 0; i < count; i++)
        pixels[i] = alpha_of(pixels[i]) ? pixels[i] : 0;
}

static void convert_chunk(void *context, int index) {
    const struct indexer *indexer = context;
    struct chunk *chunk = &indexer->chunks.items[indexer->done + (size_t)index];
    if (indexer->recoloring)
        recoloring_apply(indexer->recoloring, chunk->pixels, chunk->count);
    chunk->opaque = pixels_are_opaque(chunk->pixels, chunk->count);
    if (!chunk->opaque)
        clear_invisible(chunk->pixels, chunk->count);
    if (indexer->palette) {
        chunk->own = scope_copy(indexer->scope, indexer->palette, sizeof *chunk->own);
        chunk->indexed = palette_index(chunk->own, chunk->pixels, chunk->count);
    }
}

static void renumber_chunk(void *context, int index) {
    const struct indexer *indexer = context;
    struct chunk *chunk = &indexer->chunks.items[indexer->done + (size_t)index];
    if (!chunk->misnumbered)
        return;
    /* Each number's "colour" becomes the indexed pixel that takes its place. */
    palette_index(indexer->palette, chunk->own->colors, (size_t)chunk->own->count);
    palette_expand(chunk->own, chunk->pixels, chunk->count);
    chunk->own = indexer->palette;
}

static void restore_chunk(void *context, int index) {
    const struct chunk *chunk = &((const struct indexer *)context)->chunks.items[index];
    palette_expand(chunk->own, chunk->pixels, chunk->indexed);
}

/* Adds the chunk's colours from the number `known` on. False if they do not fit. */
static bool merge_colors(struct palette *palette, struct chunk *chunk, int known) {
    for (int i = known; i < chunk->own->count; i++) {
        int number = palette_number(palette, chunk->own->colors[i]);
        if (number < 0)
            return false;
        chunk->misnumbered |= number != i;
    }
    return chunk->indexed == chunk->count;
}

void indexer_convert(struct indexer *indexer) {
    int count = (int)(indexer->chunks.count - indexer->done);
    parallel_for(count, convert_chunk, indexer);
    if (indexer->palette) {
        int known = indexer->palette->count;
        bool fits = true;
        for (size_t i = indexer->done; fits && i < indexer->chunks.count; i++)
            fits = merge_colors(indexer->palette, &indexer->chunks.items[i], known);
        if (!fits) {
            parallel_for((int)indexer->chunks.count, restore_chunk, indexer);
            indexer->palette = NULL;
        } else if (indexer->palette->count > known) {
            parallel_for(count, renumber_chunk, indexer);
        }
    }
    indexer->done = indexer->chunks.count;
}

bool indexer_end(struct indexer *indexer) {
    indexer_convert(indexer);
    bool opaque = indexer->chunks.count;
    vector_each (chunk, &indexer->chunks)
        opaque &= chunk->opaque;
    scope_destroy(indexer->scope);
    return opaque;
}
