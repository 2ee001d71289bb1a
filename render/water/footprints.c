#include "render/water/footprints.h"

#include "render/water/flood.h"
#include "render/water/ripples.h"

#include <string.h>

#define WIDEST_POST 0.6 /* cells */
#define WIDEST_ISLET 2  /* cells */
#define LEAST_ISLET 4   /* map pixels */

static struct flood flood_of(const struct footprint_search *search, uint8_t *mask) {
    return (struct flood){search->scope, mask, search->canvas->rect.width,
                          search->canvas->rect.height};
}

/* `area` is counted from the canvas's corner. */
static void add(struct footprint_search *search, struct rect area, bool foams) {
    const struct rect window = search->canvas->rect;
    const double half = 0.5 / search->density;
    vector_push(search->scope, &search->found,
                {{(2 * (window.x + area.x) + area.width) * half,
                  (2 * (window.y + area.y) + area.height) * half},
                 {area.width * half, area.height * half},
                 foams});
}

/* What stands on the bottom of `area` covers an ellipse as wide. */
static void add_foot(struct footprint_search *search, struct rect area) {
    int height = ceil_int((float)area.width / SQUASH);
    add(search, (struct rect){area.x, area.y + area.height - height, area.width, height}, true);
}

/* Fills the next patch of ones that is whole on the canvas, and no larger than `widest`. */
static bool next_patch(struct flood *flood, size_t *from, double widest) {
    const struct rect all = {0, 0, flood->width, flood->height};
    for (const uint8_t *one; (one = memchr(flood->cells + *from, 1, rect_area(all) - *from));) {
        *from = (size_t)(one - flood->cells);
        flood_fill(flood, (int)(*from % (size_t)all.width), (int)(*from / (size_t)all.width), 2);
        const struct rect around = rect_grow(flood->bounds, 1);
        if (max_int(flood->bounds.width, flood->bounds.height) <= widest &&
            rect_area(rect_intersect(around, all)) == rect_area(around))
            return true;
    }
    return false;
}

void footprints_of_rocks(struct footprint_search *search, uint8_t *mask) {
    struct flood flood = flood_of(search, mask);
    for (size_t from = 0; next_patch(&flood, &from, WIDEST_FOOTPRINT * search->density);) {
        const struct rect all = flood.bounds;
        if (all.height <= all.width) {
            add(search, all, true);
            continue;
        }
        /* Of a tall thing only the lowest rows count: a crown or a sail is not in the water. */
        int top = all.y + all.height - divide_up(all.width, 3);
        struct rect foot = {0};
        vector_each (run, &flood.runs)
            if (run->y >= top)
                foot = rect_union(foot, (struct rect){run->x, run->y, run->length, 1});
        add_foot(search, foot);
    }
}

void footprints_of_islets(struct footprint_search *search) {
    const size_t area = rect_area(search->canvas->rect);
    const uint8_t *body = search->canvas->body;
    uint8_t *land = scope_reserve(search->scope, area, 1);
    for (size_t i = 0; i < area; i++)
        land[i] = !is_open_water(body[i]);
    struct flood flood = flood_of(search, land);
    const int widest = min_int(WIDEST_ISLET * search->cell, WIDEST_FOOTPRINT);
    for (size_t from = 0; next_patch(&flood, &from, widest * search->density);)
        if (min_int(flood.bounds.width, flood.bounds.height) >= LEAST_ISLET * search->density)
            add(search, flood.bounds, false);
}

/* The ones in a row that (x, y) is among, as far as `reach` each way. */
static struct rect run_at(const struct flood *mask, int x, int y, int reach) {
    const uint8_t *row = flood_cell(mask, 0, y);
    int start = x, end = x;
    while (start > max_int(x - reach, 0) && row[start - 1])
        start--;
    while (end < min_int(x + reach, mask->width) && row[end])
        end++;
    return (struct rect){start, y, end - start, 1};
}

/* The ends of planks lie close together. */
static bool stands_apart(const struct flood *deck, struct rect tip, int gap) {
    const uint8_t *start = flood_cell(deck, tip.x, tip.y);
    const int west = min_int(gap, tip.x), east = min_int(gap, deck->width - tip.x - tip.width);
    return !memchr(start - west, 1, (size_t)west) && !memchr(start + tip.width, 1, (size_t)east);
}

/* A post is a narrow part of a deck that ends lower than what is beside it. */
void footprints_of_posts(struct footprint_search *search, uint8_t *mask) {
    const struct flood deck = flood_of(search, mask);
    const int widest =
        ceil_int(fmin(WIDEST_POST * search->cell, WIDEST_FOOTPRINT / 2.0) * search->density);
    const int rise = ceil_int(search->density);
    for (int y = rise; y < deck.height - 1; y++) {
        const uint8_t *row = flood_cell(&deck, 0, y), *end = row + deck.width;
        for (const uint8_t *one = row; (one = memchr(one, 1, (size_t)(end - one)));) {
            const struct rect tip = run_at(&deck, (int)(one - row), y, deck.width);
            const int middle = tip.x + tip.width / 2;
            one += tip.width;
            if (tip.width > widest || memchr(flood_cell(&deck, tip.x, y + 1), 1, (size_t)tip.width))
                continue;
            struct rect shaft = run_at(&deck, middle, y - rise, widest + 1);
            if (shaft.width >= 2 * search->density && shaft.width <= widest &&
                stands_apart(&deck, tip, widest / 2))
                add_foot(search, rect_union(shaft, tip));
        }
    }
}
