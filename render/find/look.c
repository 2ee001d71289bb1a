#include "render/find/look.h"

#include "render/water/flood.h"

enum {
    LARGEST_DOT = 2, /* of the water's colour, in the grass */
    LARGEST_SPECK = 8,
    LARGE_PATCH = 256,
    BLOCK = 16, /* the side of a broad stretch of water */
    LARGEST_TILE = 128 * 128
};

static struct rect cel_area(const struct cel *cel) {
    return (struct rect){0, 0, cel->source.width, cel->source.height};
}

static bool is_anchored(const struct look *look, pixel color) {
    for (int i = 0; i < look->anchor_count; i++)
        if (belongs_with(look->anchors[i], color))
            return true;
    return false;
}

static void take_colors(struct look *look, const struct tile *tile, bool with_foam) {
    for (const struct cel *cel = tile->cels; cel < tile->cels + tile->cel_count; cel++) {
        pixel last = 0;
        rect_each (x, y, cel_area(cel)) {
            pixel color = cel_pixel(cel, x, y);
            if (color == last || alpha_of(color) < LEAST_ALPHA)
                continue;
            last = color;
            if (is_anchored(look, color) ||
                (with_foam && brightness(color) > brightness(look->anchors[0])))
                table_set(&look->colors, with_alpha(color, 255), look);
        }
    }
}

/* The likeliest all-water tile is plain, much used, and the colour of water. */
static double score_of(const struct sample *sample, struct main_color main) {
    return sqrt((double)sample->uses * (double)main.area) * pow(main.share, 4) *
           (looks_like_water(main.color) ? 8 : 1) * (sample->bank ? 1e-6 : 1);
}

struct look look_learn(struct scope *scope, const struct sample *samples, size_t count) {
    struct look look = {.anchor_count = 1, .colors = {.scope = scope}};
    struct main_color *mains = NEW(scope, struct main_color, count);
    size_t primary = 0;
    for (size_t i = 0; i < count; i++) {
        mains[i] = main_color_of(samples[i].tile);
        if (score_of(&samples[i], mains[i]) > score_of(&samples[primary], mains[primary]))
            primary = i;
    }
    if (count)
        look.primary = mains[primary];
    look.anchors[0] = look.primary.color;
    for (size_t i = 0; i < count; i++) {
        bool plain = !samples[i].bank && mains[i].share >= ALL_WATER;
        if (plain && looks_like_water(mains[i].color) && !is_anchored(&look, mains[i].color) &&
            look.anchor_count < MOST_ANCHORS)
            look.anchors[look.anchor_count++] = mains[i].color;
        if (i == primary || (plain && is_anchored(&look, mains[i].color)))
            take_colors(&look, samples[i].tile, i == primary && plain);
    }
    return look;
}

void look_add(struct look *look, const struct tile *tile, pixel color) {
    look->anchors[look->anchor_count++] = color;
    take_colors(look, tile, false);
}

struct look look_around(struct scope *scope, const struct tile *tile, pixel color) {
    struct look look = {.colors = {.scope = scope}};
    look_add(&look, tile, color);
    return look;
}

/* What a pixel of a cel is taken for, as the work goes on. */
enum {
    EMPTY,
    LAND,
    LIKELY,
    WATER,
    JUDGED
};

/* Returns how many pixels are LIKELY. */
static size_t classify(const struct look *look, const struct cel *cel, const struct flood *flood) {
    pixel last = 0;
    uint8_t verdict = EMPTY;
    size_t likely = 0;
    rect_each (x, y, cel_area(cel)) {
        pixel color = cel_pixel(cel, x, y);
        if (color != last && alpha_of(color) < LEAST_ALPHA)
            verdict = EMPTY;
        else if (color != last)
            verdict = table_get(&look->colors, with_alpha(color, 255)) || is_anchored(look, color)
                          ? LIKELY
                          : LAND;
        last = color;
        *flood_cell(flood, x, y) = verdict;
        likely += verdict == LIKELY;
    }
    return likely;
}

static struct rect block_at(const struct cel *cel, int column, int row) {
    return rect_intersect((struct rect){column * BLOCK, row * BLOCK, BLOCK, BLOCK}, cel_area(cel));
}

static int count_likely(const struct flood *flood, struct rect block) {
    int count = 0;
    rect_each (x, y, block)
        count += *flood_cell(flood, x, y) == LIKELY;
    return count;
}

static bool has_open_color(const struct cel *cel, struct rect area, const bool *open) {
    area = rect_intersect(area, cel_area(cel));
    rect_each (x, y, area)
        if (open[color_bucket(cel_pixel(cel, x, y))])
            return true;
    return false;
}

/*
 * A picture has no all-water tiles to learn from, so its broad stretches stand in for them. A shade
 * that is in none of them is shallows beside their colours, and further off an icy ledge or a wall.
 */
static void drop_strays(const struct look *look, const struct cel *cel, const struct flood *flood) {
    const struct rect blocks = {0, 0, divide_up(flood->width, BLOCK),
                                divide_up(flood->height, BLOCK)};
    bool open[COLOR_BUCKETS] = {0}, any = false;
    rect_each (column, row, blocks) {
        const struct rect block = block_at(cel, column, row);
        if (count_likely(flood, block) < BLOCK * BLOCK)
            continue;
        any = true;
        rect_each (x, y, block)
            open[color_bucket(cel_pixel(cel, x, y))] = true;
    }
    if (!any)
        return;
    for (int i = 0; i < look->anchor_count; i++)
        open[color_bucket(look->anchors[i])] = true;
    rect_each (column, row, blocks) {
        const struct rect block = block_at(cel, column, row);
        if (!count_likely(flood, block) || has_open_color(cel, rect_grow(block, BLOCK), open))
            continue;
        rect_each (x, y, block)
            if (*flood_cell(flood, x, y) == LIKELY)
                *flood_cell(flood, x, y) = LAND;
    }
}

