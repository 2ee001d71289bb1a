#include "api/diff/compare.h"

#include "api/files/bytes.h"
#include "render/base/limits.h"
#include "render/base/parallel.h"

#include <stdlib.h>

/* A window is 2 by 2 cells, so windows overlap, and a tile fills most of one wherever it lies. */
enum {
    CELL = 4,
    WINDOW = 2 * CELL,
    RUNS_IN_A_FRAME = 2, /* the rows' worth of a window that may be off in one frame */
    PERSISTENT_RUNS = 1, /* and in every frame */
    FRAMES_TO_PERSIST = 4,
    CELLS_AT_ONCE = 8, /* that are passed over if their pixels are equal */
    LARGEST_ZOOM = 7,  /* larger flat squares are more likely tiles than pixels */
};

struct position {
    int x, y;
};

struct cell_grid {
    struct scope *scope;
    struct comparison *result;
    const struct player *players;
    int cell, columns, rows;
    uint16_t *counts;              /* of each cell, inside a border of empty ones */
    VECTOR(struct position) group; /* room for pixels that touch */
};

static bool differ_by_more(uint16_t a, uint16_t b, uint16_t most) {
    return (uint16_t)(a > b ? a - b : b - a) > most;
}

/* It has no branches and needs only 16 bits, so a loop over it is vectorised. */
bool pixel_is_off(pixel before, pixel after, int tolerance) {
    int was = alpha_of(before), is = alpha_of(after), most = min_int(tolerance, 255) * 255;
    int is_off = differ_by_more(was * 255, is * 255, most);
    for (int i = 0; i < 3; i++)
        is_off |= differ_by_more(channel_of(before, i) * was, channel_of(after, i) * is, most);
    return is_off;
}

