/*
 * Pixel art uses the same few colours again and again. In smooth art, most edges bring a colour of
 * their own. So each of some windows on the map's tiles votes, by its colours over its edges.
 */
#include "render/prepare/pixel_art.h"

#include "render/base/random.h"
#include "render/base/table.h"

enum {
    WINDOW_SIDE = 24,
    WINDOWS = 96,
    LARGEST_PIXEL = 8,
    /* A window with fewer edges says nothing. */
    FEWEST_EDGES = 24,
    /* One with no more colours, or with as many edges to each, is crisp. */
    FEW_COLORS = 8,
    EDGES_A_COLOR = 12,
};

struct votes {
    int crisp, smooth;
    int on_grid[LARGEST_PIXEL + 1]; /* crisp windows, by the size of their pixels */
};

/* Nearly transparent pixels may hide any colour. */
static pixel seen(const struct cel *cel, int x, int y) {
    pixel color = cel_pixel(cel, x, y);
    return alpha_of(color) ? color : 0;
}

static int common_divisor(int a, int b) {
    return b ? common_divisor(b, a % b) : a;
}

static void vote(struct scope *scope, struct votes *votes, const struct item *item,
                 struct rect window) {
    const struct cel *cel = item->tile->cels;
    struct table colors = {.scope = scope};
    int edges = 0, grid = 0;
    rect_each (x, y, window) {
        pixel color = seen(cel, x, y);
        bool left = x && color != seen(cel, x - 1, y), top = y && color != seen(cel, x, y - 1);
        if (!left && !top)
            continue;
        edges += left + top;
        if (grid != 1)
            grid = common_divisor(common_divisor(grid, left ? x : 0), top ? y : 0);
        table_set(&colors, color, votes);
    }
    if (edges < FEWEST_EDGES)
        return;
    if (colors.count > FEW_COLORS && (int)colors.count * EDGES_A_COLOR > edges) {
        votes->smooth++;
        return;
    }
    votes->crisp++;
    double size = grid * hypot(item->to_map.xx, item->to_map.yx);
    votes->on_grid[size == floor(size) && size <= LARGEST_PIXEL ? (int)size : 1]++;
}

static struct rect window_on(const struct cel *cel, uint32_t bits) {
    int width = min_int(cel->source.width, WINDOW_SIDE);
    int height = min_int(cel->source.height, WINDOW_SIDE);
    return (struct rect){(int)(bits & 0xffff) % (cel->source.width - width + 1),
                         (int)(bits >> 16) % (cel->source.height - height + 1), width, height};
}

int art_pixel_size(struct scope *scope, const struct map *map) {
    struct scope *scratch = scope_create_child(scope);
    /* Each tile counts once, so that plain ground does not outvote the rest. */
    struct table known = {.scope = scratch};
    VECTOR(struct item) items = {0};
    vector_each (layer, &map->layers)
        for (size_t i = 0; !layer->hidden && i < layer->items.count; i++) {
            struct item *item = &layer->items.items[i];
            if (table_get(&known, (uintptr_t)item->tile->cels))
                continue;
            table_set(&known, (uintptr_t)item->tile->cels, item);
            vector_push(scratch, &items, *item);
        }
    struct votes votes = {0};
    for (size_t i = 0; items.count && i < WINDOWS; i++) {
        const struct item *item = &items.items[i * items.count / WINDOWS];
        vote(scratch, &votes, item, window_on(item->tile->cels, random_mix((uint32_t)i, 0)));
    }
    scope_destroy(scratch);
    int size = LARGEST_PIXEL;
    while (size > 1 && votes.on_grid[size] * 4 <= votes.crisp * 3)
        size--;
    return votes.smooth > votes.crisp ? 0 : size;
}
