/* Each column of a fall has its own lip and foot, and the water around is measured from those. */
#include "render/water/fall.h"

/* In map pixels. */
enum {
    SHORTEST_PERIOD = 16, /* a shorter one would seem to run backward at a low frame rate */
    LONGEST_PERIOD = 48,
    SPLASH = 2, /* how far a foot reaches into the water, so that no wave opens a gap under it */
    LEAST_CHURN = 4,
    MOST_CHURN = 11
};

/* In canvas pixels. It is empty unless `lip` is less than `foot`. */
struct column {
    int lip, foot;
};

struct painting {
    const struct canvas *canvas;
    pixel *plane;
    double density;
    int bottom;        /* of the map, in canvas pixels */
    double flattening; /* of circles on the water */
    int period;
};

static int closeness(const struct painting *painting, double canvas_pixels) {
    return max_int(255 - (int)(canvas_pixels / painting->density * 256 / FALL_REACH + 0.5), 0);
}

static struct rect part_on_canvas(const struct painting *painting, struct rect part) {
    return rect_intersect(rect_scale(part, painting->density), painting->canvas->rect);
}

static int bottom_of(const struct painting *painting, struct rect area) {
    return ceil_int((area.y + area.height) * painting->density);
}

/* A fall that runs off the map has no lip or foot there. */
static int lip_closeness(const struct painting *painting, struct column column, double away) {
    return column.lip > 0 ? closeness(painting, away) : 0;
}

static int foot_closeness(const struct painting *painting, struct column column, double away) {
    return column.foot < painting->bottom ? closeness(painting, away) : 0;
}

static void measure_columns(const struct painting *painting, const struct fall *fall,
                            struct rect area, struct column *columns) {
    const struct canvas *canvas = painting->canvas;
    for (int i = 0; i < area.width; i++)
        columns[i] = (struct column){INT32_MAX, 0};
    vector_each (part, &fall->parts) {
        const struct rect pixels = part_on_canvas(painting, *part);
        rect_each (x, y, pixels) {
            struct column *column = &columns[x - area.x];
            if (canvas->body[rect_index(canvas->rect, x, y)] & BODY_NUMBER)
                column->lip = min_int(column->lip, y);
            column->foot = max_int(column->foot, bottom_of(painting, *part));
        }
    }
    /* A column that ends high up is the side of a funnel, and lands nowhere. */
    const struct rect whole = rect_scale(fall->bounds, painting->density);
    for (int i = 0; i < area.width; i++)
        if (columns[i].foot < whole.y + whole.height / 2)
            columns[i].foot = bottom_of(painting, fall->bounds);
}

/* The water above and below one column, which lies `aside` canvas pixels from `x`. */
static void paint_around(const struct painting *painting, struct column column, int x, int aside,
                         int churn) {
    const struct rect window = painting->canvas->rect;
    const int reach = ceil_int(FALL_REACH * painting->density);
    const struct rect strip = rect_intersect(
        window, (struct rect){x, column.lip - reach, 1, column.foot - column.lip + 2 * reach});
    for (int y = strip.y; y < strip.y + strip.height; y++) {
        const size_t at = rect_index(window, x, y);
        const pixel old = painting->plane[at];
        if (channel_of(old, 2) || !painting->canvas->body[at])
            continue;
        int lip = lip_closeness(painting, column, hypot(aside, y + 0.5 - column.lip));
        double down = fmax(fabs(y + 0.5 - column.foot) - SPLASH * painting->density, 0);
        int foot = foot_closeness(painting, column, hypot(aside, down * painting->flattening));
        painting->plane[at] =
            rgba(max_int(lip, channel_of(old, 0)), max_int(foot, channel_of(old, 1)), 0,
                 foot > channel_of(old, 1) ? churn : alpha_of(old));
    }
}

/* Beside a fall, and in its gaps, the last column that has water stands in. */
static void paint_surroundings(const struct painting *painting, struct rect area,
                               const struct column *columns, int churn) {
    const int reach = ceil_int(FALL_REACH * painting->density);
    int nearest = 0;
    while (nearest < area.width && columns[nearest].lip >= columns[nearest].foot)
        nearest++;
    for (int i = -reach; nearest < area.width && i < area.width + reach; i++) {
        if (i > nearest && i < area.width && columns[i].lip < columns[i].foot)
            nearest = i;
        paint_around(painting, columns[nearest], area.x + i, i - nearest, churn);
    }
}

static void paint_fall(struct scope *scope, const struct painting *painting,
                       const struct fall *fall) {
    const struct canvas *canvas = painting->canvas;
    const struct rect area = part_on_canvas(painting, rect_grow(fall->bounds, FALL_REACH));
    if (rect_is_empty(area))
        return;
    struct column *columns = NEW(scope, struct column, (size_t)area.width);
    measure_columns(painting, fall, area, columns);
    const int churn = min_int(LEAST_CHURN + fall->bounds.width / 10, MOST_CHURN);
    vector_each (part, &fall->parts) {
        const struct rect pixels = part_on_canvas(painting, *part);
        rect_each (x, y, pixels) {
            const struct column column = columns[x - area.x];
            const size_t at = rect_index(canvas->rect, x, y);
            if (canvas->body[at] & BODY_NUMBER)
                painting->plane[at] = rgba(lip_closeness(painting, column, y + 0.5 - column.lip),
                                           foot_closeness(painting, column, column.foot - y - 0.5),
                                           fall->animated ? 1 : painting->period, churn);
        }
    }
    paint_surroundings(painting, area, columns, churn);
}

/* Art that is made of tiles repeats with them. */
static int period_of(const struct map *map) {
    int tile = map->tile_height;
    return tile && tile <= LONGEST_PERIOD ? tile * divide_up(SHORTEST_PERIOD, tile)
                                          : 2 * SHORTEST_PERIOD;
}

pixel *falls_paint_plane(struct scope *scope, const struct falls *falls, const struct map *map,
                         enum view view, const struct canvas *canvas, double density) {
    const struct painting painting = {canvas,
                                      NEW(scope, pixel, rect_area(canvas->rect)),
                                      density,
                                      floor_int(map->height * density),
                                      view == VIEW_SIDE ? 2.2 : 1.3,
                                      period_of(map)};
    vector_each (fall, falls) {
        struct scope *scratch = scope_create_child(scope);
        paint_fall(scratch, &painting, fall);
        scope_destroy(scratch);
    }
    return painting.plane;
}