static int common_divisor(int a, int b) {
    while (b) {
        int rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* The side of the squares that a picture is made of, as by output.scale. */
static int zoom_of(const struct image *image) {
    int zoom = common_divisor(image->width, image->height);
    for (int y = 0; y < image->height && zoom > 1; y++) {
        const pixel *row = image_at(image, 0, y);
        if (y % zoom && memcmp(row, row - image->width, image->width * sizeof *row) != 0)
            zoom = common_divisor(zoom, y);
        for (int x = 1; x < image->width; x++)
            if (row[x] != row[x - 1])
                zoom = common_divisor(zoom, x);
    }
    return zoom;
}

static uint16_t *count_at(const struct cell_grid *grid, int column, int row) {
    return grid->counts + (size_t)(row + 1) * (size_t)(grid->columns + 2) + column + 1;
}

static struct cell_grid cell_grid_create(struct scope *scope, struct comparison *result,
                                         const struct player *players) {
    int zoom = zoom_of(players[0].canvas);
    if (zoom > LARGEST_ZOOM || zoom != zoom_of(players[1].canvas))
        zoom = 1;
    int cell = CELL * zoom;
    int columns = divide_up(result->shared.width, cell);
    int rows = divide_up(result->shared.height, cell);
    uint16_t *counts = NEW(scope, uint16_t, (size_t)(columns + 2) * (size_t)(rows + 2));
    return (struct cell_grid){scope, result, players, cell, columns, rows, counts};
}

static void mark_row(const struct cell_grid *grid, int y) {
    const struct comparison *result = grid->result;
    const struct player *players = grid->players;
    const int width = result->shared.width, cell = grid->cell, tolerance = result->tolerance;
    const pixel *before = image_at(players[0].canvas, 0, y);
    const pixel *after = image_at(players[1].canvas, 0, y);
    uint8_t *restrict marks = result->marks + rect_index(result->shared, 0, y);
    /* A pixel stays persistent only if it was off in the frame before. */
    for (int x = 0; x < width; x++)
        marks[x] &= marks[x] & MARK_OFF ? ~(MARK_OFF | MARK_VISITED) : ~MARK_PERSISTENT;
    int mark = MARK_OFF | MARK_EVER_OFF | (players->shown == 1 ? MARK_PERSISTENT : 0);
    uint16_t *counts = count_at(grid, 0, y / grid->cell);
    for (int start = 0; start < width; start += CELLS_AT_ONCE * cell) {
        const int end = min_int(start + CELLS_AT_ONCE * cell, width);
        if (memcmp(before + start, after + start, (end - start) * sizeof *before) == 0)
            continue;
        for (int x = start; x < end; x++)
            marks[x] |= pixel_is_off(before[x], after[x], tolerance) ? mark : 0;
        uint16_t *count = counts + start / cell;
        for (int x = start; x < end; count++) {
            int sum = 0;
            for (int stop = min_int(x + cell, end); x < stop; x++)
                sum += (marks[x] & MARK_OFF) != 0;
            *count += sum;
        }
    }
}

/* A band is a row of cells, so no two tasks add to the same count. */
static void mark_band(void *context, int band) {
    const struct cell_grid *grid = context;
    struct rect area = rect_band(grid->result->shared, grid->cell, band);
    for (int y = area.y; y < area.y + area.height; y++)
        mark_row(grid, y);
}

/* Of the four windows that hold a cell, the count of the fullest. */
static int fullest_window(const struct cell_grid *grid, int column, int row) {
    int most = 0;
    rect_each (x, y, ((struct rect){column - 1, row - 1, 2, 2})) {
        const uint16_t *top = count_at(grid, x, y), *bottom = count_at(grid, x, y + 1);
        most = max_int(most, top[0] + top[1] + bottom[0] + bottom[1]);
    }
    return most;
}

static struct rect cell_area(const struct cell_grid *grid, int column, int row) {
    int cell = grid->cell;
    return rect_intersect(grid->result->shared,
                          (struct rect){column * cell, row * cell, cell, cell});
}

/* Marks as changed the pixels with all of `bits`, where a window has too many of them. */
static size_t mark_clusters(const struct cell_grid *grid, int bits, int runs) {
    const struct rect shared = grid->result->shared;
    uint8_t *marks = grid->result->marks;
    int cell = grid->cell;
    size_t window = rect_area(rect_intersect(shared, (struct rect){0, 0, 2 * cell, 2 * cell}));
    int allowed = grid->result->tolerance ? (int)window * runs / WINDOW : 0;
    size_t found = 0;
    rect_each (column, row, ((struct rect){0, 0, grid->columns, grid->rows})) {
        if (!*count_at(grid, column, row) || fullest_window(grid, column, row) <= allowed)
            continue;
        struct rect area = cell_area(grid, column, row);
        rect_each (x, y, area) {
            uint8_t *mark = marks + rect_index(shared, x, y);
            int has_bits = (*mark & bits) == bits; /* a branch here is hard to predict */
            *mark |= has_bits * (MARK_CHANGED | MARK_VISITED);
            found += (size_t)has_bits;
        }
    }
    return found;
}

static bool is_ungrouped(const struct comparison *result, int x, int y) {
    return (result->marks[rect_index(result->shared, x, y)] & (MARK_OFF | MARK_VISITED)) ==
           MARK_OFF;
}

static void join_group(struct cell_grid *grid, int x, int y) {
    if (is_ungrouped(grid->result, x, y)) {
        grid->result->marks[rect_index(grid->result->shared, x, y)] |= MARK_VISITED;
        vector_push(grid->scope, &grid->group, {x, y});
    }
}

/* The pixels that are off and connected to this one are a line if they are a window long. */
static size_t mark_line(struct cell_grid *grid, int x, int y) {
    const struct comparison *result = grid->result;
    struct rect bounds = {0};
    grid->group.count = 0;
    join_group(grid, x, y);
    for (size_t i = 0; i < grid->group.count; i++) {
        struct position at = grid->group.items[i];
        bounds = rect_union(bounds, (struct rect){at.x, at.y, 1, 1});
        struct rect around =
            rect_intersect(result->shared, (struct rect){at.x - 1, at.y - 1, 3, 3});
        rect_each (u, v, around)
            join_group(grid, u, v);
    }
    if (max_int(bounds.width, bounds.height) < 2 * grid->cell)
        return 0;
    vector_each (at, &grid->group)
        result->marks[rect_index(result->shared, at->x, at->y)] |= MARK_CHANGED;
    return grid->group.count;
}

/* Returns how many pixels have changed in this frame, and clears the counts. */
static size_t mark_changes(struct cell_grid *grid) {
    size_t found = mark_clusters(grid, MARK_OFF, RUNS_IN_A_FRAME);
    rect_each (column, row, ((struct rect){0, 0, grid->columns, grid->rows})) {
        if (!*count_at(grid, column, row))
            continue;
        *count_at(grid, column, row) = 0;
        struct rect area = cell_area(grid, column, row);
        rect_each (x, y, area)
            if (is_ungrouped(grid->result, x, y))
                found += mark_line(grid, x, y);
    }
    return found;
}

static void mark_persistent_clusters(const struct cell_grid *grid) {
    const struct comparison *result = grid->result;
    const int bits = MARK_PERSISTENT | MARK_OFF;
    const uint8_t *mark = result->marks;
    rect_each (x, y, result->shared)
        if ((*mark++ & bits) == bits)
            ++*count_at(grid, x / grid->cell, y / grid->cell);
    mark_clusters(grid, bits, PERSISTENT_RUNS);
}

static void sum_up(struct comparison *result) {
    const uint8_t *mark = result->marks;
    result->changed = result->ignored = 0;
    rect_each (x, y, result->shared) {
        int bits = *mark++;
        if (bits & MARK_CHANGED) {
            result->changed++;
            result->bounds = rect_union(result->bounds, (struct rect){x, y, 1, 1});
        } else if (bits & MARK_EVER_OFF) {
            result->ignored++;
        }
    }
}

static void compare_pixels(struct scope *scope, struct comparison *result, size_t frames) {
    result->marks = NEW(scope, uint8_t, rect_area(result->shared));
    struct scope *scratch = scope_create_child(scope);
    struct player players[] = {player_create(scratch, result->before),
                               player_create(scratch, result->after)};
    players_advance(scratch, players, COUNT(players));
    struct cell_grid grid = cell_grid_create(scratch, result, players);
    for (size_t frame = 0; frame < frames; frame++) {
        if (frame)
            players_advance(scratch, players, COUNT(players));
        parallel_for(grid.rows, mark_band, &grid);
        size_t changed = mark_changes(&grid);
        if (changed > result->worst_changed) {
            result->worst_frame = frame;
            result->worst_changed = changed;
        }
    }
    sum_up(result);
    if (frames >= FRAMES_TO_PERSIST && result->ignored) {
        size_t changed = result->changed;
        mark_persistent_clusters(&grid);
        sum_up(result);
        result->worst_changed += result->changed - changed; /* they are off in every frame */
    }
    scope_destroy(scratch);
}

/* Times agree if rounding to either format can explain the gap. */
static bool timings_differ(const struct clip *before, const struct clip *after) {
    double slack = fmax(fmax(before->tick, after->tick), 1e-6), gap = 0;
    if (before->tick == after->tick)
        slack = 1e-6;
    if (before->frames.count != after->frames.count || before->frames.count == 1)
        return fabs(clip_duration(before) - clip_duration(after)) >= slack;
    for (size_t i = 0; i < before->frames.count && fabs(gap) < slack; i++)
        gap += before->frames.items[i].delay - after->frames.items[i].delay;
    return fabs(gap) >= slack;
}

struct comparison compare_renders(struct scope *scope, const struct file *before,
                                  const struct file *after, int tolerance, double *work) {
    const struct clip *was = clip_read(scope, before);
    bool identical = bytes_equal(before->bytes, after->bytes);
    const struct clip *is = identical ? was : clip_read(scope, after);
    struct comparison result = {
        .before = was,
        .after = is,
        .tolerance = tolerance,
        .identical = identical,
        .other_size = was->width != is->width || was->height != is->height,
        .other_length = was->frames.count != is->frames.count,
        .other_timing = timings_differ(was, is),
        .shared = {0, 0, min_int(was->width, is->width), min_int(was->height, is->height)}};
    if (identical)
        return result;
    int frames = min_int((int)was->frames.count, (int)is->frames.count);
    *work += frames * fmax((double)was->width * was->height, (double)is->width * is->height);
    limit_check(scope, LIMIT_WORK, *work, (struct place){.file = after->path});
    compare_pixels(scope, &result, (size_t)frames);
    return result;
}

bool comparison_is_same(const struct comparison *comparison) {
    return !(comparison->other_size || comparison->other_length || comparison->other_timing ||
             comparison->changed);
}
