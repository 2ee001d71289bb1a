/* The two-pass Euclidean distance transform of Felzenszwalb and Huttenlocher. */
#include "render/water/distance.h"

#include "render/base/parallel.h"

enum {
    STRIP_WIDTH = 256,
    BAND_HEIGHT = 32
};

struct measure {
    const struct canvas *canvas;
    uint16_t *vertical; /* the distance to land within each pixel's own column */
    int far;            /* where that stops counting */
    float steps;        /* to a canvas pixel */
};

static void measure_columns(void *context, int strip) {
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

/* The lower envelope of the parabolas that stand on a row's columns. */
struct envelope {
    int *columns;
    double *starts; /* where each parabola becomes the lowest */
    int count;
};

static void envelope_add(struct envelope *envelope, const uint16_t *vertical, int x) {
    double start = -INFINITY;
    for (; envelope->count; envelope->count--) {
        int last = envelope->columns[envelope->count - 1];
        int rise = vertical[x] * vertical[x] - vertical[last] * vertical[last];
        start = 0.5 * (x + last + (double)rise / (x - last));
        if (start > envelope->starts[envelope->count - 1])
            break;
    }
    envelope->columns[envelope->count] = x;
    envelope->starts[envelope->count++] = start;
}

/* Water from `start` up to `end`. The land at its ends hides all columns beyond them. */
static void measure_stretch(const struct measure *measure, struct envelope *envelope, size_t row,
                            int start, int end) {
    const uint16_t *vertical = measure->vertical + row;
    pixel *under = measure->canvas->under + row;
    envelope->count = 0;
    for (int x = max_int(start - 1, 0); x < min_int(end + 1, measure->canvas->rect.width); x++)
        if (vertical[x] < measure->far)
            envelope_add(envelope, vertical, x);
    for (int x = start, lowest = 0; x < end; x++) {
        int steps = 255;
        if (envelope->count) {
            while (lowest + 1 < envelope->count && envelope->starts[lowest + 1] < x)
                lowest++;
            int column = envelope->columns[lowest];
            int squared = (x - column) * (x - column) + vertical[column] * vertical[column];
            steps = clamp_int((int)(sqrtf((float)squared) * measure->steps + 0.5F), 1, 255);
        }
        under[x] = with_alpha(under[x], steps);
    }
}

static void measure_rows(void *context, int band) {
    const struct measure *measure = context;
    const struct rect rect = measure->canvas->rect;
    struct scope *scratch = scope_create();
    struct envelope envelope = {NEW(scratch, int, rect.width), NEW(scratch, double, rect.width), 0};
    for (int y = band * BAND_HEIGHT; y < min_int((band + 1) * BAND_HEIGHT, rect.height); y++) {
        size_t row = (size_t)y * (size_t)rect.width;
        for (int x = 0; x < rect.width;) {
            for (; x < rect.width && !measure->vertical[row + x]; x++)
                measure->canvas->under[row + x] &= 0xffffffU;
            int start = x;
            while (x < rect.width && measure->vertical[row + x])
                x++;
            measure_stretch(measure, &envelope, row, start, x);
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
    parallel_for(divide_up(canvas->rect.height, BAND_HEIGHT), measure_rows, &measure);
    scope_destroy(scratch);
}
