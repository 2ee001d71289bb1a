#include "render/find/regions.h"

#include "render/base/table.h"
#include "render/find/shades.h"

#include <stdlib.h>

enum {
    MOST_TONES = 128,
    SMALLEST_PATCH = 6, /* in samples */
    SMALLEST_POND = 12  /* that is worth a point of its own */
};

struct swatch {
    pixel color;
    uint32_t count;
};

static int compare_swatches(const void *left, const void *right) {
    const struct swatch *a = left, *b = right;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return a->color < b->color ? -1 : 1;
}

/* Water that is green, yellow or red must be named, so such colours need no tone. */
static bool may_be_water(pixel color) {
    return channel_of(color, 2) + 8 >= channel_of(color, 0) && !looks_like_earth(color);
}

/* The commonest colours each start a tone, which the rarer ones like them join. */
static uint8_t *tones_by_bucket(struct scope *scope, const struct survey *survey) {
    struct swatch *swatches = NEW(scope, struct swatch, COLOR_BUCKETS);
    for (size_t i = 0; i < rect_area(survey->grid); i++) {
        pixel color = survey->spots[i].color;
        if (alpha_of(color) >= LEAST_ALPHA && !swatches[color_bucket(color)].count++)
            swatches[color_bucket(color)].color = color;
    }
    size_t count = 0;
    for (size_t i = 0; i < COLOR_BUCKETS; i++)
        if (swatches[i].count && may_be_water(swatches[i].color))
            swatches[count++] = swatches[i];
    qsort(swatches, count, sizeof *swatches, compare_swatches);
    uint8_t *tones = NEW(scope, uint8_t, COLOR_BUCKETS);
    pixel anchors[MOST_TONES];
    for (size_t i = 0, end = 1; i < count; i++) {
        size_t tone = 1;
        while (tone < end && !is_tone_of(anchors[tone], swatches[i].color))
            tone++;
        if (tone == end && end < MOST_TONES)
            anchors[end++] = swatches[i].color;
        tones[color_bucket(swatches[i].color)] = (uint8_t)(tone % MOST_TONES);
    }
    return tones;
}

/* A ripple or a sparkle takes the tone that most of its eight neighbours have. */
static uint8_t settled_tone(const uint8_t *at, ptrdiff_t width) {
    if (at[-1] == *at && at[1] == *at && (at[-width] == *at || at[width] == *at))
        return *at;
    const uint8_t around[] = {at[-1],         at[1],          at[-width],    at[width],
                              at[-width - 1], at[-width + 1], at[width - 1], at[width + 1]};
    for (size_t i = 0; i < 4; i++) {
        int count = 0;
        for (size_t j = 0; j < COUNT(around); j++)
            count += around[j] == around[i];
        if (count >= 5 && around[i])
            return around[i];
    }
    return *at;
}

static uint8_t *tones_of(struct scope *scope, const struct survey *survey) {
    const uint8_t *by_bucket = tones_by_bucket(scope, survey);
    size_t area = rect_area(survey->grid);
    uint8_t *raw = scope_reserve(scope, area, 1);
    for (size_t i = 0; i < area; i++) {
        pixel color = survey->spots[i].color;
        raw[i] = alpha_of(color) >= LEAST_ALPHA ? by_bucket[color_bucket(color)] : 0;
    }
    uint8_t *tones = scope_copy(scope, raw, area);
    struct rect inside = rect_grow(survey->grid, -1);
    rect_each (x, y, inside) {
        size_t at = rect_index(survey->grid, x, y);
        tones[at] = settled_tone(raw + at, survey->grid.width);
    }
    return tones;
}

/* From the side, water may have the tone of the sky behind it. Its top row then parts them. */
static void part_layers(const struct survey *survey, uint8_t *tones) {
    for (size_t width = (size_t)survey->grid.width, i = width; i < rect_area(survey->grid); i++) {
        const struct layer *own = survey->sources[survey->spots[i].stamp]->layer,
                           *above = survey->sources[survey->spots[i - width].stamp]->layer;
        if (tones[i] == tones[i - width] && own && (!above || above < own))
            tones[i] = 0;
    }
}

/* Counts that are all 0 between one patch and the next. */
struct tallies {
    size_t *sources, *colors;
};

static struct region commonest_in(const struct survey *survey, const struct patch *patch,
                                  struct tallies tallies) {
    struct region region = {.source = survey->sources[0]};
    size_t most_source = 0, most_color = 0;
    patch_each(x, y, patch) {
        struct spot spot = survey_spot(survey, x, y);
        const struct source *source = survey->sources[spot.stamp];
        if (++tallies.sources[source->number] > most_source) {
            most_source++;
            region.source = source;
        }
        if (++tallies.colors[color_bucket(spot.color)] > most_color) {
            most_color++;
            region.color = spot.color;
        }
    }
    patch_each(x, y, patch) {
        struct spot spot = survey_spot(survey, x, y);
        tallies.sources[survey->sources[spot.stamp]->number] = 0;
        tallies.colors[color_bucket(spot.color)] = 0;
    }
    return region;
}

