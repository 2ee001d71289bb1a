#include "render/flow/flow.h"

#include "render/base/parallel.h"
#include "render/flow/current.h"
#include "render/flow/strokes.h"

struct painting {
    const struct flow *flow;
    struct point size; /* of the map, out to the edge of its last canvas pixel */
    struct lattice solved;
    struct stroke_layer strokes;
    int body;
    double density;
    const struct canvas *canvas;
    pixel *plane;
};

static struct velocity decode(pixel color) {
    struct velocity v = {(float)(channel_of(color, 0) - 128), (float)(channel_of(color, 1) - 128)};
    return velocity_scale(v, (float)alpha_of(color) / (255 * 127));
}

static int encode(float value) {
    return clamp_int((int)(128.5F + 127 * value), 1, 255);
}

static struct velocity image_current(const struct painting *painting, struct point at) {
    const struct flow *flow = painting->flow;
    const struct image *image = flow->image;
    double u = at.x / painting->size.x, v = at.y / painting->size.y;
    struct corners corners =
        flow->kind == FLOW_GRID
            ? corners_at(image_rect(image), u * (image->width - 1), v * (image->height - 1))
            : corners_at(image_rect(image), u * image->width - 0.5, v * image->height - 0.5);
    struct velocity sum = {0};
    for (int i = 0; i < 4; i++)
        sum = velocity_add(sum, decode(image->pixels[corners.index[i]]), corners.weight[i]);
    return (struct velocity){sum.x, flow->y_up ? -sum.y : sum.y};
}

static struct velocity base_current_at(const void *context, struct point at) {
    const struct painting *painting = context;
    const struct flow *flow = painting->flow;
    if (flow->image)
        return image_current(painting, at);
    if (!painting->solved.values)
        return (struct velocity){(float)flow->direction.x, (float)flow->direction.y};
    struct corners corners = lattice_corners(&painting->solved, at);
    return lattice_mix(&painting->solved, &corners);
}

static void paint_band(void *context, struct rect area) {
    const struct painting *painting = context;
    struct rect window = painting->canvas->rect;
    rect_each (x, y, area) {
        size_t index = rect_index(window, x, y);
        if ((painting->canvas->body[index] & BODY_NUMBER) != painting->body)
            continue;
        struct point at = {(x + 0.5) / painting->density, (y + 0.5) / painting->density};
        struct velocity v =
            stroke_layer_over(&painting->strokes, at, base_current_at(painting, at));
        painting->plane[index] = rgba(encode(v.x), encode(v.y), 0, 255);
    }
}

/* The map pixels that the window depends on. Smoothing brings in the current from beyond it. */
static struct rect wanted_area(const struct flow *flow, const struct map *map,
                               const struct canvas *canvas, const struct projection *projection) {
    vector_each (stroke, &flow->strokes)
        if (stroke->mode == STROKE_SMOOTH)
            return map_rect(map);
    return rect_scale(canvas->rect, 1 / projection->density);
}

void flow_paint(struct scope *scope, const struct scene *scene, const struct stamps *stamps,
                const struct falls *falls, int body, const struct canvas *canvas,
                const struct projection *projection, pixel *plane) {
    const struct flow *flow = scene->bodies.items[body - 1].flow;
    if (!flow)
        return;
    const struct map *map = scene->map;
    struct scope *scratch = scope_create_child(scope);
    struct rect all = rect_scale(map_rect(map), projection->density);
    struct painting painting = {
        .flow = flow,
        .size = {max_int(all.width, 1) / projection->density,
                 max_int(all.height, 1) / projection->density},
        .body = body,
        .density = projection->density,
        .canvas = canvas,
    };
    painting.plane = plane;
    if (flow->kind == FLOW_SOLVED)
        painting.solved = current_solve(scratch, scene, stamps, falls, body,
                                        wanted_area(flow, map, canvas, projection));
    painting.strokes =
        stroke_layer_create(scratch, flow, map, (struct base_current){base_current_at, &painting});
    parallel_bands(canvas->rect, paint_band, &painting);
    scope_destroy(scratch);
}
