#include "render/water/pools.h"

#include "render/paint/blend.h"
#include "render/water/flood.h"

#include <string.h>

/* In map pixels, but for the first. */
enum {
    SAME_AIR = 24, /* the most that its colours differ */
    WAVE_HEIGHT = 3,
    SHORTEST_SURFACE = 12
};

/* Of one piece of joined water. */
struct column {
    int top;
    struct column *surface; /* the first column of the surface that it lies under */
    struct rect pool;       /* in such a first column, the bounds of all that lies under it */
    bool has_ceiling;
    pixel across, down; /* what the planes get */
};

struct splitter {
    const struct pool_search *search;
    struct scope *scope;
    const struct probe *probe; /* made when it is first needed */
    struct column *columns;    /* one for each of the canvas's */
    struct column **levels;    /* for each row, the surface that lies there */
};

static pixel color_above(struct splitter *splitter, int x) {
    const struct pool_search *search = splitter->search;
    const double density = search->projection->density;
    if (!splitter->probe)
        splitter->probe = probe_create(splitter->scope, search->map, search->stamps);
    struct point at = {x / density, fmax(splitter->columns[x].top / density - WAVE_HEIGHT, 0)};
    return probe_at(splitter->probe, at).over;
}

/* Whether a level stretch has the same above it as the highest has. If not, that is a ceiling. */
static bool is_open(struct splitter *splitter, struct rect stretch, struct rect highest) {
    int matches = 0;
    for (int i = 1; i <= 3; i++) {
        pixel color = color_above(splitter, stretch.x + stretch.width * i / 4);
        bool same = false;
        for (int j = 1; j <= 3; j++)
            same |=
                color_distance(color, color_above(splitter, highest.x + highest.width * j / 4)) <=
                SAME_AIR;
        matches += same;
    }
    return matches >= 2;
}

/* The columns from `x` on whose tops differ by no more than a wave. */
static struct rect stretch_from(const struct column *columns, int x, int end, int wave) {
    struct rect stretch = {x, columns[x].top, 1, 1};
    while (++x < end) {
        struct rect longer = rect_union(stretch, (struct rect){x, columns[x].top, 1, 1});
        if (longer.height > wave + 1)
            break;
        stretch = longer;
    }
    return stretch;
}

/* Water under a ceiling belongs to a surface beside it that is no lower. */
static void spread(struct column *from, struct column *to) {
    if (!to->surface && from->surface && from->surface->top <= to->top)
        to->surface = from->surface;
}

static void find_surfaces(struct splitter *splitter, struct rect bounds, struct column *first) {
    struct column *columns = splitter->columns;
    const double density = splitter->search->projection->density;
    const int end = bounds.x + bounds.width, wave = ceil_int(WAVE_HEIGHT * density);
    const struct rect highest = stretch_from(columns, (int)(first - columns), end, wave);
    memset(splitter->levels + bounds.y, 0, (size_t)bounds.height * sizeof(struct column *));
    for (int x = bounds.x; x < end;) {
        struct rect stretch = stretch_from(columns, x, end, wave);
        struct column **level = &splitter->levels[stretch.y], *surface = NULL;
        if (stretch.y <= bounds.y + wave)
            surface = first;
        else if (stretch.width >= SHORTEST_SURFACE * density && is_open(splitter, stretch, highest))
            surface = *level = *level ? *level : &columns[x];
        for (; x < stretch.x + stretch.width; x++) {
            columns[x].surface = surface;
            columns[x].has_ceiling = !surface;
        }
    }
    for (int x = bounds.x + 1; x < end; x++)
        spread(&columns[x - 1], &columns[x]);
    for (int x = end - 1; x > bounds.x; x--)
        spread(&columns[x], &columns[x - 1]);
}

/* Gives each column of the water that was last filled a surface, and each surface its pool. */
static void split(struct splitter *splitter, const struct flood *flood) {
    const struct rect bounds = flood->bounds;
    struct column *columns = splitter->columns, *first = &columns[bounds.x];
    for (int x = bounds.x; x < bounds.x + bounds.width; x++)
        columns[x] = (struct column){bounds.y + bounds.height};
    vector_each (run, &flood->runs)
        for (int x = run->x; x < run->x + run->length; x++)
            columns[x].top = min_int(columns[x].top, run->y);
    while (first->top > bounds.y)
        first++;
    if (splitter->search->view == VIEW_SIDE)
        find_surfaces(splitter, bounds, first);
    for (int x = bounds.x; x < bounds.x + bounds.width; x++)
        columns[x].surface = columns[x].surface ? columns[x].surface : first;
}