static void add_patch(struct regions *regions, struct table *by_look, struct region like,
                      struct patch patch) {
    struct scope *scope = by_look->scope;
    int color = source_is_tile(like.source) ? 0 : color_bucket(like.color);
    uint64_t key = (uint64_t)like.source->number << 32 | (uint64_t)color << 8 | like.tone;
    struct region *region = table_get(by_look, key);
    if (!region) {
        table_set(by_look, key, region = scope_copy(scope, &like, sizeof like));
        vector_push(scope, &regions->list, region);
    }
    patch.runs = scope_copy(scope, patch.runs, patch.run_count * sizeof *patch.runs);
    vector_push(scope, &region->patches, patch);
    region->area += patch.area;
}

static int compare_regions(const void *left, const void *right) {
    const struct region *a = *(struct region *const *)left, *b = *(struct region *const *)right;
    const struct flood_run *first = a->patches.items->runs, *second = b->patches.items->runs;
    if (a->area != b->area)
        return a->area > b->area ? -1 : 1;
    return first->y != second->y ? first->y - second->y : first->x - second->x;
}

struct regions regions_cut(struct scope *scope, const struct survey *survey) {
    uint8_t *tones = tones_of(scope, survey);
    if (survey->side_view)
        part_layers(survey, tones);
    struct regions regions = {survey, tones};
    struct flood flood = {scope, scope_copy(scope, regions.tones, rect_area(survey->grid)),
                          survey->grid.width, survey->grid.height};
    struct tallies tallies = {NEW(scope, size_t, survey->source_count),
                              NEW(scope, size_t, COLOR_BUCKETS)};
    struct table by_look = {.scope = scope};
    rect_each (x, y, survey->grid) {
        uint8_t tone = *flood_cell(&flood, x, y);
        if (!tone)
            continue;
        flood_fill(&flood, x, y, 0);
        if (flood.area < SMALLEST_PATCH)
            continue;
        struct patch patch = {flood.runs.items, flood.runs.count, flood.area, flood.bounds};
        struct region like = commonest_in(survey, &patch, tallies);
        like.tone = tone;
        add_patch(&regions, &by_look, like, patch);
    }
    if (regions.list.count)
        qsort(regions.list.items, regions.list.count, sizeof(struct region *), compare_regions);
    return regions;
}

/* A tile that mostly shows elsewhere is land that happens to hold the colour. */
static struct selector tiles_of(struct scope *scope, const struct survey *survey,
                                const struct region *region) {
    size_t *counts = NEW(scope, size_t, survey->source_count);
    struct table listed = {.scope = scope};
    VECTOR(double) ids = {0};
    vector_each (patch, &region->patches)
        patch_each(x, y, patch) {
            struct spot spot = survey_spot(survey, x, y);
            const struct source *source = survey->sources[spot.stamp];
            if (!source_is_tile(source) || !is_tone_of(region->color, spot.color))
                continue;
            bool own = ++counts[source->number] * 6 >= source->samples || source == region->source;
            if (own && !table_get(&listed, (uint64_t)source->tile->id)) {
                table_set(&listed, (uint64_t)source->tile->id, counts);
                vector_push(scope, &ids, source->tile->id);
            }
        }
    return (struct selector){.kind = SELECT_TILES, .numbers = ids.items, .count = ids.count};
}

/* As near the middle of a long run as the region's own colour is found. */
static struct selector point_in(struct scope *scope, const struct survey *survey,
                                const struct region *region, const struct patch *patch) {
    double *at = NEW(scope, double, 2);
    int best = -1;
    patch_each(x, y, patch) {
        bool own = color_bucket(survey_spot(survey, x, y).color) == color_bucket(region->color);
        int depth = own ? 1 + min_int(x - run_->x, run_->x + run_->length - 1 - x) : 0;
        if (depth > best) {
            best = depth;
            at[0] = survey_pixel(survey, x);
            at[1] = survey_pixel(survey, y);
        }
    }
    return (struct selector){.kind = SELECT_AT, .numbers = at, .count = 2};
}

struct selectors region_selectors(struct scope *scope, const struct survey *survey,
                                  const struct region *region) {
    struct selectors where = {0};
    double background = survey->map->background;
    if (source_is_tile(region->source))
        vector_push(scope, &where, tiles_of(scope, survey, region));
    else if (!region->source->tile)
        vector_push(scope, &where,
                    {.kind = SELECT_COLORS,
                     .numbers = scope_copy(scope, &background, sizeof background),
                     .count = 1});
    else
        vector_each (patch, &region->patches)
            if (patch->area >= SMALLEST_POND)
                vector_push(scope, &where, point_in(scope, survey, region, patch));
    return where;
}
