#include "api/sketch/paint.h"

#include "render/base/random.h"

/* One cell of a bridge. */
struct deck {
    struct rect top;
    bool east_west;
    bool north, south, west, east; /* whether the bridge goes on that way */
};

static bool is_bridge(const struct plan *plan, int column, int row) {
    return plan_symbol(plan, column, row) == '=';
}

/* How strongly the bridge runs one way: by its length nearby, and by landing on a shore. */
static int direction_score(const struct plan *plan, int column, int row, int dx, int dy) {
    int steps = 1;
    while (steps < 8 && rect_holds(plan_grid(plan), column + steps * dx, row + steps * dy) &&
           is_bridge(plan, column + steps * dx, row + steps * dy))
        steps++;
    return 4 * steps + 3 * is_land(plan_material(plan, column + steps * dx, row + steps * dy));
}

/* How far the deck reaches past one side of its cell. */
static int overhang(const struct plan *plan, int column, int row, bool lengthwise) {
    if (is_bridge(plan, column, row))
        return 0;
    bool lands = lengthwise && is_land(plan_material(plan, column, row));
    return floor_int(plan->cell * (lands ? 0.4 : -0.12));
}

static struct deck deck_at(const struct plan *plan, int column, int row) {
    bool east_west =
        plan->side_view ||
        direction_score(plan, column, row, -1, 0) + direction_score(plan, column, row, 1, 0) >
            direction_score(plan, column, row, 0, -1) + direction_score(plan, column, row, 0, 1);
    int west = overhang(plan, column - 1, row, east_west);
    int east = overhang(plan, column + 1, row, east_west);
    int north = overhang(plan, column, row - 1, !east_west);
    int south = overhang(plan, column, row + 1, !east_west);
    struct rect cell = plan_cell(plan, column, row);
    struct rect top = {cell.x - west, cell.y - north - plan_length(plan, 4),
                       cell.width + west + east, cell.height + north + south};
    if (plan->side_view)
        return (struct deck){
            {top.x, cell.y - plan_length(plan, 7), top.width, plan_length(plan, 3)},
            .east_west = true,
            .north = true,
            .west = !west,
            .east = !east};
    return (struct deck){top, east_west, !north, !south, !west, !east};
}

static void draw_frame(const struct plan *plan, struct drawing *over, const struct deck *deck) {
    struct rect frame = deck->top;
    frame.height += 3 / plan->shrink;
    drawing_fill(over, rect_grow(frame, 1), RAMP_EARTH[0]);
    drawing_fill(over, frame, RAMP_EARTH[1]);
}

static char plank_ink(const struct plan *plan, int along, int across, int margin) {
    int pitch = plan->shrink == 1 ? 6 : 3, within = along % pitch;
    uint32_t plank = random_mix(plan->seed, (uint32_t)(along / pitch));
    if (within == pitch - 1)
        return RAMP_EARTH[plan->shrink == 1 ? 1 : 2];
    if (plan->shrink > 1)
        return RAMP_EARTH[3 + (within == 0)];
    bool nail = within == 2 && margin == 2, pale = plank % 3 == 0;
    bool grain = within == 2 + (int)(plank >> 8 & 1) && (across + (int)(plank >> 16)) % 23 < 6;
    return RAMP_EARTH[nail ? 1 : within == 0 ? 4 : 3 + pale - grain];
}

static void draw_planks(const struct plan *plan, struct drawing *over, const struct deck *deck) {
    struct rect top = deck->top, shown = rect_intersect(top, drawing_rect(over));
    rect_each (x, y, shown) {
        int u = min_int(x - top.x, top.x + top.width - 1 - x);
        int v = min_int(y - top.y, top.y + top.height - 1 - y);
        drawing_put(over, x, y,
                    deck->east_west ? plank_ink(plan, x, y, v) : plank_ink(plan, y, x, u));
    }
}

/* A pile whose cap rises above (x, y). */
static void draw_post(const struct plan *plan, struct drawing *over, int x, int y, int below) {
    int width = 4 / plan->shrink, rise = plan_length(plan, 6);
    struct rect post = {x - width / 2, y - rise, width, rise + plan_length(plan, below)};
    drawing_fill(over, (struct rect){post.x - 1, post.y, width + 2, post.height}, RAMP_EARTH[0]);
    drawing_fill(over, (struct rect){post.x, post.y - 1, width, post.height + 2}, RAMP_EARTH[0]);
    drawing_fill(over, post, RAMP_EARTH[2]);
    drawing_fill(over, (struct rect){post.x, post.y, 1, post.height}, RAMP_EARTH[3]);
    drawing_fill(over, (struct rect){post.x + width - 1, post.y, 1, post.height}, RAMP_EARTH[1]);
    drawing_fill(over, (struct rect){post.x, post.y, width, plan_length(plan, 2)}, RAMP_SAND[2]);
}

/* Posts stand along the open sides: at the far end of each cell, and where the bridge starts. */
static void draw_posts(const struct plan *plan, struct drawing *over, const struct deck *deck) {
    struct rect top = deck->top;
    int right = top.x + top.width, bottom = top.y + top.height, inset = plan_length(plan, 3);
    for (int end = deck->east_west ? deck->west : deck->north; end < 2; end++) {
        int x = end ? right - inset : top.x + inset, y = end ? bottom - inset : top.y + inset;
        if (deck->east_west && !deck->north)
            draw_post(plan, over, x, top.y, 2);
        if (deck->east_west && !deck->south)
            draw_post(plan, over, x, bottom, plan->side_view ? 24 : 7);
        if (!deck->east_west && !deck->west)
            draw_post(plan, over, top.x, y, end && !deck->south ? 9 : 4);
        if (!deck->east_west && !deck->east)
            draw_post(plan, over, right, y, end && !deck->south ? 9 : 4);
    }
}

void paint_bridges(const struct plan *plan, struct drawing *over) {
    /* Each pass covers all cells before the next begins, so neighbours join without a seam. */
    static void (*const passes[])(const struct plan *, struct drawing *,
                                  const struct deck *) = {draw_frame, draw_planks, draw_posts};
    for (size_t pass = 0; pass < COUNT(passes); pass++)
        rect_each (column, row, plan_grid(plan))
            if (is_bridge(plan, column, row)) {
                struct deck deck = deck_at(plan, column, row);
                passes[pass](plan, over, &deck);
            }
}
