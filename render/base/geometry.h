/* Points, rectangles and affine transforms, with y downward. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#define TAU 6.283185307179586

struct point {
    double x, y;
};

struct rect {
    int x, y, width, height;
};

/* Takes (u, v) to (xx * u + xy * v + x, yx * u + yy * v + y). */
struct transform {
    double xx, xy, yx, yy, x, y;
};

/* Loops over the cells of a rectangle, row by row. */
#define rect_each(column, row, rect)                                                               \
    for (int row = (rect).y; row < (rect).y + (rect).height; row++)                                \
        for (int column = (rect).x; column < (rect).x + (rect).width; column++)

static inline int min_int(int a, int b) {
    return a < b ? a : b;
}

static inline int max_int(int a, int b) {
    return a > b ? a : b;
}

static inline int clamp_int(int value, int low, int high) {
    return min_int(max_int(value, low), high);
}

static inline double clamp(double value, double low, double high) {
    return value > low ? (value < high ? value : high) : low;
}

/* Rounds down, and clamps so that sums of results cannot overflow. */
static inline int floor_int(double value) {
    if (__builtin_expect(!(fabs(value) < 1e8), 0))
        return value > 0 ? 100000000 : -100000000;
    return (int)value - (value < (int)value);
}

static inline int ceil_int(double value) {
    return -floor_int(-value);
}

static inline int divide_up(int value, int divisor) {
    return (value + divisor - 1) / divisor;
}

static inline bool rect_is_empty(struct rect rect) {
    return rect.width <= 0 || rect.height <= 0;
}

static inline size_t rect_area(struct rect rect) {
    return (size_t)rect.width * (size_t)rect.height;
}

static inline bool rect_holds(struct rect rect, int x, int y) {
    return x >= rect.x && y >= rect.y && x < rect.x + rect.width && y < rect.y + rect.height;
}

/* Where (x, y) is in an array that holds the rectangle row by row. */
static inline size_t rect_index(struct rect rect, int x, int y) {
    return (size_t)(y - rect.y) * (size_t)rect.width + (size_t)(x - rect.x);
}

static inline struct rect rect_intersect(struct rect a, struct rect b) {
    int x = max_int(a.x, b.x), y = max_int(a.y, b.y);
    int right = min_int(a.x + a.width, b.x + b.width);
    int bottom = min_int(a.y + a.height, b.y + b.height);
    return right > x && bottom > y ? (struct rect){x, y, right - x, bottom - y} : (struct rect){0};
}

static inline struct rect rect_union(struct rect a, struct rect b) {
    if (rect_is_empty(a) || rect_is_empty(b))
        return rect_is_empty(a) ? b : a;
    int x = min_int(a.x, b.x), y = min_int(a.y, b.y);
    return (struct rect){x, y, max_int(a.x + a.width, b.x + b.width) - x,
                         max_int(a.y + a.height, b.y + b.height) - y};
}

/* One of the bands of `rows` rows that a rectangle is cut into, from the top. */
static inline struct rect rect_band(struct rect rect, int rows, int band) {
    return rect_intersect(rect, (struct rect){rect.x, rect.y + band * rows, rect.width, rows});
}

static inline struct rect rect_grow(struct rect rect, int by) {
    return (struct rect){rect.x - by, rect.y - by, rect.width + 2 * by, rect.height + 2 * by};
}

static inline struct transform translation(double x, double y) {
    return (struct transform){1, 0, 0, 1, x, y};
}

static inline struct transform scaling(double x, double y) {
    return (struct transform){x, 0, 0, y, 0, 0};
}

/* Turns upside down about the horizontal line at `y`. */
static inline struct transform mirror_about(double y) {
    return (struct transform){1, 0, 0, -1, 0, 2 * y};
}

static inline struct point transform_point(struct transform t, struct point p) {
    return (struct point){t.xx * p.x + t.xy * p.y + t.x, t.yx * p.x + t.yy * p.y + t.y};
}

/* `first`, then `second`. */
static inline struct transform transform_then(struct transform first, struct transform second) {
    struct point origin = transform_point(second, (struct point){first.x, first.y});
    return (struct transform){second.xx * first.xx + second.xy * first.yx,
                              second.xx * first.xy + second.xy * first.yy,
                              second.yx * first.xx + second.yy * first.yx,
                              second.yx * first.xy + second.yy * first.yy,
                              origin.x,
                              origin.y};
}

/* The pixels whose centres may lie within a polygon. */
struct rect outline_bounds(const struct point *corners, size_t count);

/* Clockwise about the origin; exact at quarter turns. */
struct transform rotation(double degrees);
/* False when the transform flattens everything onto a line. */
bool transform_invert(struct transform t, struct transform *inverse);

/* The pixels along one axis between a corner and the far ends of two edges. */
static inline void span_of(double corner, double a, double b, int *start, int *length) {
    double low = corner + (a < 0 ? a : 0) + (b < 0 ? b : 0);
    *start = floor_int(low + 0.5);
    *length = floor_int(low + fabs(a) + fabs(b) + 0.5) - *start;
}

/* The pixels whose centres may lie in the transformed rectangle. */
static inline struct rect transform_bounds(struct transform t, struct rect rect) {
    struct point corner = transform_point(t, (struct point){rect.x, rect.y});
    struct rect bounds;
    span_of(corner.x, t.xx * rect.width, t.xy * rect.height, &bounds.x, &bounds.width);
    span_of(corner.y, t.yx * rect.width, t.yy * rect.height, &bounds.y, &bounds.height);
    return bounds;
}

static inline struct rect rect_scale(struct rect rect, double by) {
    return transform_bounds(scaling(by, by), rect);
}