/* The part of a run from `x` on that lies under one surface. */
static struct rect piece_of(const struct column *columns, const struct flood_run *run, int x) {
    int end = x + 1;
    while (end < run->x + run->length && columns[end].surface == columns[x].surface)
        end++;
    return (struct rect){x, run->y, end - x, 1};
}

static void pack(struct column *column, struct rect pool) {
    column->across = (pixel)pool.x | (pixel)pool.width << 16;
    column->down = (pixel)pool.y | (pixel)pool.height << 16;
}

static int mix_int(int from, int to, double share) {
    return from + (int)lround((to - from) * share);
}

/* Under the ceiling where two pools meet, one's bounds slide into the other's, to leave no edge. */
static void join(struct column *columns, int edge, struct rect bounds) {
    const struct rect from = columns[edge - 1].surface->pool, to = columns[edge].surface->pool;
    const int lowest = max_int(from.y, to.y);
    int start = edge, end = edge;
    while (start > bounds.x && columns[start - 1].has_ceiling && columns[start - 1].top >= lowest)
        start--;
    while (end < bounds.x + bounds.width && columns[end].has_ceiling && columns[end].top >= lowest)
        end++;
    for (int x = start; x < end; x++) {
        const double share = (x + 0.5 - start) / (end - start);
        pack(&columns[x], (struct rect){mix_int(from.x, to.x, share), mix_int(from.y, to.y, share),
                                        mix_int(from.width, to.width, share),
                                        mix_int(from.height, to.height, share)});
    }
}

static void note_pools(const struct pools *pools, struct column *columns, const struct flood *flood,
                       const struct pool_search *search) {
    const struct rect bounds = flood->bounds, window = search->window;
    struct rect piece;
    vector_each (run, &flood->runs)
        for (int x = run->x; x < run->x + run->length; x += piece.width) {
            piece = piece_of(columns, run, x);
            columns[x].surface->pool = rect_union(columns[x].surface->pool, piece);
        }
    for (int x = bounds.x; x < bounds.x + bounds.width; x++)
        pack(&columns[x], columns[x].surface->pool);
    for (int x = bounds.x + 1; x < bounds.x + bounds.width; x++)
        if (columns[x].surface != columns[x - 1].surface && !search->has_perspective)
            join(columns, x, bounds);
    vector_each (run, &flood->runs) {
        const struct rect part =
            rect_intersect(window, (struct rect){run->x, run->y, run->length, 1});
        rect_each (x, y, part) {
            pools->across[rect_index(window, x, y)] = columns[x].across;
            pools->down[rect_index(window, x, y)] = columns[x].down;
        }
    }
}

/* A fall's bounds are coarse, so water that lies close beside them is its own too. */
static void take_out_fall(const struct flood *flood, struct rect area, int margin) {
    const int left = max_int(area.x - margin, 0),
              right = min_int(area.x + area.width + margin, flood->width);
    for (int y = area.y; y < area.y + area.height; y++) {
        /* Where it runs on to one side, the fall is behind a pool. */
        bool pool = (left > 0 && is_open_water(*flood_cell(flood, left, y))) ||
                    (right < flood->width && is_open_water(*flood_cell(flood, right - 1, y)));
        if (!pool)
            memset(flood_cell(flood, left, y), 0, (size_t)(right - left));
    }
}

struct pools pools_find(struct scope *scope, const struct pool_search *search) {
    const struct rect whole = search->whole, window = search->window;
    const double density = search->projection->density;
    struct pools pools = {NEW(scope, pixel, rect_area(window)),
                          NEW(scope, pixel, rect_area(window))};
    struct scope *scratch = scope_create_child(scope);
    struct flood flood = {.scope = scratch,
                          .cells = paint_bodies(scratch, search->stamps, search->projection, whole),
                          .width = whole.width,
                          .height = whole.height};
    vector_each (fall, search->falls)
        take_out_fall(&flood, rect_intersect(rect_scale(fall->bounds, density), whole),
                      ceil_int((WAVE_HEIGHT + 1) * density));
    struct splitter splitter = {search, scratch,
                                .columns = NEW(scratch, struct column, (size_t)whole.width),
                                .levels = NEW(scratch, struct column *, (size_t)whole.height)};
    rect_each (x, y, window)
        if (is_open_water(*flood_cell(&flood, x, y))) {
            flood_fill(&flood, x, y, 0);
            split(&splitter, &flood);
            note_pools(&pools, splitter.columns, &flood, search);
        }
    scope_destroy(scratch);
    return pools;
}
