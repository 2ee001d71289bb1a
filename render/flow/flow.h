/* The current: where a body's water goes, and how fast. Full strength is a length of 1. */
#pragma once

#include "render/paint/canvas.h"
#include "render/scene/scene.h"
#include "render/water/fall.h"

/* A flow map's pixel: red is x and green is y, downward, as 128 + 127 * value. */
#define STILL_WATER 0xff008080U

/* What lies under the strokes. */
enum flow_kind {
    FLOW_SOLVED,
    FLOW_STEADY,
    FLOW_MAP,  /* an image whose pixels cover the map */
    FLOW_GRID, /* an image whose pixels are vertices, the outer ones on the map's edge */
};

/* A source or a sink. */
struct flow_endpoint {
    struct point at;
    bool is_source;
    struct place place;
    bool is_optional; /* it is left out where there is no water near it */
};

enum stroke_mode {
    STROKE_PAINT,
    STROKE_ERASE,
    STROKE_SMOOTH,
};

struct stroke {
    VECTOR(struct point) path;
    double radius, strength;
    enum stroke_mode mode;
    struct place place;
};

struct flow {
    enum flow_kind kind;
    struct point direction;
    const struct image *image;
    bool y_up;
    VECTOR(struct flow_endpoint) endpoints;
    VECTOR(struct stroke) strokes;
};

/*
 * Writes one body's current into `plane`, which holds the same pixels as `canvas`, wherever the
 * canvas has that body (numbered from 1). `stamps` are the whole map with its water, so the result
 * is the same for any window. Calls `parallel_for`.
 */
void flow_paint(struct scope *scope, const struct scene *scene, const struct stamps *stamps,
                const struct falls *falls, int body, const struct canvas *canvas,
                const struct projection *projection, pixel *plane);
