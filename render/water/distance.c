/* In two passes: the distance to land within each column, then the nearest over the columns. */
#include "render/water/distance.h"

#include "render/base/parallel.h"

#include <string.h>

enum {
    STRIP_WIDTH = 128,
    GROUP = 32
};

struct measure {
    const struct canvas *canvas;
    uint16_t *vertical; /* the distance to land within each pixel's own column */
    int far;            /* where that stops counting */
    float steps;        /* to a canvas pixel */
};

WIDE_LOOPS static void measure_columns(void *context, int strip) {
    const struct measure *measure = context;
    size_t width = (size_t)measure->canvas->rect.width, first = (size_t)strip * STRIP_WIDTH;
    int height = measure->canvas->rect.height;
    int count = min_int(STRIP_WIDTH, (int)(width - first));
    uint16_t far = (uint16_t)measure->far, since[STRIP_WIDTH];
    for (int x = 0; x < STRIP_WIDTH; x++)
        since[x] = far;
    for (int y = 0; y < height; y++) {
        const uint8_t *restrict body = measure->canvas->body + y * width + first;
        uint16_t *restrict row = measure->vertical + y * width + first;
        for (int x = 0; x < count; x++) {
            uint16_t further = since[x] + (since[x] < far);
            row[x] = since[x] = is_open_water(body[x]) ? further : 0;
        }
    }
    for (int y = height - 2; y >= 0; y--) {
        uint16_t *row = measure->vertical + y * width + first;
        for (int x = 0; x < count; x++) {
            uint16_t from_below = row[x + width] + 1;
            row[x] = row[x] < from_below ? row[x] : from_below;
        }
    }
}

/* A row's vertical distances, squared, with room for `far` more on either side. */
struct row {
    float *squares;
    int *near; /* how many of those, up to each, are less than far */
};

static void fill_squares(const struct measure *measure, const struct row *row,
                         const uint16_t *vertical) {
    const int width = measure->canvas->rect.width, far = measure->far;
    for (int x = 0; x < width; x++)
        row->squares[far + x] = (float)vertical[x] * (float)vertical[x];
    for (int x = 0, near = 0; x < width + GROUP + 2 * far; x++) {
        row->near[x] = near;
        near += row->squares[x] < (float)(far * far);
    }
}

/* Looks outward a column at a time, for a group of pixels at once, until none can get nearer. */
static void measure_group(const struct measure *measure, const struct row *row, int x,
                          int steps[GROUP]) {
    const float *squares = row->squares + measure->far + x;
    float nearest[GROUP];
    memcpy(nearest, squares, sizeof nearest);
    int wet = 0;
    for (int i = 0; i < GROUP; i++)
        wet |= -(nearest[i] > 0);
    if (!wet) {
        memset(steps, 0, GROUP * sizeof *steps);
        return;
    }
    bool any = row->near[x + GROUP + 2 * measure->far - 1] > row->near[x];
    for (int out = 1; any && out < measure->far; out++) {
        const float across = (float)(out * out);
        int further = 0;
        for (int i = 0; i < GROUP; i++) {
            further |= -(nearest[i] > across);
            float sides = across + (squares[i - out] < squares[i + out] ? squares[i - out]
                                                                        : squares[i + out]);
            nearest[i] = sides < nearest[i] ? sides : nearest[i];
        }
        any = further;
    }
    for (int i = 0; i < GROUP; i++)
        steps[i] = clamp_int((int)(sqrtf(nearest[i]) * measure->steps + 0.5F), nearest[i] > 0, 255);
}

WIDE_LOOPS static void measure_rows(void *context, struct rect area) {
    const struct measure *measure = context;
    const struct rect whole = measure->canvas->rect;
    struct scope *scratch = scope_create();
    int length = whole.width + GROUP + 2 * measure->far;
    struct row row = {NEW(scratch, float, length), NEW(scratch, int, length)};
    for (int x = 0; x < length; x++)
        row.squares[x] = (float)(measure->far * measure->far);
    for (int y = area.y; y < area.y + area.height; y++) {
        size_t start = rect_index(whole, whole.x, y);
        pixel *under = measure->canvas->under + start;
        fill_squares(measure, &row, measure->vertical + start);
        for (int x = 0; x < whole.width; x += GROUP) {
            int steps[GROUP];
            measure_group(measure, &row, x, steps);
            for (int i = 0; i < min_int(GROUP, whole.width - x); i++)
                under[x + i] = with_alpha(under[x + i], steps[i]);
        }
    }
    scope_destroy(scratch);
}

void measure_shore(struct scope *scope, const struct canvas *canvas, double density) {
    struct scope *scratch = scope_create_child(scope);
    struct measure measure = {
        .canvas = canvas,
        .vertical = scope_reserve(scratch, rect_area(canvas->rect), sizeof(uint16_t)),
        .far = ceil_int(SHORE_REACH * density) + 1,
        .steps = (float)(SHORE_STEPS / density),
    };
    parallel_for(divide_up(canvas->rect.width, STRIP_WIDTH), measure_columns, &measure);
    parallel_bands(canvas->rect, measure_rows, &measure);
    scope_destroy(scratch);
}

void measure_map_shore(struct scope *scope, const struct canvas *canvas, double density,
                       const struct map *map) {
    if (!map->parts.count) {
        measure_shore(scope, canvas, density);
        return;
    }
    struct scope *scratch = scope_create_child(scope);
    const size_t count = rect_area(canvas->rect);
    struct canvas flooded = *canvas;
    flooded.body = memset(scope_reserve(scratch, count, 1), 1, count);
    vector_each (part, &map->parts) {
        const struct rect area = rect_intersect(rect_scale(*part, density), canvas->rect);
        for (int y = area.y; !rect_is_empty(area) && y < area.y + area.height; y++) {
            size_t start = rect_index(canvas->rect, area.x, y);
            memcpy(flooded.body + start, canvas->body + start, (size_t)area.width);
        }
    }
    measure_shore(scratch, &flooded, density);
    for (size_t i = 0; i < count; i++)
        if (!is_open_water(canvas->body[i]))
            canvas->under[i] = with_alpha(canvas->under[i], 0);
    scope_destroy(scratch);
}
