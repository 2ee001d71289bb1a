#include "render/paint/stamp.h"

#include <string.h>

enum {
    MOST_SAMPLES = 4
};

/* Just short of the middle, so that art at half a pixel rounds up whichever way it is flipped. */
#define CENTRE (0.5 - 1e-6)

static inline struct transform to_canvas(const struct stamp *stamp,
                                         const struct projection *projection) {
    return projection->density == 1
               ? stamp->item.to_map
               : transform_then(stamp->item.to_map,
                                scaling(projection->density, projection->density));
}

static struct rect cel_rect(const struct cel *cel) {
    return (struct rect){cel->x, cel->y, cel->source.width, cel->source.height};
}

struct rect stamp_bounds(const struct stamp *stamp, const struct projection *projection) {
    const struct tile *tile = stamp->item.tile;
    struct rect drawn = cel_rect(tile->cels);
    for (int i = 1; i < tile->cel_count; i++)
        drawn = rect_union(drawn, cel_rect(&tile->cels[i]));
    struct rect bounds = transform_bounds(to_canvas(stamp, projection), drawn);
    if (stamp->keep == KEEP_ALL)
        return bounds;
    int above =
        clamp_int(floor_int(stamp->cut * projection->density + 0.5) - bounds.y, 0, bounds.height);
    return stamp->keep == KEEP_ABOVE
               ? (struct rect){bounds.x, bounds.y, bounds.width, above}
               : (struct rect){bounds.x, bounds.y + above, bounds.width, bounds.height - above};
}

struct cel_sampler sampler_create(const struct stamp *stamp, const struct cel *cel,
                                  const struct projection *projection) {
    struct transform t = to_canvas(stamp, projection);
    if (t.xx == 1 && fabs(t.yy) == 1 && t.xy == 0 && t.yx == 0 && !rect_is_empty(cel->source)) {
        const struct rect source = cel->source;
        const bool flips = t.yy < 0;
        const double top = t.yy * cel->y + t.y - (flips ? source.height : 0);
        /* The size is the cel's own: ends that were rounded apart might disagree by a pixel. */
        return (struct cel_sampler){
            cel,
            t,
            {floor_int(cel->x + t.x + 0.5), floor_int(top + 0.5), source.width, source.height},
            1,
            image_at(cel->image, source.x, source.y + (flips ? source.height - 1 : 0)),
            flips ? -cel->image->width : cel->image->width};
    }
    struct cel_sampler sampler = {cel, t, transform_bounds(t, cel_rect(cel))};
    sampler.samples =
        projection->filtered ? clamp_int(ceil_int(1 / projection->density), 1, MOST_SAMPLES) : 1;
    if (!transform_invert(transform_then(translation(cel->x, cel->y), t), &sampler.to_cel))
        sampler.bounds = (struct rect){0};
    return sampler;
}

/* The mean of the art under a canvas pixel, from this cel alone so that tiles leave no seams. */
static pixel average(const struct cel_sampler *sampler, int x, int y) {
    const struct rect source = sampler->cel->source;
    int sums[4] = {0}, samples = sampler->samples;
    for (int row = 0; row < samples; row++)
        for (int column = 0; column < samples; column++) {
            struct point at =
                transform_point(sampler->to_cel, (struct point){x + (column + 0.5) / samples,
                                                                y + (row + 0.5) / samples});
            pixel color = cel_pixel(sampler->cel, clamp_int((int)at.x, 0, source.width - 1),
                                    clamp_int((int)at.y, 0, source.height - 1));
            for (int i = 0; i < 3; i++)
                sums[i] += channel_of(color, i) * alpha_of(color);
            sums[3] += alpha_of(color);
        }
    if (!sums[3])
        return 0;
    return rgba(sums[0] / sums[3], sums[1] / sums[3], sums[2] / sums[3],
                sums[3] / (samples * samples));
}

/* A row of the cel that is moved, flipped or stretched, but stays a row: most are. */
static const pixel *unrotated_row(const struct cel *cel, struct point start, double step, int x,
                                  int count, pixel *scratch) {
    if (!(start.y >= 0 && start.y < cel->source.height))
        return memset(scratch, 0, (size_t)count * sizeof *scratch);
    const pixel *row = image_at(cel->image, cel->source.x, cel->source.y + (int)start.y);
    const int width = cel->source.width, first = floor_int(start.x + step * x);
    if (step == 1 && first >= 0 && first + count <= width)
        return row + first;
    for (int i = 0; i < count; i++) {
        double u = start.x + step * (x + i);
        scratch[i] = u >= 0 && u < width ? row[(int)u] : 0;
    }
    return scratch;
}

const pixel *sampler_transformed_row(const struct cel_sampler *sampler, int x, int y, int count,
                                     pixel *scratch) {
    const struct cel *cel = sampler->cel;
    const struct transform t = sampler->to_cel;
    struct point start = transform_point(t, (struct point){CENTRE, y + CENTRE});
    if (t.yx == 0 && sampler->samples == 1)
        return unrotated_row(cel, start, t.xx, x, count, scratch);
    for (int i = 0; i < count; i++) {
        double u = start.x + t.xx * (x + i), v = start.y + t.yx * (x + i);
        if (!(u >= 0 && v >= 0 && u < cel->source.width && v < cel->source.height))
            scratch[i] = 0;
        else
            scratch[i] =
                sampler->samples > 1 ? average(sampler, x + i, y) : cel_pixel(cel, (int)u, (int)v);
    }
    return scratch;
}
