/* Counting colours, choosing a few to stand for the rest, and replacing each by its nearest. */
#pragma once

#include "render/base/table.h"
#include "render/scene/scene.h"

struct color_count {
    pixel color;
    double count;
};

/* Opaque colours, and how often each is met. `{.indices = {scope}}` is empty. */
struct histogram {
    struct table indices;
    VECTOR(struct color_count) entries;
};

/* Alpha is ignored, and transparent pixels with it. */
void histogram_add(struct histogram *histogram, const pixel *pixels, size_t count, double weight);

/* At most `most` of its own colours, which between them stand best for all. */
struct colors histogram_reduce(const struct histogram *histogram, size_t most);

struct recoloring;

/* With `cut_out`, each pixel also becomes either opaque or transparent. */
struct recoloring *recoloring_create(struct scope *scope, struct colors targets, bool cut_out);

/* Makes the opaque colour `from` become `to`, whichever target is nearest. Call it before use. */
void recoloring_fix(struct recoloring *recoloring, pixel from, pixel to);

/* There is no dithering, so what holds still does not flicker. Any thread may call this. */
void recoloring_apply(struct recoloring *recoloring, pixel *pixels, size_t count);