/* Whether the last fill reaches the edge of the art, where it can join other tiles. */
static bool reaches_edge(const struct flood *flood) {
    struct rect inside = rect_grow((struct rect){0, 0, flood->width, flood->height}, -1);
    if (rect_area(rect_intersect(flood->bounds, inside)) < rect_area(flood->bounds))
        return true;
    vector_each (run, &flood->runs)
        if (*flood_cell(flood, run->x - 1, run->y) == EMPTY ||
            *flood_cell(flood, run->x + run->length, run->y) == EMPTY)
            return true;
    return false;
}

/* Teal grass is a shade of a river too, and its tufts may have the colour of the ripples. */
static bool is_same_water(const struct look *look, const struct cel *cel,
                          const struct flood *flood) {
    size_t exact = 0, close = 0;
    pixel last = 0;
    bool known = false, near = false;
    vector_each (run, &flood->runs)
        for (int x = run->x; x < run->x + run->length; x++) {
            pixel color = with_alpha(cel_pixel(cel, x, run->y), 255);
            if (color != last) {
                known = table_get(&look->colors, color);
                near = known || is_tone_of(look->anchors[0], color);
            }
            last = color;
            exact += known;
            close += near;
        }
    return exact && close * 4 >= flood->area;
}

/* A dot at the edge of a bank is a corner of the next tile's water; in a grass field it is a
 * flower. */
static bool is_water_patch(const struct look *look, const struct cel *cel,
                           const struct flood *flood, enum trust trust, bool bank) {
    size_t area = rect_area(cel->source);
    bool large = flood->area >= LARGE_PATCH || flood->area * 8 >= area;
    bool likely = trust == TRUST_OTHER_LAYER
                      ? flood->area * 3 >= area
                      : large || ((bank || flood->area > LARGEST_DOT) && reaches_edge(flood));
    return look->exact || (likely && (trust == TRUST_MARKED || is_same_water(look, cel, flood)));
}

/* A few bright pixels with water all round are a sparkle, not an island. */
static bool is_speck(const struct look *look, const struct cel *cel, const struct flood *flood) {
    const struct flood_run *first = flood->runs.items;
    return !look->exact && flood->area <= LARGEST_SPECK && !reaches_edge(flood) &&
           *flood_cell(flood, first->x - 1, first->y) == WATER &&
           brightness(cel_pixel(cel, first->x, first->y)) > brightness(look->anchors[0]);
}

/* Leaves WATER in the cells that are water. */
static void find_water(const struct look *look, const struct cel *cel, struct flood *flood,
                       enum trust trust) {
    bool bank = classify(look, cel, flood) * 8 >= rect_area(cel->source);
    if (!look->exact && trust != TRUST_MARKED && rect_area(cel->source) > LARGEST_TILE)
        drop_strays(look, cel, flood);
    rect_each (x, y, cel_area(cel))
        if (*flood_cell(flood, x, y) == LIKELY) {
            flood_fill(flood, x, y, WATER);
            if (!is_water_patch(look, cel, flood, trust, bank))
                flood_set(flood, LAND);
        }
    rect_each (x, y, cel_area(cel))
        if (*flood_cell(flood, x, y) == LAND) {
            flood_fill(flood, x, y, JUDGED);
            if (is_speck(look, cel, flood))
                flood_set(flood, WATER);
        }
}

static bool shares_a_color(const struct look *look, const struct tile *tile) {
    pixel last = 0;
    for (const struct cel *cel = tile->cels; cel < tile->cels + tile->cel_count; cel++)
        rect_each (x, y, cel_area(cel)) {
            pixel color = cel_pixel(cel, x, y);
            if (color != last && table_get(&look->colors, with_alpha(color, 255)))
                return true;
            last = color;
        }
    return false;
}

const struct tile *look_mask(struct scope *scope, const struct look *look, const struct tile *tile,
                             enum trust trust) {
    if (trust != TRUST_MARKED && !shares_a_color(look, tile))
        return NULL;
    struct scope *kept = scope_create_child(scope), *scratch = scope_create_child(scope);
    struct cel *cels = scope_copy(kept, tile->cels, tile->cel_count * sizeof *cels);
    bool some = false, same = true;
    for (struct cel *cel = cels; cel < cels + tile->cel_count; cel++) {
        struct image *mask = image_create(kept, cel->source.width, cel->source.height);
        struct flood flood = {.scope = scratch,
                              .cells = scope_reserve(scratch, rect_area(cel->source), 1),
                              .width = mask->width,
                              .height = mask->height};
        find_water(look, cel, &flood, trust);
        rect_each (x, y, cel_area(cel)) {
            bool wet = *flood_cell(&flood, x, y) == WATER;
            *image_at(mask, x, y) = wet ? PIXEL_WHITE : 0;
            some |= wet;
            same &= alpha_of(cel_pixel(cel, x, y)) == (wet ? 255 : 0);
        }
        cel->image = mask;
        cel->source = image_rect(mask);
    }
    scope_destroy(scratch);
    if (!some || same) {
        scope_destroy(kept);
        return some ? tile : NULL;
    }
    struct tile *mask = scope_copy(kept, tile, sizeof *tile);
    mask->cels = cels;
    return mask;
}
